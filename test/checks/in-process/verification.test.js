import { describe, expect, test } from 'vitest';
import { verification } from '../../../src/checks/requirements/verification.ts';
import { kindOf, simple, testFile } from '../../engine/in-process/project.js';
import { scripted } from '../advisor.js';
import { refusalOf } from '../refusal.js';
import { charted, JAVASCRIPT, ruleOf } from './project.js';

const HEAVY = 'A parcel over 30 kg is heavy.';
const CODE = '\nif (x > 30) return 1; return 0';
const BOTH = { '[A.1] light': 'same(f(30), 0)', '[A.1] heavy': 'same(f(31), 1)' };
const control = (find, change) => ({ controls: [{ file: 'src/a.js', find, ...change }] });
const ref = (name, line) => ({ file: 'a.test.js', line, name });

async function verify(
  files,
  ledger = [ruleOf(HEAVY)],
  { chosen = ledger, advisor, suggest = () => undefined, ...options } = {},
) {
  const { job, ...rest } = charted(files, options);
  const { results, notices } = await verification({ ...job, ledger, chosen, advisor, suggest });
  return { ...results[0], ...rest, results, notices };
}

describe('a rule with no control of its own', () => {
  test('is verified if its tests see both sides of its comparison, each switched on in a warm worker', async () => {
    const { judgement, inputs, reached, trials, steps, notices } = await verify(simple(CODE, BOTH), undefined, {
      session: { notices: ['n'] },
    });
    const forced = (to, test, message) => ({
      ...control('x > 30', { perturb: `force-${to}` }).controls[0],
      edit: { line: 2, from: 'x > 30', to },
      outcome: 'caught',
      test,
      message,
    });
    const tests = [ref('[A.1] light', 2), ref('[A.1] heavy', 3)];
    expect(judgement).toEqual({
      id: 'A.1',
      rule: HEAVY,
      critical: false,
      state: 'verified',
      proposed: true,
      tests,
      controls: [forced('false', tests[1], '0 is not 1'), forced('true', tests[0], '1 is not 0')],
      limits: [{ phrase: 'over 30 kg', outcome: 'agrees', comparison: { file: 'src/a.js', line: 2, code: 'x > 30' } }],
    });
    expect([inputs, reached.map(({ label }) => label), notices]).toEqual([
      ['a.test.js', 'src/a.js'],
      ['f', 'x > 30'],
      ['n'],
    ]);
    expect(trials.filter(({ instrumented }) => !instrumented)).toHaveLength(1);
    expect([steps[0], ...steps.slice(-2)]).toEqual(['preparing', 'controls 1 2', 'controls 2 2']);
  });

  test('is vacuous if only the tests of another rule see one side', async () => {
    const { judgement } = await verify(simple(CODE, { '[A.1] light': 'same(f(30), 0)', heavy: 'same(f(31), 1)' }));
    expect(judgement).toMatchObject({
      state: 'vacuous',
      reason: 'Its tests stay green with `x > 30` replaced by `false`.',
    });
  });

  test.each([
    ['>= 30', HEAVY, '"over 30 kg" puts 30 with the lesser values, but `x >= 30` puts it with the greater.', 1],
    [
      '> 30',
      'At least 30 kg is heavy.',
      '"At least 30 kg" puts 30 with the greater values, but `x > 30` puts it with the lesser.',
      0,
    ],
  ])('is contradicted by `x %s`, and names the test that pins the bug', async (limit, rule, reason, pinned) => {
    const tests = { '[A.1] far': 'same(f(99), 1)', '[A.1] pin': `same(f(30), ${pinned})` };
    const { judgement, trials } = await verify(simple(CODE.replace('> 30', limit), tests), [ruleOf(rule)]);
    expect(judgement).toMatchObject({
      state: 'contradicted',
      reason,
      limits: [{ comparison: { line: 2 }, pinnedBy: [ref('[A.1] pin', 3)] }],
    });
    expect(trials.filter(({ instrumented }) => !instrumented)).toHaveLength(1);
  });

  test('gets one control where forcing either half of a condition makes the same program', async () => {
    const files = simple('if (x >= 8 && x <= 18) return 1', { '[A.1]': 'same(f(9), 1)' });
    const { judgement } = await verify(files, [ruleOf('Between 8 and 18, both included.')]);
    expect(judgement.controls.map(({ edit }) => edit.to).sort()).toEqual(['false', 'true', 'true']);
  });

  test('is aimed at a decision that its tests stop short of, or never come near', async () => {
    const files = {
      'src/a.js':
        'exports.f = (x) => { if (x.gift) return 0; if (x.parcel > 30) return 1; };\nexports.g = (x) => x.parcel > 30;',
      'src/b.js': 'exports.heavy = (parcelKg) => parcelKg > 40;',
      'a.test.js': testFile({ '[A.1] [A.2]': 'f({ gift: true })' }),
    };
    const { results } = await verify(files, [ruleOf(HEAVY), ruleOf(HEAVY.replace('30', '40'), { id: 'A.2' })]);
    expect(
      results.map(({ judgement: { state, controls }, inputs }) => [
        state,
        controls.map(({ file, edit }) => `${file}:${edit.line}`),
        inputs.at(-1),
      ]),
    ).toEqual([
      ['vacuous', ['src/a.js:1', 'src/a.js:1'], 'src/a.js'],
      ['vacuous', ['src/b.js:1', 'src/b.js:1'], 'src/b.js'],
    ]);
    expect(results[0].reached.map(({ label }) => label)).toEqual(['f', 'x.gift']);
  });

  test('reaches what its file works out beforehand only if its tests run nothing themselves', async () => {
    const files = {
      'src/a.js': 'exports.f = (x) => x > 30;\nexports.g = () => 1;',
      'a.test.js': testFile(
        { '[A.1]': 'same(heavy, true)', '[A.2]': "require('./src/a.js').g()" },
        'const heavy = f(31);',
      ),
    };
    const { results } = await verify(files, [ruleOf('One.'), ruleOf('Two.', { id: 'A.2' })]);
    expect(results.map(({ reached }) => reached.map(({ label }) => label))).toEqual([['f', 'x > 30'], ['g']]);
  });

  test('reaches a decision that has nothing to mutate with the code around it', async () => {
    const wanted = (family) => family === 'BlockStatement';
    const language = { ...JAVASCRIPT, mutate: (source, options) => JAVASCRIPT.mutate(source, { ...options, wanted }) };
    const source = 'exports.f = (x) => { if (x.a) { if (x.b) return 1; } if (x.c) return () => x.d || 1; };';
    const { reached } = await verify({ ...simple('', { '[A.1]': 'f({})' }), 'src/a.js': source }, [ruleOf('So.')], {
      language,
    });
    expect(reached.map(({ label }) => label)).toEqual(['f', 'x.a', 'x.c']);
  });

  describe('and no decision that matches', () => {
    const FILES = simple('return x * 2', { '[A.1] doubles': 'same(f(1), 2)' });
    const LEDGER = [ruleOf('Points count double.')];
    const edit = { file: 'src/a.js', find: '* 2', replace: '* 3' };

    test('is uncontrolled, also if a model finds no break', async () => {
      for (const advisor of [undefined, scripted({ suggest: { breaks: [] } }), scripted()]) {
        const { state, proposed, suggestedBy, controls } = (await verify(FILES, LEDGER, { advisor })).judgement;
        expect([state, proposed, suggestedBy, controls]).toEqual(['uncontrolled', false, undefined, []]);
      }
    });

    test("is judged by a model's breaks, which saw the rule and the sources but no test", async () => {
      const advisor = scripted({
        suggest: { breaks: [{ ...edit, find: ' * 2 ', replace: ' * 3 ', note: 'It\n triples.' }] },
      });
      expect((await verify(FILES, LEDGER, { advisor })).judgement).toMatchObject({
        state: 'verified',
        proposed: true,
        suggestedBy: 'scripted',
        controls: [{ ...edit, note: 'It triples.' }],
      });
      expect(advisor.prompts[0].material).toEqual({
        requirement: LEDGER[0].rule,
        'source src/a.js': FILES['src/a.js'],
      });
      expect(advisor.prompts[0].instructions).toMatch(
        /up to 3 realistic[^]*violates this requirement[^]*"note"[^]*"find"[^]*"replace"/,
      );
    });

    test.each([
      [[edit, { ...edit, file: 'a.test.js' }], '"file" must be one of src/a.js'],
      [[edit, edit, edit, edit], 'breaks does not fit'],
    ])('takes no break of a test, and no more than three (%#)', async (edits, complaint) => {
      const advisor = scripted({ suggest: { breaks: edits.map((one) => ({ ...one, note: 'n' })) } });
      expect(await refusalOf(verify(FILES, LEDGER, { advisor }))).toContain(complaint);
    });

    test('but no model is asked where a control is found, or no source is reached', async () => {
      const advisor = scripted({});
      await verify(simple(CODE, BOTH), undefined, { advisor });
      await verify(simple(CODE, { '[A.1]': '' }), LEDGER, { advisor });
      expect(advisor.prompts).toEqual([]);
    });
  });
});

describe('a declared control', () => {
  test.each([
    [{ replace: 'false' }, 'crashes'],
    [{ perturb: 'negate' }, 'crashes'],
    [{ replace: 'false || 0' }, undefined],
    [{ replace: '0 || false' }, undefined],
  ])('with %j is made fit to build only if it perturbs', async (change, cause) => {
    const spellings = (patch) => [{ ...patch, replacement: 'nope' }];
    const charter = ({ chart }) => ({ chart: (source) => ({ ...chart(source), spellings }) });
    const { judgement } = await verify(simple(CODE, BOTH), [ruleOf(HEAVY, control('x > 30', change))], { charter });
    expect(judgement.controls[0].cause).toBe(cause);
  });

  test('that gives its own text is really written in', async () => {
    const { judgement, trials } = await verify(simple(CODE, BOTH), [
      ruleOf(HEAVY, control('x > 30', { replace: 'false' })),
    ]);
    expect([judgement.state, judgement.proposed, trials.map(kindOf)]).toEqual([
      'verified',
      false,
      ['warm', 'patch 0,1', 'patch 0,1'],
    ]);
  });

  test.each([
    ['x > 31', 'false', 'does-not-apply', '`x > 31` is not in src/a.js.'],
    ['x > 30', '>', 'does-not-build', 'The file has a syntax error after the change.'],
    ['x > 30', 'nope', 'crashes', 'ReferenceError: nope is not defined'],
    ['x > 30', "same('nope is not defined', 1)", 'crashes', 'nope is not defined is not 1'],
  ])('that turns `%s` into `%s` is incomplete: it %s', async (find, replace, cause, message) => {
    const { judgement } = await verify(simple(CODE, BOTH), [ruleOf(HEAVY, control(find, { replace }))]);
    expect(judgement).toMatchObject({
      state: 'incomplete',
      controls: [{ find, outcome: 'incomplete', cause, message }],
    });
  });
});

describe('a rule whose tests cannot judge', () => {
  test.each([
    [
      testFile({ other: '' }),
      { state: 'untested', reason: 'No test is marked with its id, and the ledger names none.' },
    ],
    ["test.skip('[A.1]')", { state: 'untested', reason: 'Its tests are all skipped.', tests: [] }],
    [
      "describe('[A.1]', () => test('red', () => same(1, 2)))",
      { state: 'failing', reason: '"red" fails on the code as written.', message: '1 is not 2' },
    ],
    [
      "throw 'no database'; test('[A.1]')",
      { state: 'failing', reason: 'a.test.js fails outside any test.', message: 'no database' },
    ],
    [
      testFile({ '[A.1] odd': 'same(machine.instrumented, true)' }),
      { state: 'failing', reason: '"[A.1] odd" fails on the code as written.', message: 'false is not true' },
    ],
    [
      testFile({ '[A.1]': '' }, 'same(machine.instrumented, true);'),
      { state: 'failing', reason: 'Its tests fail on the code as written.' },
    ],
  ])('says why, and runs no control (%#)', async (text, expected) => {
    const { judgement } = await verify({ ...simple(CODE), 'a.test.js': text }, [
      ruleOf(HEAVY, control('x > 30', { replace: 'false' })),
    ]);
    expect(judgement).toMatchObject({ ...expected, proposed: false, controls: [], limits: [] });
  });

  test('because its named file does not load is failing, rests on that file, and leaves the other rules alone', async () => {
    const ledger = [ruleOf(HEAVY, { id: 'A.2', tests: [{ name: 'b.test.js > gone' }] }), ruleOf(HEAVY)];
    const { results } = await verify({ ...simple(CODE, BOTH), 'b.test.js': 'nope' }, ledger);
    expect(results.map(({ judgement, inputs }) => `${judgement.state} ${inputs}`)).toEqual([
      'failing b.test.js',
      'verified a.test.js,src/a.js',
    ]);
  });

  const named = [ruleOf(HEAVY, { tests: [{ file: 'r.yaml', line: 3, name: 'a.test.js > lite' }] })];
  test.each([
    [
      simple(CODE, BOTH),
      named,
      {},
      /^usage: r.yaml:3 {2}There is no test "a.test.js > lite". \| Write it as "test file > title"/,
    ],
    [
      simple(CODE, BOTH),
      named,
      { suggest: (name, known) => `${name}? ${known[1]}` },
      /\| a.test.js > lite\? a.test.js > \[A.1\] heavy$/,
    ],
    [
      simple(CODE, BOTH),
      undefined,
      { session: { patchesOnly: true } },
      /^unjudged: A plain test command does not say which test failed.*--runner/,
    ],
    [{ ...simple(CODE, BOTH), 'src/a.js': '' }, undefined, {}, /^unjudged: The sources hold no code.*"mutate"/],
    [
      { ...simple(CODE, BOTH), 'b.test.js': "test('[x] [A.2]', () => {})" },
      undefined,
      {},
      /^usage: b.test.js:1 {2}This test is tagged \[A.2\].*Correct the tag/,
    ],
  ])('through a mistake of the user is refused (%#)', async (files, ledger, options, refusal) => {
    expect(await refusalOf(verify(files, ledger, options))).toMatch(refusal);
  });
});

describe('what is run, and what a result rests on', () => {
  const FILES = {
    ...simple(CODE, { '[a.1]': 'f(1)' }),
    'b.test.js': testFile({ plain: '' }),
    'c.test.js': testFile({ '[A.2]': '' }),
    'd.test.js': '// [A.9]',
  };
  const rule = (id, ...names) => ruleOf('So.', { id, tests: names.map((name) => ({ name })) });

  test.each([
    ['a tag', [rule('A.1')], 'a'],
    ['a tag in other letter case', [rule('a.2')], 'c'],
    ['a name', [rule('A.1', 'b.test.js > plain', 'c.test.js')], 'abc'],
    ['a title with no file', [rule('A.1', 'b.test.js', 'plain')], 'abcd'],
    ['nothing', [rule('A.1'), rule('A.3')], 'abcd'],
    ['tags, with all rules chosen', [rule('A.1'), rule('A.2'), rule('A.3', 'a.test.js')], 'acd'],
  ])('for rules that are placed by %s, the files that could hold their tests', async (_, chosen, units) => {
    const { trials } = await verify(
      FILES,
      ['A.1', 'A.2', 'A.3'].map((id) => rule(id)),
      { chosen },
    );
    expect(
      trials
        .filter(({ record }) => record)
        .map(({ unit }) => unit[0])
        .join(''),
    ).toBe(units);
  });

  test('the sources are chosen knowing which files are tests', async () => {
    const asked = [];
    await refusalOf(verify(FILES, undefined, { job: { targets: (testFiles) => (asked.push(...testFiles), []) } }));
    expect(asked).toEqual(['a.test.js', 'b.test.js', 'c.test.js', 'd.test.js']);
  });

  test('every file, if a test starts a process', async () => {
    expect((await verify(simple(CODE, { '[A.1]': "machine.uses('process')" }))).inputs).toBe('all');
  });

  test('in a unit of many files, not what only the others import', async () => {
    const files = {
      ...simple(CODE, {
        '[A.1]': "f(1); machine.read('data.txt'); machine.lists(''); require(['.', 'src/c.js'].join('/')).h()",
      }),
      'b.test.js': "require('./src/b.js'); require('./src/c.js'); require('./setup.js'); require('./src/a.js')",
      'src/b.js': '',
      'src/c.js': 'exports.h = () => 1',
      'setup.js': '',
    };
    const { inputs } = await verify(files, [rule('A.1')], {
      units: [['a.test.js', 'b.test.js']],
      session: { supportFiles: ['setup.js'] },
    });
    expect(inputs).toEqual(['.', 'a.test.js', 'data.txt', 'setup.js', 'src/a.js', 'src/c.js']);
  });
});
