import fc from 'fast-check';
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

  test('every survivor is in exactly one finding, and no other mutant is in any', () => {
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
    fc.assert(property, { seed: 1 });
  });
});

describe('the verdict', () => {
  const whole = (minimum) => [{ minimum, covers: () => true }];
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
});
