import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findingsOf } from '../../src/checks/survivors/findings.ts';
import { decide } from '../../src/checks/survivors/outcome.ts';
import { tally } from '../../src/checks/survivors/score.ts';
import { mutantOf, resultOf, testOf } from './results.js';

const TEXT = 'f {\n  a + b * c\n  d - e\n}\ng {\n  "h"\n  i / j\n}\n';
const BODY = '{\n  a + b * c\n  d - e\n}';
const at = (find, status, rest) => mutantOf(TEXT, find, status, rest);
const shapes = (mutants) => findingsOf(mutants).map(({ kind, mutants: members }) => [kind, members.length]);
const many = (counts) =>
  Object.entries(counts).flatMap(([status, n]) => Array.from({ length: n }, () => at('a', status)));

describe('findings', () => {
  test('survivors of one statement are one finding', () => {
    expect(shapes([at('a + b', 'Survived'), at('b * c', 'Survived'), at('d - e', 'Survived')])).toEqual([
      ['survived', 2],
      ['survived', 1],
    ]);
  });

  test('a block that can be emptied takes in the survivors inside it', () => {
    const block = at(BODY, 'Survived', { family: 'BlockStatement' });
    expect(findingsOf([at('a + b', 'Survived'), at('d - e', 'Survived'), block])).toMatchObject([{ lead: block }]);
  });

  test('a function or file that no test runs is one finding', () => {
    const unreached = [at('"h"', 'NoCoverage', { symbol: 'g' }), at('i / j', 'NoCoverage', { symbol: 'g' })];
    expect(shapes([at('a + b', 'Killed', { symbol: 'f' }), ...unreached])).toEqual([['unreached-symbol', 2]]);
    expect(shapes([at('a + b', 'Ignored'), ...unreached])).toEqual([['unreached-file', 2]]);
  });

  test('a function that tests enter is never called unreached', () => {
    expect(shapes([at('"h"', 'Killed', { symbol: 'g' }), at('i / j', 'NoCoverage', { symbol: 'g' })])).toEqual([
      ['unreached', 1],
    ]);
  });

  test('a wrong sum that tests pass over outranks unreached code, which outranks wording', () => {
    const mutants = [
      at('"h"', 'Survived', { family: 'StringLiteral' }),
      at('d - e', 'NoCoverage'),
      at('i / j', 'Survived'),
    ];
    expect(findingsOf(mutants).map(({ lead }) => lead)).toEqual(mutants.toReversed());
  });

  test('logic and sums lead, wording trails, and what may be equivalent comes last', () => {
    const ranks = [
      ['ArithmeticOperator', 'EqualityOperator', 'AssignmentOperator', 'UpdateOperator'],
      ['ConditionalExpression', 'LogicalOperator', 'ForcedGuard', 'DroppedOperand'],
      ['BlockStatement', 'DeletedBody', 'Statement', 'DeletedStatement', 'WrongReturn'],
      ['Other'],
      ['WrongArgument', 'DroppedArgument'],
      ['ObjectLiteral', 'Initializer', 'CollectionExpression', 'ArrayDeclaration'],
      ['OptionalChaining', 'NullConditional', 'Regex', 'RegexPattern'],
      ['StringLiteral', 'StringConstant'],
    ];
    const cause = { kind: 'same-result', search: 'exhausted' };
    const mutants = [
      at('a', 'Survived', { file: '0', family: 'ConditionalExpression', cause }),
      // Were two ranks equal, the files' names would put the lower first.
      ...ranks
        .flatMap((families, rank) => families.map((family, at) => ({ family, file: `${9 - rank}${at}` })))
        .map((rest) => at('a', 'Survived', { ...rest, cause: { ...cause, search: 'found' } })),
    ];
    expect(findingsOf(mutants).map(({ lead }) => lead.family)).toEqual([...ranks.flat(), 'ConditionalExpression']);
  });

  test('many survivors of one statement outrank a few, up to 64, and equals go by file and place', () => {
    const some = (count, file, find = 'a') => Array.from({ length: count }, () => at(find, 'Survived', { file }));
    const mutants = [
      some(1, 'b', 'i / j'),
      some(1, 'b'),
      some(1, 'a', 'i / j'),
      some(2, 'c'),
      some(32, 'd'),
      some(99, 'f'),
      some(64, 'e'),
    ];
    expect(findingsOf(mutants.flat()).map(({ lead }) => lead.file + TEXT[lead.start])).toEqual([
      'ea',
      'fa',
      'da',
      'ca',
      'ai',
      'ba',
      'bi',
    ]);
  });

  test('the lead is the first of the gravest mutants of the outermost statement', () => {
    const [text, sum, product] = [
      at('a', 'Survived', { family: 'StringLiteral' }),
      at('+', 'Survived'),
      at('*', 'Survived'),
    ];
    expect(findingsOf([product, sum, text])).toEqual([{ kind: 'survived', lead: sum, mutants: [sum, text, product] }]);
  });

  test('a block in which something was noticed takes in nothing', () => {
    expect(
      shapes([at(BODY, 'Survived'), at('a + b', 'Killed'), at('d - e', 'Survived'), at('i / j', 'Killed')]),
    ).toEqual([
      ['survived', 1],
      ['survived', 1],
    ]);
    expect(shapes([at(BODY, 'Survived'), at('}', 'Survived'), at('d - e', 'Survived'), at('i / j', 'Killed')])).toEqual(
      [['survived', 3]],
    );
  });

  test('unreached code is one stretch with what is nested in it, until reached code or another function comes', () => {
    const dead = (find, symbol) => at(find, 'NoCoverage', { symbol });
    const live = at('f', 'Killed', { symbol: 'main' });
    expect(shapes([live, dead(BODY, 'f'), dead('a + b', 'inner'), dead('}', 'last'), dead('i / j', '')])).toEqual([
      ['unreached-symbol', 3],
      ['unreached', 1],
    ]);
    expect(shapes([dead('a + b', 'f'), at('d - e', 'Killed', { symbol: 'f' }), dead('i / j', 'f')])).toEqual([
      ['unreached', 1],
      ['unreached', 1],
    ]);
  });

  test('every survivor is in exactly one finding, and no other mutant is in any', async () => {
    const mutant = fc
      .tuple(
        fc.constantFrom('a + b', 'b * c', 'd - e', BODY, '"h"', 'i / j'),
        fc.constantFrom('Killed', 'Survived', 'NoCoverage', 'Ignored', 'Timeout', 'RuntimeError'),
        fc.record({ symbol: fc.constantFrom('', 'f', 'g'), file: fc.constantFrom('a.js', 'b.js') }),
      )
      .map((parts) => at(...parts));
    const ids = (mutants) => mutants.map(({ id }) => id).sort();
    const property = fc.property(fc.array(mutant, { maxLength: 30 }), (mutants) => {
      const survivors = mutants.filter(({ status }) => status === 'Survived' || status === 'NoCoverage');
      expect(ids(findingsOf(mutants).flatMap((finding) => finding.mutants))).toEqual(ids(survivors));
    });
    await fc.assert(property, { seed: 1 });
  });
});

describe('the verdict', () => {
  const whole = (minimum) => [{ minimum, covers: (file) => file === 'src/a.js' }];
  const verdict = (counts, thresholds, rest) => decide(resultOf(TEXT, many(counts), rest), thresholds).verdict;

  test('the score counts only mutants that were caught or missed', () => {
    expect(
      tally(many({ Killed: 2, Timeout: 1, NoCoverage: 1, Ignored: 5, CompileError: 5, RuntimeError: 5 })).score,
    ).toBe(75);
  });

  test('survivors fail a run only below a threshold', () => {
    expect([[], whole(80), whole(80.1)].map((set) => verdict({ Killed: 4, Survived: 1 }, set))).toEqual([
      'PASS',
      'PASS',
      'FAIL',
    ]);
  });

  test('a threshold that unjudged mutants could tip is not decided', () => {
    const counts = { Killed: 7, Survived: 1, RuntimeError: 2 };
    expect([70, 80, 91].map((minimum) => verdict(counts, whole(minimum)))).toEqual(['PASS', 'UNJUDGED', 'FAIL']);
  });

  test('a threshold that covers nothing, or a run with no verdict, is no pass', () => {
    expect(verdict({ Killed: 1 }, [{ scope: 'core', minimum: 0, covers: () => false }])).toBe('UNJUDGED');
    expect(verdict({ RuntimeError: 1 }, [])).toBe('UNJUDGED');
  });

  test('a red test is passed over, unless most are red or a threshold is set', () => {
    const tests = [testOf('a'), testOf('b', 'flaky')];
    expect(verdict({ Killed: 1 }, [], { tests })).toBe('PASS');
    expect(verdict({ Killed: 1 }, whole(1), { tests })).toBe('UNJUDGED');
    expect(verdict({ Killed: 1 }, whole(1), { brokenFiles: [{ file: 'b.js', message: '' }] })).toBe('UNJUDGED');
    expect(verdict({ Killed: 1 }, [], { tests: [...tests, testOf('c', 'failing')] })).toBe('UNJUDGED');
  });

  test('each status has its column', () => {
    const counts = { Killed: 1, Timeout: 2, Survived: 3, NoCoverage: 4, CompileError: 5, RuntimeError: 6, Ignored: 7 };
    expect(tally(many(counts))).toEqual({
      killed: 1,
      timedOut: 2,
      survived: 3,
      unreached: 4,
      rejected: 5,
      unjudged: 6,
      setAside: 7,
      score: 30,
    });
  });

  test('timeouts count for a threshold, unreached mutants against it, and one failed threshold fails the run', () => {
    const result = resultOf(TEXT, many({ Killed: 5, Timeout: 2, Survived: 1, NoCoverage: 1, RuntimeError: 1 }));
    const { verdict: all, thresholds } = decide(result, [70, 71, 80, 81].flatMap(whole));
    expect([all, ...thresholds.map((one) => one.verdict)]).toEqual(['FAIL', 'PASS', 'UNJUDGED', 'UNJUDGED', 'FAIL']);
    expect(decide(result, whole(70))).toEqual({
      verdict: 'PASS',
      thresholds: [{ minimum: 70, score: 700 / 9, verdict: 'PASS' }],
    });
  });

  test.each([
    [
      { Killed: 1 },
      [{ scope: 'core', minimum: 5, covers: () => false }],
      {},
      /^The threshold of 5% for core covers no mutant.*Check its path/,
    ],
    [
      { Killed: 1, RuntimeError: 1 },
      whole(90),
      {},
      /^The threshold of 90% hangs on mutants that could not be judged.*listed above/,
    ],
    [{ Ignored: 1 }, whole(1), {}, /^No mutant got a verdict.*report\.json/],
    [{ Killed: 1 }, whole(1), { brokenFiles: [{}] }, /^Some tests are red.*Get the tests green/],
    [
      { Killed: 1 },
      whole(1),
      { tests: [testOf('a'), testOf('b', 'failing')], brokenFiles: [{}] },
      /^Some tests are red/,
    ],
    [
      { Killed: 1 },
      [],
      { tests: [testOf('a'), testOf('b')], brokenFiles: [{}, {}] },
      /^Most of the tests are red.*Get the tests green/,
    ],
    [{ Killed: 1 }, [], { tests: [testOf('a', 'skipped'), testOf('b', 'failing')] }, /^Most of the tests are red/],
  ])('a run that cannot be judged says why, and what to do (%#)', (counts, thresholds, rest, words) => {
    const decision = decide(resultOf(TEXT, many(counts), rest), thresholds);
    expect(`${decision.obstacle.message} ${decision.obstacle.remedy}`).toMatch(words);
    expect([decision, ...decision.thresholds].map((one) => one.verdict)).toEqual(
      [0, ...thresholds].map(() => 'UNJUDGED'),
    );
  });

  test('as many broken files as green ones are not most', () => {
    const tests = [testOf('a'), testOf('b', 'passing', { file: 'b' })];
    expect(verdict({ Killed: 1 }, [], { tests, brokenFiles: [{}, {}] })).toBe('PASS');
  });

  test('a survivor that the accepted list lacks fails the run, unless a test is red', () => {
    const decided = (unlisted, rest) => decide(resultOf(TEXT, many({ Survived: 1 }), rest), [], { unlisted });
    expect(decided(0)).toEqual({ verdict: 'PASS', thresholds: [], accepted: { unlisted: 0 } });
    expect([decided(1).verdict, decided(1, { brokenFiles: [{}] }).verdict]).toEqual(['FAIL', 'UNJUDGED']);
  });
});
