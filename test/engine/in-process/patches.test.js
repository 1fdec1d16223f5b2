import fs from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { Lab } from '../../../src/engine/lab.ts';
import { hearAsWritten, hearPatched, hearSwitched, switchFor } from '../../../src/engine/panels.ts';
import { prepare } from '../../../src/engine/preparation.ts';
import { replay } from '../../../src/engine/replay.ts';
import { REACH_FILE } from '../../../src/host/lane-files.ts';
import { jobOf, kindOf, run, simple, testFile, wrongNumbers } from './project.js';

const PLAIN = { session: { patchesOnly: true } };
const NO_SWITCH = { switch: undefined };
const sourceIn = (lane) => fs.readFileSync(path.join(lane.root, 'src/a.js'), 'utf8');
const failures = (trials) => trials.map(({ failed }) => (failed ? 'x' : '.')).join('');

describe('what no switch can judge is written into a clean copy', () => {
  test('a mutant that has none', async () => {
    const { mutants, tests, trials } = await run(simple('return «1 → 2 → +1»'), {
      traits: { 2: NO_SWITCH, '+1': NO_SWITCH },
    });
    expect(mutants).toMatchObject([{ status: 'Killed', killedBy: tests[0].id, reachedBy: [] }, { status: 'Survived' }]);
    expect(trials.map(kindOf)).toEqual(['warm', 'patch', 'patch']);
  });

  test('but not if only red tests could judge it', async () => {
    const { inOrder } = await run(simple('return «2 → 3»'), { traits: { 3: NO_SWITCH } });
    expect(inOrder).toEqual(['RuntimeError']);
  });

  test('every mutant of a plain command, each in a new process and with no trace of the last', async () => {
    const files = {
      ...simple('return «1 → 2 → +1»'),
      'src/b.js': '«1 → 3»',
      'red.test.js': "test('red', () => same(1, 2))",
    };
    const session = { patchesOnly: true, prepare: async () => void (prepared += 1) };
    let prepared = 0;
    const { statuses, states, trials, notices } = await run(files, { session });
    expect([statuses, states]).toEqual([
      { 2: 'Killed', '+1': 'Survived', 3: 'Survived' },
      { one: 'passing', red: 'failing' },
    ]);
    expect(trials.map(({ warm, instrumented }) => warm || instrumented)).toEqual([false, false, false, false, false]);
    expect([notices, prepared]).toEqual([[], 5]);
  });

  test('a survivor, where a test reads the text of its file', async () => {
    const files = {
      ...simple('return «1 → +1 → 1.0»'),
      'src/b.js': 'exports.g = () => «1 → 3»;',
      'b.test.js':
        "test('reads', () => { machine.read('a.test.js'); same(machine.read('src/a.js').includes('{ return +1'), false) })",
    };
    const { statuses, notices, trials } = await run(files);
    expect(statuses).toEqual({ '+1': 'Killed', '1.0': 'Survived', 3: 'NoCoverage' });
    expect(trials.filter(({ instrumented }) => !instrumented).map(({ unit }) => unit)).toEqual([
      'b.test.js',
      'b.test.js',
    ]);
    expect(notices).toEqual([
      { message: 'Slower, since these tests look at the text of the sources and need real patches: b.test.js' },
    ]);
  });

  test('also where that test needs a new process', async () => {
    const tests = { reads: "same(machine.warm, false); same(machine.read('src/a.js').includes('{ return +1'), false)" };
    expect((await run(simple('return «1 → +1 → 1.0»', tests))).inOrder).toEqual(['Killed', 'NoCoverage']);
  });

  test('a test that fails only on instrumented code is sound, and judges patches of the files that it loads', async () => {
    const tests = { plain: "same(machine.instrumented, false); same(require('./src/c.js').h(), 1)", other: 'f()' };
    const files = { ...simple('«1 → 4»', tests), 'src/b.js': '«1 → 3»', 'src/c.js': 'exports.h = () => «1 → 2 → +1»' };
    const { statuses, states, trials } = await run(files);
    expect(statuses).toEqual({ 2: 'Killed', '+1': 'Survived', 3: 'NoCoverage', 4: 'Survived' });
    expect(states).toEqual({ plain: 'passing', other: 'passing' });
    expect(trials.filter(({ instrumented, warm }) => !instrumented && warm)).toEqual([]);
  });

  test('and of any file, if it starts a process', async () => {
    const tests = { plain: "machine.uses('process'); same(machine.instrumented, false)" };
    expect((await run({ ...simple('', tests), 'src/b.js': '«1 → 3»' })).inOrder).toEqual(['Survived']);
  });

  test.each([
    ['does not load', {}, 'same(machine.instrumented, false);'],
    ['never ends', { hangs: "if (machine.instrumented) machine.end('stuck')" }, ''],
  ])('a file that %s on instrumented code judges patches alone', async (_, more, preamble) => {
    const { statuses, states, brokenFiles } = await run(
      simple('return «1 → 2 → +1»', { ...more, one: 'same(f(), 1)' }, preamble),
    );
    expect([statuses, states.one, brokenFiles]).toEqual([{ 2: 'Killed', '+1': 'Survived' }, 'passing', []]);
  });

  test('a source that the configuration imports: a mutant that breaks it is killed', async () => {
    const onOpen = (lane) => {
      if (sourceIn(lane).includes('{ 2')) throw new Error('The configuration does not load.');
    };
    const { mutants } = await run(simple('«1 → 2 → 3»', { one: 'f()' }), {
      session: { configFiles: ['src/a.js'] },
      onOpen,
    });
    expect(mutants).toMatchObject([
      { status: 'Killed', reason: 'The configuration does not load.' },
      { status: 'Survived' },
    ]);
  });

  test('a source that the global set-up runs, and no other', async () => {
    const files = {
      ...simple('', { one: '' }),
      'src/b.js': wrongNumbers(12),
      'src/c.js': '«0 → 20»',
      'src/d.js': '«0 → 30»',
    };
    const session = (lane) => ({
      prepare: async () => fs.appendFileSync(path.join(lane.folder, REACH_FILE), '12 0\n'),
    });
    const { trials } = await run(files, { session });
    expect(trials.map(kindOf)).toEqual(['warm', 'patch']);
  });

  test('a configuration that fails with no mutant on stops the run', async () => {
    const onOpen = (_, instrumented) => {
      if (!instrumented) throw new Error('No such plugin.');
    };
    await expect(run(simple('«1 → 2»'), { ...PLAIN, onOpen })).rejects.toMatchObject({
      constructor: Error,
      message: 'No such plugin.',
    });
  });

  test('a configuration that fails because the run was aborted kills no patch', async () => {
    const abort = new AbortController();
    const onOpen = (_, instrumented) => {
      if (instrumented) return;
      abort.abort('enough');
      throw 'cut off';
    };
    const files = simple('return «1 → 2»');
    const { job } = jobOf(files, { onOpen });
    let judging;
    const work = async (lab) => {
      const { mutants, suites, posts } = await prepare(lab, job);
      await (judging = posts[0].bench.judge({ ...mutants[0], original: files['src/a.js'] }, suites));
    };
    await expect(Lab.use(job.project, abort.signal, work)).rejects.toBe('enough');
    await expect(judging).rejects.toBe('cut off');
  });

  test('a copy that a patch has damaged is repaired for the next', async () => {
    const mark = "«1 → (machine.fs.rmSync(machine.place('data')), 1) → +1»";
    const files = { ...simple(`return ${mark}`, { one: "same(machine.read('data'), 'x'); f()" }), data: 'x' };
    expect((await run(files, PLAIN)).inOrder).toEqual(['Survived', 'Survived']);
  });
});

describe('a kill by a patch, where chance has a part', () => {
  const chancy = (body) => ({ one: `machine.uses('chance'); ${body}` });

  test('must come twice, and every fourth has a control', async () => {
    const { inOrder, trials } = await run(simple(`return ${wrongNumbers(5)}`, chancy('same(f(), 1)')), PLAIN);
    expect([new Set(inOrder), failures(trials)]).toEqual([new Set(['Killed']), '.' + 'xx.' + 'xx'.repeat(3) + 'xx.']);
  });

  test('needs neither if the compiler rejects the patch, but does if the run never ends', async () => {
    const rejected = await run(simple("return «1 → machine.end('unbuildable')»", chancy('f()')), PLAIN);
    const endless = await run(simple("return «1 → machine.end('stuck')»"), PLAIN);
    expect([rejected, endless].map(({ inOrder, trials }) => `${inOrder} ${failures(trials)}`)).toEqual([
      'CompileError .x',
      'Timeout .xx.',
    ]);
  });

  test('leaves the mutant to the other files if it does not repeat', async () => {
    const files = simple('return «1 → 2 → 3»', chancy('same(f() > 1 && machine.count(f()) === 1, false)'));
    const { mutants, tests, trials } = await run(
      { ...files, 'b.test.js': testFile({ other: 'same(f() < 3, true)' }) },
      PLAIN,
    );
    expect(mutants).toMatchObject([{ status: 'Survived' }, { status: 'Killed', killedBy: tests[1].id }]);
    expect(failures(trials)).toBe('..' + 'x...' + 'x..x');
  });

  test('is taken back if the test then fails with no mutant on', async () => {
    const tests = { ...chancy("same(machine.count('runs'), 1)"), steady: 'same(f(), 1)' };
    const { mutants, tests: known } = await run(simple('return «1 → 2 → +1»', tests), PLAIN);
    expect(known).toMatchObject([{ state: 'flaky', message: '4 is not 1' }, { state: 'passing' }]);
    expect(mutants).toMatchObject([{ status: 'Killed', killedBy: known[1].id }, { status: 'Survived' }]);
  });

  test('and so is the whole file if it then dies', async () => {
    const tests = chancy("if (machine.count('runs') > 1) machine.end('died')");
    const { brokenFiles, inOrder } = await run(simple('«1 → 2»', tests), PLAIN);
    expect([brokenFiles.length, inOrder]).toEqual([1, ['RuntimeError']]);
  });
});

describe('a set-up that a patch keeps from ending', () => {
  afterEach(() => void vi.useRealTimers());

  /** The set-up takes 1 s as written, and then each of these times under the patch. */
  function slowAt(...times) {
    vi.useFakeTimers({ now: 0, toFake: ['setTimeout', 'clearTimeout', 'performance'] });
    vi.advanceTimersByTime(500);
    const prepare = (lane) => async () =>
      void vi.advanceTimersByTime(sourceIn(lane).includes('{ 2') ? times.shift() : 1000);
    return { session: (lane) => ({ prepare: prepare(lane) }), traits: { 2: NO_SWITCH } };
  }

  test.each([
    [[34_999, 34_999], { status: 'Survived' }],
    [[35_000, 0], { status: 'Survived' }],
    [[35_000, 35_000], { status: 'Timeout', reason: 'The build or the set-up of the tests never ended.' }],
  ])('gets 30 s and five times its usual time, twice (%j)', async (times, verdict) => {
    expect((await run(simple('«1 → 2»', { one: '' }), slowAt(...times))).mutants).toMatchObject([verdict]);
    expect(vi.getTimerCount()).toBe(0);
  });

  test('also in a replay', async () => {
    const files = simple('1', { one: '' });
    const start = files['src/a.js'].indexOf('1');
    const patch = { file: 'src/a.js', start, end: start + 1, replacement: '2' };
    expect((await replay({ project: jobOf(files, slowAt(35_000, 35_000)).job.project, patch })).verdict.status).toBe(
      'Timeout',
    );
  });
});

describe('replaying one change', () => {
  const FILES = { ...simple('return 1', { loose: 'f()' }), 'b.test.js': testFile({ exact: 'same(f(), 1)' }) };
  async function replayed(files, testFiles, isLikelySurvivor, concurrency) {
    const { job, runner } = jobOf(files);
    const start = files['src/a.js'].indexOf('1');
    const patch = { file: 'src/a.js', start, end: start + 1, replacement: '2' };
    return { ...(await replay({ project: job.project, patch, testFiles, isLikelySurvivor, concurrency })), ...runner };
  }

  test('runs every file in a new process, on sources that are not instrumented', async () => {
    const { verdict, tests, trials, sessions } = await replayed(FILES);
    expect(verdict).toMatchObject({ status: 'Killed', killedBy: tests[1].id });
    expect(trials.map(({ warm, unit }) => `${unit[0]} ${warm}`)).toEqual(['a false', 'b false', 'a false', 'b false']);
    expect(sessions).toMatchObject([0, 1, 2].map(() => ({ instrumented: false, beside: 0 })));
  });

  test.each([
    [['a.test.js'], 'Survived'],
    [['gone.test.js'], 'Killed'],
  ])('or only those of %j that still exist', async (testFiles, status) => {
    expect((await replayed(FILES, testFiles)).verdict.status).toBe(status);
  });

  test('runs a likely survivor once, and takes a baseline only from the first file that fails', async () => {
    const loose = await replayed(simple('return 1', { loose: 'f()' }), undefined, true);
    expect([loose.verdict.status, failures(loose.trials)]).toEqual(['Survived', '.']);
    const caught = await replayed(FILES, undefined, true);
    expect([caught.verdict.status, failures(caught.trials)]).toEqual(['Killed', '.x.x']);
    const red = await replayed(simple('return 1', { red: 'same(f(), 0)' }), undefined, true);
    expect(red.verdict.status).toBe('RuntimeError');
  });

  test('spreads the many files of a likely survivor over copies, and still finds one that catches it', async () => {
    const loose = (amount) => ({
      ...Object.fromEntries(Array.from({ length: amount - 1 }, (_, n) => [`${n}.test.js`, testFile({ loose: 'f()' })])),
      ...simple('return 1', { loose: 'f()' }),
    });
    const spread = async (files, concurrency) => {
      const { verdict, trials } = await replayed(files, undefined, true, concurrency);
      return [verdict.status, trials.length, new Set(trials.map(({ root }) => root)).size];
    };
    expect(await spread(loose(8), 4)).toEqual(['Survived', 8, 1]);
    expect(await spread(loose(17), 2)).toEqual(['Survived', 17, 2]);
    expect(await spread(loose(17), 4)).toEqual(['Survived', 17, 3]);
    expect((await spread({ ...loose(17), ...FILES }, 2))[0]).toBe('Killed');
  });

  const PATCH = { file: 'src/a.js', start: 0, end: 0, replacement: '2;' };

  test.each([
    ['with no build', {}, 2],
    ['with a build', { project: { build: 'exit 0' } }, 1],
    ['with a compiler', { session: { compile: async () => [] } }, 1],
  ])('shares many files among the workers only where a copy costs no build: %s', async (_, options, copies) => {
    const many = Array.from({ length: 16 }, (__, at) => [`${at}.test.js`, testFile({ loose: 'f()' })]);
    const { job, runner } = jobOf({ ...simple('return 1'), ...Object.fromEntries(many) }, options);
    await replay({ project: job.project, patch: PATCH, isLikelySurvivor: true, concurrency: 2 });
    expect(new Set(runner.trials.map(({ root }) => root)).size).toBe(copies);
  });

  test('finds that a likely survivor breaks the configuration', async () => {
    const onOpen = (lane) => sourceIn(lane).startsWith('2;') && JSON.parse('');
    const { job } = jobOf(simple('return 1'), { onOpen });
    expect((await replay({ project: job.project, patch: PATCH, isLikelySurvivor: true })).verdict.status).toBe(
      'Killed',
    );
  });

  test('gives no verdict if every test is red', async () => {
    const red = simple('return 1', { red: 'same(f(), 0)' });
    expect(await replayed(red)).toMatchObject({
      verdict: { status: 'RuntimeError', reason: 'The tests fail with no mutant on.' },
      tests: [{ state: 'failing' }],
    });
    expect((await replayed({ ...red, 'b.test.js': testFile({ loose: 'f()' }) })).verdict).toEqual({
      status: 'Survived',
    });
  });
});

describe('a panel of tests', () => {
  /** `work` gets the first mutant, and a panel of the tests whose titles start with "own". */
  function withPanel(files, work, options) {
    const { job, runner } = jobOf(files, options);
    return Lab.use(job.project, undefined, async (lab) => {
      const prepared = await prepare(lab, job);
      const panel = prepared.suites.map((suite) => ({
        suite,
        tests: [...suite.tests.values()].filter(({ test }) => test.titles[0].startsWith('own')),
      }));
      const [mutant] = prepared.mutants;
      runner.trials.length = 0;
      return work({
        mutant,
        change: { ...mutant, original: files['src/a.js'] },
        panel,
        post: prepared.posts[0],
        prepared,
        ...runner,
      });
    });
  }
  const told = (hearing) =>
    hearing &&
    [hearing.end, ...hearing.objections.map(({ test, kind }) => `${test?.test.titles ?? 'nobody'} ${kind}`)].join(', ');
  const both = (files) =>
    withPanel(files, async ({ mutant, change, panel, post }) => [
      told(await hearSwitched(mutant, panel, post)),
      told(await hearPatched(change, panel, post)),
    ]);
  const OWN = { 'own 1': 'same(f(), 1)' };

  test.each([
    ['2', 'finished, own 1 assertion, own 2 assertion', true],
    ['+1', 'finished', true],
    ['x.y', 'finished, own 1 crash, own 2 crash', true],
    ["machine.end('runaway')", 'runaway, nobody crash', true],
    ["machine.end('stuck')", 'stuck, nobody crash', false],
  ])('hears of `%s` from its own tests alone', async (wrong, hearing, bySwitchToo) => {
    const tests = { other: 'same(f(), 1)', ...OWN, 'own 2': 'same(f(), 1)' };
    expect(await both(simple(`return «1 → ${wrong}»`, tests))).toEqual([bySwitchToo ? hearing : undefined, hearing]);
  });

  test('and of a failure on import', async () => {
    expect(await both(simple('return «1 → 2»', OWN, 'same(f(), 1);'))).toEqual([
      'finished, nobody assertion',
      'finished, nobody assertion',
    ]);
  });

  test.each([
    ["machine.end('unbuildable')", 'The run is unbuildable.'],
    ["machine.end('runaway')", 'A loop or recursion showed no sign of ending.'],
  ])('says why `%s` cut it off', (wrong, message) =>
    withPanel(simple(`return «1 → ${wrong}»`, OWN), async ({ change, panel, post }) => {
      expect((await hearPatched(change, panel, post)).objections).toEqual([{ kind: 'crash', message }]);
    }),
  );

  test('a run in which no test ran is no pass', () => {
    const files = { ...simple('return «1 → 0»'), 'a.test.js': "if (require('./src/a.js').f()) test('own', () => {})" };
    return withPanel(files, async ({ change, panel, post }) => {
      expect(await hearPatched(change, panel, post)).toMatchObject({
        end: 'died',
        objections: [{ message: 'No test ran.' }],
      });
    });
  });

  test('nor is a configuration that the change breaks', () => {
    const onOpen = (_, instrumented) => {
      if (!instrumented) throw new Error('It does not load.');
    };
    const work = async ({ change, panel, post }) => {
      expect(await hearPatched(change, panel, post)).toMatchObject({
        end: 'died',
        objections: [{ message: 'It does not load.' }],
      });
    };
    return withPanel(simple('return «1 → 2»', OWN), work, { onOpen });
  });

  test('a fault of redcheck itself is not passed off as a hearing', async () => {
    const bench = { with: () => Promise.reject(new Error('There is no room.')) };
    await expect(hearPatched({}, [], { bench })).rejects.toThrow('There is no room.');
  });

  test.each([
    ['is not reached in a warm worker', simple('return machine.worker.kept ??= «1 → 2»', OWN)],
    ['leaves the tests red afterwards', simple('return machine.worker.kept ?? «1 → (machine.worker.kept = 2)»', OWN)],
  ])('a switch that %s leaves the decision to a patch', async (_, files) => {
    expect(await both(files)).toEqual([undefined, 'finished, own 1 assertion']);
  });

  test('one file of several is enough to make a switch doubtful, or a failure need repeating', async () => {
    const other = { 'b.test.js': testFile({ own: '' }) };
    const tests = { 'own idle': '', ...OWN };
    expect((await both({ ...other, ...simple('return machine.worker.kept ??= «1 → 2»', tests) }))[0]).toBeUndefined();
    const chancy = simple("return «1 → machine.count('on') % 2 + 1»", { own: "machine.uses('chance'); same(f(), 1)" });
    expect(await both({ ...other, ...chancy })).toEqual([undefined, 'unsteady, nobody crash']);
  });

  test('a switch that its tests never reached goes unnoticed', async () => {
    expect(await both(simple('«1 → 2»', { other: 'f()', own: '' }))).toEqual(['finished', 'finished']);
  });

  test.each([
    ['2', ['finished, own assertion', 'finished, own assertion']],
    ["machine.count('on') % 2 + 1", [undefined, 'unsteady, nobody crash']],
    ["machine.count('on') % 2 ? 2 : x.y", [undefined, 'unsteady, nobody crash']],
  ])('with chance in play, the failure under `%s` must come twice', async (wrong, hearings) => {
    expect(await both(simple(`return «1 → ${wrong}»`, { own: "machine.uses('chance'); same(f(), 1)" }))).toEqual(
      hearings,
    );
  });

  test.each([
    ['2', '', 'x.x'],
    ['+1', "machine.uses('chance');", '..'],
    ["machine.end('stuck')", "machine.uses('chance');", 'xx'],
  ])('and nothing else need (`%s`)', (wrong, effect, runs) =>
    withPanel(
      simple(`return «1 → ${wrong}»`, { own: `${effect} same(f(), 1)` }),
      async ({ mutant, change, panel, post, trials }) => {
        await hearSwitched(mutant, panel, post);
        await hearPatched(change, panel, post);
        expect(failures(trials)).toBe(runs);
      },
    ),
  );

  test('tests that need the ones before them are run with their whole file, whose other failures do not count', () => {
    const tests = { sets: 'ready = true; same(f(), 1)', own: 'same(ready, true)' };
    return withPanel(simple('return «1 → 2»', tests, 'let ready;'), async ({ change, panel, post, trials }) => {
      expect((await hearAsWritten([panel], post)).map(told)).toEqual(['finished']);
      expect(told(await hearPatched(change, panel, post))).toBe('finished');
      expect(trials.map(kindOf)).toEqual(['patch 1', 'patch', 'patch']);
    });
  });

  test('a switch stands in only for the very same change, and only where every test can feel it', () =>
    withPanel(
      { ...simple('return «1 → 2»', OWN), 'b.test.js': testFile(OWN) },
      ({ mutant, change, panel, prepared }) => {
        const seated = (fields) => [panel[0], { suite: { ...panel[1].suite, ...fields } }];
        expect(switchFor(change, panel, prepared)).toBe(mutant);
        const others = [{ file: 'b.js' }, { start: 0 }, { end: 0 }, { replacement: '3' }];
        const numb = [{ depth: 'none' }, { needsPatchesOf: 'all' }, { sensitive: new Set(['0']) }];
        expect(
          [
            ...others.map((other) => switchFor({ ...change, ...other }, panel, prepared)),
            ...numb.map((fields) => switchFor(change, seated(fields), prepared)),
            switchFor(change, panel, { ...prepared, outOfReach: new Set(['src/a.js']) }),
            switchFor(change, panel, { ...prepared, mutants: [{ ...mutant, ...NO_SWITCH }] }),
          ].filter(Boolean),
        ).toEqual([]);
      },
    ));
});
