import { describe, expect, test } from 'vitest';
import { STAND_IN } from '../../../src/advisor/question.ts';
import { claimsOf } from '../../../src/checks/claims/claims.ts';
import { triageOf } from '../../../src/checks/triage/triage.ts';
import { simple, testFile } from '../../engine/in-process/project.js';
import { entails, scripted } from '../advisor.js';
import { refusalOf } from '../refusal.js';
import { charted, ruleOf } from './project.js';

const HEAVY = ruleOf('A parcel over 30 kg is heavy.');
const OTHER = ruleOf('Staff may edit.', { id: 'A.2' });

describe('claims', () => {
  const FILES = { ...simple('return x > 30', { '[A.1] heavy': 'same(f(40), true)' }), 'b.test.js': 'nope' };
  const edit = (replace, find = 'x > 30') => ({ file: 'src/a.js', find, replace });
  const reading = (claims, alternatives) => ({
    claims: claims.map((rule) => ({ rule, tests: ['heavy'] })),
    alternatives: alternatives.map((description) => ({ description })),
  });
  const entry = (relation, more) => ({ relation, reason: 'So.', requirement: 'A.1', quote: 'over 30 kg', ...more });
  async function claims(script, { files = FILES, file = 'a.test.js', chosen, ...options } = {}) {
    const { job, steps } = charted(files, options);
    const advisor = scripted(script);
    return { ...(await claimsOf({ ...job, file, ledger: [OTHER, HEAVY], chosen, advisor })), advisor, steps };
  }

  test('are read blind, held against the tied rules, and what may violate one is really tried', async () => {
    const { advisor, steps, ...result } = await claims({
      claims: reading(['40 is heavy.', 'It is quick.'], ['It logs.', 'The limit is 35.']),
      compare: {
        claims: [entry('weaker'), entry('unrelated', { quote: 'made up' })],
        alternatives: [entry('allowed', { quote: null }), entry('violates')],
      },
      patch: { edits: [edit('x >\n 35')] },
    });
    const agreed = { reason: 'So.', clusters: [2], entropy: 0 };
    expect(result).toEqual({
      file: 'a.test.js',
      requirements: ['A.1'],
      claims: [
        { rule: '40 is heavy.', tests: ['heavy'], comparison: { ...entry('weaker'), ...agreed } },
        { rule: 'It is quick.', tests: ['heavy'], comparison: { relation: 'unrelated', ...agreed } },
      ],
      alternatives: [
        { description: 'It logs.', comparison: { relation: 'allowed', ...agreed } },
        {
          description: 'The limit is 35.',
          comparison: { ...entry('violates'), ...agreed },
          attempt: { outcome: 'confirmed', edit: { file: 'src/a.js', line: 1, from: 'x > 30', to: 'x > 35' } },
        },
      ],
    });
    const prompts = ['claims', 'compare', 'patch'].map((task) => advisor.asked(task)[0]);
    expect(prompts.map(({ material }) => material)).toEqual([
      { tests: FILES['a.test.js'] },
      {
        requirements: `A.1: ${HEAVY.rule}`,
        claims: '1. 40 is heavy.\n2. It is quick.',
        alternatives: '1. It logs.\n2. The limit is 35.',
      },
      { alternatives: '1. The limit is 35.', 'source src/a.js': FILES['src/a.js'] },
    ]);
    expect([steps[0], ...prompts.map(({ instructions }) => instructions)]).toEqual([
      'preparing',
      expect.stringMatching(/"claims".*assertions enforce.*"alternatives".*Name that input/),
      expect.stringMatching(/one entry.*"matches".*"violates".*quote/),
      expect.stringMatching(/one edit.*no single edit/),
    ]);
  });

  test('with no rule, every alternative is tried, and only a run that passes or goes red says anything', async () => {
    const edits = [edit('false'), null, edit('0', 'y'), edit('x >30'), edit('>'), edit("machine.end('stuck')")];
    const script = { claims: reading([], [...'abcdef']), patch: { edits } };
    const { alternatives, requirements } = await claims(script, { chosen: [] });
    expect([requirements, ...alternatives.map(({ attempt }) => attempt)]).toMatchObject([
      [],
      { outcome: 'refuted', test: { name: '[A.1] heavy' }, message: 'false is not true', edit: { to: 'false' } },
      { outcome: 'untried', message: 'No edit was found for it.' },
      { outcome: 'untried', message: '`y` is not in src/a.js.' },
      { outcome: 'untried', message: 'It changes only spaces.' },
      { outcome: 'untried', message: 'The file has a syntax error after the change.', edit: { to: '>' } },
      { outcome: 'untried', message: expect.stringContaining('waits') },
    ]);
  });

  test("the whole unit runs, but only the file's own tests count", async () => {
    const files = {
      ...simple('return x > 30', { own: 'f(1); same(machine.worker.ready, 1)' }),
      '0.test.js': `${testFile({ first: 'machine.worker.ready = 1; same(f(31), true)' })}`,
    };
    files['a.test.js'] += "\ntest.skip('later')";
    const script = { claims: reading([], ['Never heavy.']), patch: { edits: [edit('false')] } };
    expect((await claims(script, { files, units: [['0.test.js', 'a.test.js']] })).alternatives[0].attempt.outcome).toBe(
      'confirmed',
    );
  });

  test('a model is asked nothing that has no point', async () => {
    const empty = await claims({ claims: reading([], []) });
    const unreached = await claims({ claims: reading([], ['Any.']) }, { files: simple('return x > 30', { idle: '' }) });
    expect([empty, unreached].map(({ advisor }) => advisor.prompts.length)).toEqual([1, 1]);
  });

  test('samples that differ are unsure', async () => {
    const compare = ['matches', 'contradicts'].map((relation) => ({ claims: [entry(relation)], alternatives: [] }));
    const { claims: found, advisor } = await claims(
      { claims: reading(['A.'], []), compare },
      { chosen: [OTHER, HEAVY] },
    );
    expect(found[0].comparison).toMatchObject({ relation: 'unsure', clusters: [1, 1] });
    expect(advisor.asked('compare')[0].material.requirements).toBe(`A.2: ${OTHER.rule}\nA.1: ${HEAVY.rule}`);
  });

  test('every prompt can be shown with no model', async () => {
    const { advisor, claims: found, alternatives } = await claims(undefined);
    expect([...advisor.shown].map((prompt) => prompt.split('\n')[0])).toEqual([
      'Task: claims',
      'Task: compare',
      'Task: patch',
    ]);
    expect([found, alternatives]).toMatchObject([
      [{ rule: STAND_IN, tests: [], comparison: { relation: 'unrelated', reason: STAND_IN } }],
      [{ description: STAND_IN, comparison: { relation: 'violates', reason: STAND_IN } }],
    ]);
  });

  test.each([
    [{ quote: 'over 40 kg' }, [], 'a "quote" is not in the requirement'],
    [{ quote: null }, [], 'a "quote" is not in the requirement'],
    [{ requirement: 'A.9' }, [], 'a "quote" is not in the requirement'],
    [{}, [{ ...edit('1'), file: 'a.test.js' }], '"file" must be one of src/a.js'],
    [{}, [], 'edits does not fit'],
  ])('an answer with %j and the edits %j is refused', async (grounds, edits, complaint) => {
    const script = {
      claims: reading(['A.'], ['B.']),
      compare: { claims: [entry('matches')], alternatives: [entry('violates', grounds)] },
      patch: { edits },
    };
    expect(await refusalOf(claims(script))).toContain(complaint);
  });

  test.each([
    ['src/a.js', '', /^usage: src\/a.js holds product code.*Name a test file/],
    ['b.test.js', '', /^usage: The runner names no test in b.test.js.*supported runner/],
    ['b.test.js', "throw 'no database'", /^unjudged: b.test.js is red with no change made: no database.*triage/],
    [
      'b.test.js',
      "describe('f', () => test('red', () => same(1, 2)))",
      /^unjudged: b.test.js is red with no change made: f > red/,
    ],
  ])('%s is refused unless it is a green test file (%#)', async (file, text, refusal) => {
    expect(await refusalOf(claims({}, { file, files: { ...FILES, 'src/b.js': 'f(1)', 'b.test.js': text } }))).toMatch(
      refusal,
    );
  });
});

describe('triage', () => {
  async function triage(code, tests, { rule = HEAVY, script, preamble, files, samples, ...more } = {}) {
    const { job, steps } = charted({ ...simple(`\nreturn ${code}`, tests, preamble), ...files });
    const advisor = script && scripted(script, { samples });
    const textsOf = (all) => (one) => ({ code: Object.values(tests)[all.indexOf(one)], surroundings: 'the rest' });
    const result = await triageOf({ ...job, wants: () => true, ledger: [OTHER, rule], textsOf, advisor, ...more });
    return { ...result, advisor, steps, first: result.tests[0] };
  }
  const red = (body) => ({ '[A.1] red': body });

  test('the code is wrong if the test goes green once the comparison agrees with the rule', async () => {
    const { tests, examined, brokenFiles, steps } = await triage(
      'x >= 30',
      { green: '', ...red('same(f(15 * 2), false)') },
      { files: { 'b.test.js': "throw 'bad'" } },
    );
    expect([examined, brokenFiles, steps[0]]).toEqual([2, [{ file: 'b.test.js', message: 'bad' }], 'preparing']);
    expect(tests).toEqual([
      {
        test: { file: 'a.test.js', line: 3, name: '[A.1] red' },
        failure: 'true is not false',
        verdict: 'code',
        decidedBy: 'limits',
        requirement: 'A.1',
        quote: 'over 30 kg',
        reason: '`x >= 30` puts 30 on the wrong side. The test passes once that is corrected.',
        comparison: { file: 'src/a.js', line: 2 },
      },
    ]);
  });

  test.each([
    [
      'over 30 kg',
      'x > 30',
      '30',
      'test',
      '`x > 30` agrees with it. The test passes only if 30 is put on the wrong side.',
    ],
    ['over 30 kg', 'x > 30000', '30_000', 'test', 'agrees with it'],
    ['over 2.25 kg', 'x > 2.25', '2.25', 'test', 'agrees with it'],
    ['below -18 °C', 'x < -18', '-18', 'test', 'agrees with it'],
    ['after 30 days', 'x > 30', '30', 'wording', 'It does not say on which side the limit itself lies'],
    ['over 30 kg', 'x > 30', '15 * 2', 'unjudged', 'No limit decides it, and no model is configured.'],
    ['after 30 days', 'x > 30', '15 * 2', 'unjudged', 'No limit decides it'],
    ['over 30 kg', 'x > 30', '30 - 9', 'unjudged', 'No limit decides it'],
    ['over 30 kg', 'x === 30', '30 + 1', 'unjudged', 'No limit decides it'],
    ['over 30 kg', '[x > 30, x >= 30][0]', '30', 'unjudged', 'No limit decides it'],
    ['over 30', 'x > 30', '30', 'test', 'agrees with it'],
    ['over 30 kg', '!x', '30', 'unjudged', 'No limit decides it'],
  ])('with "%s" and `%s`, a test that wants f(%s) blames: %s', async (words, code, input, verdict, reason) => {
    const { first } = await triage(code, red(`same(f(${input}), true)`), { rule: ruleOf(`It holds ${words}.`) });
    expect(first).toMatchObject({ verdict, reason: expect.stringContaining(reason) });
  });

  test('a test that an earlier one turns red is not taken to be cured', async () => {
    const tests = { spoils: 'bad = true', ...red('f(30); same(bad, false)') };
    expect((await triage('x >= 30', tests, { preamble: 'let bad = false;' })).first.verdict).toBe('unjudged');
  });

  test('two limits that blame different things decide nothing', async () => {
    const rule = ruleOf('Over 30 kg, and at least 50 days.');
    expect((await triage('x[0] >= 30 && x[1] >= 50', red('same(f([30, 50]), false)'), { rule })).first.verdict).toBe(
      'unjudged',
    );
  });

  test('the title may name the value', async () => {
    expect((await triage('x > 30', { '[A.1] at 30': 'same(f(15 * 2), true)' })).first.verdict).toBe('test');
  });

  test('a test needs a rule, by its tag or by choice, and only those asked for are looked at', async () => {
    const tests = { untied: 'same(f(30), false)', unwanted: 'same(1, 2)' };
    const wants = ({ titles }) => titles[0] === 'untied';
    expect(await triage('x >= 30', tests, { wants })).toMatchObject({
      examined: 1,
      tests: [{ verdict: 'unjudged', reason: expect.stringMatching(/^No requirement is tied/) }],
    });
    expect((await triage('x >= 30', tests, { chosen: [HEAVY] })).first.verdict).toBe('code');
  });

  describe('by a model', () => {
    const answer = (verdict, reason = 'So.', quote = 'is heavy') => ({ verdict, reason, quote });
    const ask = (...answers) =>
      triage('!x', red('same(f(1), true)'), {
        chosen: [OTHER, HEAVY],
        script: { triage: answers, entailment: entails(false) },
      });

    test('sees the rules, the test, its failure and the sources that it reaches', async () => {
      const { first, advisor } = await ask(answer('code'), answer('code', 'Other words.'));
      expect(first).toMatchObject({ ...answer('code'), requirement: 'A.1', decidedBy: 'model', clusters: [2] });
      expect(advisor.prompts[0].material).toEqual({
        requirement: `${OTHER.rule}\n${HEAVY.rule}`,
        title: '[A.1] red',
        test: 'same(f(1), true)',
        'the rest of its file': 'the rest',
        failure: 'false is not true',
        'source src/a.js': 'exports.f = (x) => { \nreturn !x };',
      });
      expect(advisor.prompts[0].instructions).toMatch(/Only the requirement.*"test".*"wording".*question/);
    });

    test('is unsure if its samples differ, or find different things unclear', async () => {
      const [split, unclear] = [
        await ask(answer('code'), answer('test')),
        await ask(answer('wording', 'Which?'), answer('wording', 'When?')),
      ];
      expect([split.first.verdict, unclear.first.verdict]).toEqual(['unsure', 'unsure']);
      expect(unclear.advisor.asked('entailment')[0].material.question).toContain('leave open');
    });

    test('can show its prompt with no model', async () => {
      const advisor = scripted();
      const { first } = await triage('!x', red('same(f(1), true)'), { advisor, onProgress: undefined });
      expect([advisor.shown.size, first]).toMatchObject([1, { verdict: 'test', quote: STAND_IN, reason: STAND_IN }]);
    });

    test('must quote the rule', async () => {
      expect(await refusalOf(ask(answer('code', 'So.', 'is light')))).toContain('"quote" is not in the requirement');
    });
  });
});
