import { describe, expect, test } from 'vitest';
import { simple, testFile } from '../../engine/in-process/project.js';
import { READER, redCheck } from './red-check.js';

const one = (code, body, preamble, options) => redCheck(simple(`return ${code}`, { t: body }, preamble), options);
const change = (id) => ({ id, file: 'src/a.js', line: 1, symbol: 'f', description: id });
const numbers = (count, wrong) => `«5 → ${Array.from({ length: count }, (_, at) => wrong(at)).join(' → ')}»`;

describe('evidence', () => {
  test('for a proven test is the assertion, the value that it rejected, and a change that turns it red', async () => {
    const { tests, brokenFiles, notices } = await one(
      '«{ n: 5 } → x.y → { n: 6 } → 7»',
      'expect(f()).toEqual({ n: 5 })',
    );
    const text = 'expect(f()).toEqual({ n: 5 })';
    expect([brokenFiles, notices, ...tests]).toEqual([
      [],
      [],
      {
        id: expect.stringContaining('a.test.js'),
        file: 'a.test.js',
        line: 2,
        endLine: 2,
        name: 't',
        titles: ['t'],
        verdict: 'proven',
        tells: [],
        evidence: {
          summary: `\`${text}\` goes red when \`f().n\` is 6. Try src/a.js:1, where { n: 6 }.`,
          change: change('{ n: 6 }'),
          assertion: { file: 'a.test.js', line: 2, text },
          tried: 2,
        },
      },
    ]);
  });

  test('for a weak test is what it accepted, and what it took to turn it red', async () => {
    const { first } = await one('«5 → 6 → 7 → 8 → undefined → null»', 'expect(f()).toBeTruthy()');
    expect([first.verdict, first.evidence]).toEqual([
      'weak',
      {
        summary:
          '`f()` may be 6 or 7 and this test stays green. It takes something as wrong as this to turn it red: `f()` is undefined.',
        change: change('6'),
        assertion: { file: 'a.test.js', line: 2, text: 'expect(f()).toBeTruthy()' },
        accepted: { expression: 'f()', values: ['6', '7'] },
        tried: 5,
      },
    ]);
  });

  test.each([
    [
      '«5 → 6»',
      'At src/a.js:1, 6 and this test stays green. It stayed green through the one change to the code that it runs.',
    ],
    [
      '«5 → 6 → 7»',
      'At src/a.js:1, 6 and this test stays green. It stayed green through all 2 changes to the code that it runs.',
    ],
    [
      "«5 → x.y → 6 → machine.end('stuck')»",
      'At src/a.js:1, 6 and this test stays green. No assertion objected to any of 3 changes: 2 crashed it and the rest left it green.',
    ],
    ['«5 → x.y»', 'No assertion objected to the one change: 1 crashed it.'],
    [
      numbers(17, (at) => at),
      'At src/a.js:1, 0 and this test stays green. It stayed green through the likeliest 16 changes to the code that it runs.',
    ],
  ])('for a hollow test says how many changes it met (%#)', async (code, summary) => {
    expect((await one(code, 'f()')).first).toMatchObject({ verdict: 'hollow', evidence: { summary } });
  });

  test('prefers a change to what the test calls', async () => {
    const files = {
      ...simple('', { t: 'f()' }),
      'src/a.js': 'exports.g = () => «5 → 6 → 7»;\r\nexports.f = () => exports.g() + «1 → 2 → 3»;',
    };
    const traits = { 6: { family: 'NearAnswer' }, 3: { family: 'Regex' }, 7: { family: 'OptionalChaining' } };
    expect((await redCheck(files, { traits })).first.evidence.change).toEqual({ ...change('2'), line: 2 });
  });

  test.each([
    ['{ a: NaN } → { a: null } → { abc: 2 } → { ab: 2 }', 'ab'],
    ['{ a: 2 } → { abc: 2 } → { abc: 3 } → { abc: NaN }', 'abc'],
  ])('prefers plausible values, several of them, and a short expression (%s)', async (wrongs, field) => {
    const { first } = await one(`({ a: 1, ab: 1, abc: 1, ...«{} → ${wrongs}» })`, 'expect(f()).toBeDefined()');
    expect(first.evidence.accepted.expression).toBe(`f().${field}`);
  });

  test.each([
    [70, 70],
    [71, 69],
  ])('quotes an assertion of %i characters up to the %ith', async (length, kept) => {
    const text = `expect(f(${'1'.repeat(length - 19)})).toBe(5)`;
    expect((await one('«5 → 6»', text)).first.evidence.summary.split('`')[1]).toBe(
      text.slice(0, kept) + (kept < length ? '…' : ''),
    );
  });

  test('of an assertion in an unknown library is that it went red', async () => {
    expect((await one('«5 → 6»', 'same(f(), 5)')).first).toMatchObject({
      tells: [],
      evidence: { summary: 'An assertion goes red. Try src/a.js:1, where 6.' },
    });
  });
});

describe('a loose assertion that a change has reached is handed near misses', () => {
  test.each([
    [
      '«5 → undefined»',
      'expect(f()).toBeLessThan(6)',
      '`expect(f()).toBeLessThan(6)` goes red when `f()` is 6. Try src/a.js:1, where undefined.',
    ],
    ['«5 → 50»', 'expect(f()).toBeGreaterThan(4)', '`expect(f()).toBeGreaterThan(4)` goes red when `f()` is 4.'],
    ['«"ab" → "abc"»', "expect(f()).not.toContain('key')", expect.stringMatching(/goes red when `f\(\)` is "ab.*key"/)],
    [
      '«["a"] → ["b"]»',
      "const secret = ['k'].join(); expect(f()).not.toContain(secret)",
      expect.stringContaining('is a list of 2'),
    ],
  ])('and proven if it rejects one (%s, %s)', async (code, body, summary) => {
    expect((await one(code, body)).first).toMatchObject({ verdict: 'proven', evidence: { summary } });
  });

  test.each([
    ['«5 → 6 → 7»', 'expect(f()).toBeGreaterThan(0)', 'hollow', 2],
    ['«5 → 6 → 7»', 'for (const n of [1, 2]) expect(f()).toBeGreaterThan(0)', 'hollow', 2],
    ['«5 → 6»', 'expect(f()).toBeGreaterThan(0); expect(f()).toBeLessThan(9)', 'hollow', 4],
    ['«"a" → "b"»', "expect(f()).not.toContain('undefined')", 'hollow', 2],
    ['«"ab" → "ac"»', 'expect(f()).toBeTruthy()', 'hollow', 2],
    ['«5 → 6»', 'expect(f()).toBeGreaterThanOrEqual(f())', 'hollow', 0],
    ['«5 → 6»', 'expect(() => f()).not.toThrow()', 'hollow', 0],
    ['«5 → 6»', 'expect([5, 6]).toContain(f())', 'hollow', 0],
    ['«5 → 6»', 'try { expect(f()).toBe(5) } catch {}', 'hollow', 0],
    ['«5 → 6»', 'const got = f(); try { expect(got).toBeLessThan(6) } catch {}', 'hollow', 2],
    ['«5 → 7»', 'expect([5, 6]).toContain(f())', 'weak', 0],
  ])('but no more than is fair (%s, %s)', async (code, body, verdict, count) => {
    const { first, trials } = await one(code, body);
    expect([first.verdict, trials.filter(({ nudges }) => nudges).length]).toEqual([verdict, count]);
  });
});

test.each([
  ["try { expect(f()).toBe(5) } catch { throw new Error('no') }", '6', 'proven'],
  ["try { expect(f()).toBeTruthy() } catch { throw new Error('no') }", 'null', 'weak'],
  ["try { f() } catch { throw new Error('no') }", 'x.y', 'hollow'],
])('a handler that only fails the test is judged by what it caught (%s)', async (body, wrong, verdict) => {
  expect((await one(`«5 → ${wrong}»`, body)).first.verdict).toBe(verdict);
});

describe('a test is unjudged', () => {
  const NOT_MUTATED = 'It runs none of the code that is mutated.';
  const reasonOf = ({ verdict, evidence }) => (verdict === 'unjudged' ? evidence.summary : verdict);

  test('if it is skipped, red or flaky, or only fails or measures time', async () => {
    const tests = {
      red: 'same(1, 2)',
      flaky: "expect(f()).toBe(5); same(machine.count('runs') < 5, true)",
      plain: 'same(machine.instrumented, false)',
      timed: 'const began = Date.now(); f(); expect(Date.now() - began).toBeLessThan(1e6)',
      both: 'const began = Date.now(); expect(f()).toBe(5); expect(Date.now() - began).toBeLessThan(1e6)',
    };
    const files = simple('return «5 → 6»', tests);
    files['a.test.js'] += "\ntest.skip('skipped')";
    const checked = await redCheck({ ...files, 'b.test.js': "test('t', () => machine.end('stuck'))" });
    expect(checked.tests.map((found) => [reasonOf(found), found.red, found.tells.length])).toEqual([
      ['It fails with no mutant on: 1 is not 2', true, 0],
      ['It is flaky: false is not true', true, 0],
      ['It does not run on instrumented code.', undefined, 0],
      ['It only measures time.', undefined, 0],
      ['proven', undefined, 0],
      ['It is skipped.', undefined, 0],
      ['Its file fails with no mutant on: The run waits for something that never comes.', undefined, 0],
    ]);
    expect(checked.brokenFiles).toEqual([
      { file: 'b.test.js', message: 'The run waits for something that never comes.' },
    ]);
  });

  test.each([
    ['expect(f()).toBe(5)', 'same(machine.instrumented, false);', 'It does not run on instrumented code.'],
    [
      'f()',
      'afterEach(() => { expect(f()).toBeDefined() });',
      'Only an assertion in a hook objects to a wrong answer.',
    ],
    ['f(); /* @ts-expect-error */', '', 'It checks types, which no run can show.'],
    [
      "expect(machine.read('src/a.js')).toBeDefined()",
      '',
      'Its file reads the text of the sources, which a switched change leaves as it is.',
    ],
    ["machine.read('src/a.js'); f()", '', 'hollow'],
    [
      'expect(f()).toBeDefined(); expect(f(1)).toBe(1)',
      '',
      'The 1 changes that it met did not get as far as all of its assertions.',
    ],
    [
      'const n = 1; expect(f()).toBeDefined(); expect(f(1)).toBe(n)',
      '',
      'The 1 changes that it met did not get as far as all of its assertions.',
    ],
    ['expect(f()).toBeDefined(); expect(f(1)).toBeDefined(); const n = 1; expect(n).toBe(1)', '', 'weak'],
  ])('or not, if it does `%s` after `%s`', async (body, preamble, reason) => {
    expect(reasonOf((await one('x ?? «5 → undefined»', body, preamble)).first)).toBe(reason);
  });

  test('if no change can get to what it asserts, and hollow if it asserts nothing of the project', async () => {
    const cases = [
      ['lib.run()', NOT_MUTATED],
      ['expect(lib.run()).toBe(1)', NOT_MUTATED],
      ['expect(lib.f()).toBeDefined()', NOT_MUTATED],
      ['expect(lib.LIMIT).toBeDefined()', NOT_MUTATED],
      ['screen.getByText("a")', NOT_MUTATED],
      ['expect(f(1)).toBe(1)', 'No change alters `f(1)`.'],
      ['f(1); expect(lib.run()).toBe(1)', 'No change alters `lib.run()`.'],
      ['expect(f.length).toBe(1)', 'No change alters `f.length`.'],
      [
        'const list = [1]; f(list); expect(list).toEqual([1])',
        'It checks that `list` is left as it was, and no change touches that.',
      ],
      ['f(ROWS); expect(ROWS).toEqual([1])', 'It checks that `ROWS` is left as it was, and no change touches that.'],
      ['f(1); expect(ROWS.length).toBe(1)', 'hollow'],
      ['f(1); expect(lib.LIMIT).toBe(1)', 'hollow'],
      ['const list = [1]; f(list); expect(list).toBeDefined()', 'hollow'],
      ['const list = [1]; lib.run(list); expect(list).toEqual([1])', 'hollow'],
      ['const n = 1; f(1); expect(n).toBe(1)', 'hollow'],
      ['expect(f(1)).toBeDefined()', 'hollow'],
      ['expect(f).toBeDefined()', 'hollow'],
      ['f(1); screen.getByText("a")', 'hollow'],
      ['lib.run(); expect(1).toBe(1)', 'hollow'],
      ['', 'hollow'],
    ];
    const tests = Object.fromEntries(cases.map(([body], at) => [`t${at}`, body]));
    const preamble =
      "const lib = require('./src/lib.js'); const { ROWS } = require('./rows.js'); const { screen } = lib;";
    const files = {
      ...simple('«5 → 6»; return x', tests, preamble),
      'src/lib.js': 'module.exports = { LIMIT: 1, run: () => 1, f: () => 1, screen: { getByText() {} } }',
      'rows.js': 'exports.ROWS = [1];',
    };
    const checked = (await redCheck(files)).tests;
    expect(checked.map((found, at) => [cases[at][0], reasonOf(found)])).toEqual(cases);
    expect(checked.at(-1).evidence.summary).toBe('It runs none of the code under test.');
  });

  test.each([
    ['expect(f(1).at(0)).toBeDefined()', (at) => `+${at}`, /^The 80 changes that it met/],
    ['expect(f(1).at(1)).toBeDefined()', (at) => `[${at}]`, /^The 80 changes that it met/],
    ['expect(() => f(1)).not.toThrow()', (at) => `+${at}`, /^hollow/],
  ])('if its changes ran out before `%s` saw a plausible one', async (body, wrong, reason) => {
    expect(reasonOf((await one(`[x, ${numbers(81, wrong)}]`, body)).first)).toMatch(reason);
  });

  test.each([
    [3, 'proven'],
    [4, 'It hangs under one change after another. Give it a time limit.'],
  ])('or not, if it hangs under %i changes', async (count, reason) => {
    const code = numbers(count + 1, (at) => (at < count ? `x ? machine.end('overtime', ${at}) : 5` : 6));
    expect(reasonOf((await one(code, 'expect(f(1)).toBe(5)')).first)).toBe(reason);
  });
});

test('a test whose assertions no change alters may be about a template', async () => {
  const reader = { ...READER, hasTemplate: (file) => file === 'src/a.js' };
  const { tests } = await redCheck(
    simple('«5 → 6»; return 1', { asserts: 'expect(f()).toBeDefined()', silent: 'f()' }),
    { reader },
  );
  expect(
    tests.map(({ verdict, evidence }) => `${verdict} ${evidence.summary.includes('templates are not mutated')}`),
  ).toEqual(['unjudged true', 'hollow false']);
});

test('a test in a file that cannot be traced is proven by any failed assertion, and gets no tells', async () => {
  const files = simple('«1 → 2»; return x ?? «5 → 6»', { exact: 'same(f(), 5)', silent: 'f(1)' });
  const { tests } = await redCheck(files, { reader: { ...READER, read: () => undefined } });
  expect(tests.map(({ file, line, verdict, tells }) => [file, line, verdict, tells])).toEqual([
    ['a.test.js', 2, 'proven', []],
    ['a.test.js', 3, 'hollow', []],
  ]);
});

describe('a failure counts only if nothing but the change explains it', () => {
  const diary = (trials) =>
    trials
      .slice(1)
      .map((trial) => `${trial.nudges ? 'n' : (trial.switch?.number ?? '-')}${trial.only ? `[${trial.only}]` : ''}`)
      .join(' ');
  const EXACT = 'expect(f()).toBe(5)';

  test('one trial judges all open tests, and one control vouches for them', async () => {
    const { told, trials } = await redCheck(simple('return «5 → x.y → x.z → 6 → 7»', { a: EXACT, b: 'f()', c: EXACT }));
    expect([told, diary(trials)]).toEqual([
      ['proven', 'hollow no-assertion', 'proven'],
      '0[0,1,2] -[0,1,2] 1[0,1,2] 2[0,1,2] -[0,1,2] 3[1]',
    ]);
    expect(trials.slice(1, 3).map(({ limit }) => limit < 12_000)).toEqual([true, true]);
  });

  test('a test that needs earlier ones is run with its whole file', async () => {
    const { told, trials, workers } = await redCheck(
      simple('return «5 → 6»', { sets: 'n = 0', gets: 'expect(f() + n).toBe(5)' }, 'let n;'),
    );
    expect([told[1], diary(trials), workers[0].stopped]).toEqual(['proven', '0[1] -[1] 0 -', false]);
  });

  test('one that keeps failing with no mutant on, at last in new workers, is flaky', async () => {
    const { first, trials, workers } = await one(
      '«5 → 6»',
      `${EXACT}; if (machine.count('runs') > 1) machine.end('stuck')`,
    );
    expect([first.evidence.summary, diary(trials), workers.length]).toEqual([
      'It is flaky: It did not end.',
      '0[0] -[0] 0 - 0 - -',
      3,
    ]);
  });

  test.each([
    ['6', 'proven', '0[0] -[0] 0[0]'],
    ["machine.count('on') === 1 ? 6 : 5", 'unjudged', '0[0] -[0] 0[0]'],
  ])('with chance in play the proof under `%s` must come twice', async (wrong, verdict, expected) => {
    const { told, trials } = await one(`«5 → ${wrong}»`, `machine.uses('chance'); ${EXACT}`);
    expect([told, diary(trials)]).toEqual([[verdict], expected]);
  });

  test('and so must a near miss, which is then given up', async () => {
    const body =
      "machine.uses('chance'); const most = machine.count('runs') === 3 ? 6 : 99; expect(f()).toBeLessThan(most)";
    const { told, trials } = await one('«5 → 4»', body);
    expect([told, diary(trials)]).toEqual([['hollow'], '0[0] n[0] -[0] n[0] n[0]']);
  });

  test.each([
    ['(machine.spoil(), 6)', '', '0[0] -[0] 0[0]'],
    ['6', 'machine.spoil();', '0[0] -[0]'],
  ])('as must one whose worker was lost, unless that had run nothing else (%s)', async (wrong, deed, expected) => {
    expect(diary((await one(`«5 → ${wrong}»`, `${deed} ${EXACT}`)).trials)).toBe(expected);
  });

  test('a test is not flaky if it is the change that breaks its worker', async () => {
    const { first, trials } = await one(
      '«5 → (machine.worker.broken = 6)»',
      `${EXACT}; same(machine.worker.broken, undefined)`,
    );
    expect([first.red, first.evidence.tried, diary(trials)]).toEqual([undefined, 1, '0[0] -[0] 0 - 0 - - - -']);
  });

  test('a failure before the change is reached proves nothing', async () => {
    expect((await one('«5 → 6»', "expect(machine.count('runs')).not.toBe(2); f()")).told).not.toContain('proven');
  });

  test('a test that an endless loop in another kept from running gets its turn', async () => {
    const { told, trials } = await redCheck(
      simple("return «5 → x ? machine.end('runaway') : 6»", {
        before: EXACT,
        loops: 'expect(f(1)).toBe(5)',
        after: EXACT,
      }),
    );
    expect([told, trials.filter((trial) => trial.switch).map(({ only }) => `${only}`)]).toEqual([
      ['proven', 'unjudged', 'proven'],
      ['0,1,2', '2'],
    ]);
  });

  test.each(['nope', "machine.end('runaway')"])(
    'a change that does `%s` on import only crashes its tests',
    async (wrong) => {
      const { first } = await redCheck({
        ...simple('', { t: 'f()' }),
        'src/a.js': `«1 → ${wrong}»; exports.f = () => «1 → 2»`,
      });
      expect(first.evidence).toMatchObject({ tried: 2, summary: expect.stringContaining('1 crashed it') });
    },
  );

  test('a hang is followed by a plain run, and met again last and alone', async () => {
    const { trials } = await redCheck(simple("return «5 → machine.end('died') → +5»", { a: 'f()', b: 'f()' }));
    expect(diary(trials)).toBe('0[0,1] -[0] 1[0,1] 0[0] -[0] 0[1] -[1]');
  });

  test('tests that overlap are traced and examined one by one', async () => {
    const overlapping = `machine.overlaps(); ${EXACT}`;
    const tests = { a: overlapping, b: overlapping, c: EXACT, red: `${overlapping}; nope` };
    const job = { wantsFile: (file) => file === 'a.test.js' };
    const { trials } = await redCheck(simple('return «5 → 6»', tests), { job });
    expect(diary(trials.filter(({ record }, at) => !record || at === 0))).toBe(
      '-[0] -[1] 0[0] -[0] 0[1] -[1] 0[2] -[2]',
    );
  });

  test('the change that most tests want comes first, and a slow test goes along only with those that it wants soon', async () => {
    const source = 'exports.g = () => «1 → 2»;\nexports.f = () => «1 → 3»;';
    const tests = { slow: 'machine.takes(199); g(); via()', quick: 'g(); via()', b: 'f()', c: 'f()', d: 'f()' };
    const files = {
      'src/a.js': source,
      'a.test.js': testFile(tests, "const { g } = require('./src/a.js'); const via = () => f();"),
    };
    expect(diary((await redCheck(files)).trials)).toBe('1[1,2,3,4] 0[0,1] 1[0]');
  });
});

describe('a check', () => {
  const FILES = {
    'b.test.js': testFile({ one: 'f()', two: 'f()', three: 'f()' }),
    ...simple('return «5 → 6»', { four: 'f()' }),
    'c.test.js': 'nope',
  };

  test('runs the chosen files and examines the chosen tests, in the order of file and line', async () => {
    const steps = [];
    const job = {
      wantsFile: (file) => file !== 'c.test.js',
      wantsTest: ({ name }) => name !== 'two',
      onProgress: (step) => steps.push(Object.values(step).join(' ')),
    };
    const began = performance.now();
    const { tests, brokenFiles, milliseconds, notices } = await redCheck(FILES, { job, session: { notices: ['n'] } });
    expect([tests.map(({ name }) => name), brokenFiles, notices]).toEqual([['four', 'one', 'three'], [], ['n']]);
    expect([steps[0], ...steps.slice(-2)]).toEqual(['preparing', 'tests 2 3', 'tests 3 3']);
    expect(milliseconds).toBeLessThanOrEqual(performance.now() - began);
  });

  test('lists the tests of a file by line, in whatever order they run', async () => {
    const lines = [...'abc'].map((name) => `const ${name} = () => test('${name}', () => {});`);
    const { tests } = await redCheck({ ...simple('«5 → 6»'), 'a.test.js': `${lines.join('\n')} b(); c(); a();` });
    expect(tests.map(({ name, line }) => `${name}:${line}`)).toEqual(['a:1', 'b:2', 'c:3']);
  });

  test('chooses its sources knowing which files are tests', async () => {
    const asked = [];
    await redCheck(FILES, { job: { targets: (testFiles) => (asked.push(...testFiles), []) } });
    expect(asked).toEqual(['b.test.js', 'a.test.js', 'c.test.js']);
  });

  test('leaves out the tests of other files in the same unit', async () => {
    const { tests } = await redCheck(FILES, {
      units: [['b.test.js', 'a.test.js']],
      job: { wantsFile: (file) => file === 'a.test.js' },
    });
    expect(tests.map(({ name }) => name)).toEqual(['four']);
  });

  test.each([
    [498, {}, ['0,1,2']],
    [499, {}, ['0,1', '2']],
    [499, { 'b.test.js': testFile({ other: 'f()' }) }, ['0', '0,1,2']],
  ])('shares out a file only if it takes over 500 ms and a worker would be idle (%i)', async (time, more, groups) => {
    const files = {
      ...simple('return «5 → 6 → 7»', { a: `machine.takes(${time - 1}); f()`, b: 'f()', c: 'f()' }),
      ...more,
    };
    const { trials } = await redCheck(files, { job: { concurrency: 2 } });
    expect(
      trials
        .filter((trial) => trial.switch?.number === 0)
        .map(({ only }) => `${only}`)
        .sort(),
    ).toEqual(groups);
  });
});
