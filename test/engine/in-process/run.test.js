import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Lab } from '../../../src/engine/lab.ts';
import { mutationRun } from '../../../src/engine/run.ts';
import { Scratch } from '../../../src/host/scratch.ts';
import { ValueKind } from '../../../src/model/mutant.ts';
import { littleProject } from '../../app/little-project.js';
import { littleLanguage } from './language.js';
import { jobOf, kindOf, run, simple, testFile } from './project.js';
import { aWhile, littleRunner } from './runner.js';

const SUM = {
  'src/a.js': 'exports.f = (a, b) => «a + b → a - b → a * b»;\nexports.g = () => «1 → 2»;',
  'a.test.js': `${testFile({ adds: 'same(f(2, 2), 4)' })}\ntest.skip('later');`,
};

describe('verdicts', () => {
  test('a mutant is killed, survives or is unreached, as the tests have it', async () => {
    const { mutants, tests, sources, notices, brokenFiles, reused } = await run(SUM);
    const id = tests[0].id;
    expect(mutants).toMatchObject([
      { status: 'Killed', killedBy: id, killedHow: 'assertion', reason: '0 is not 4', reachedBy: [id] },
      { status: 'Survived', reachedBy: [id], loadTime: false },
      { status: 'NoCoverage', reachedBy: [], loadTime: false },
    ]);
    expect(mutants[0].reachedBy).toBe(mutants[1].reachedBy);
    expect(tests).toMatchObject([
      { file: 'a.test.js', titles: ['adds'], line: 2, state: 'passing' },
      { titles: ['later'], state: 'skipped' },
    ]);
    expect(sources).toEqual([{ file: 'src/a.js', text: SUM['src/a.js'], language: 'little' }]);
    expect([notices, brokenFiles, reused, mutants[1].cause]).toEqual([[], [], undefined, undefined]);
  });

  test.each([
    ['x.y.z', { status: 'Killed', killedHow: 'crash' }],
    ['machine.timeOut()', { status: 'Timeout', killedHow: 'timeout', reason: 'Test timed out in 5000ms' }],
    ["machine.end('runaway')", { status: 'Timeout', reason: 'A loop or recursion showed no sign of ending.' }],
    ["machine.end('stuck')", { status: 'Timeout', reason: 'The run waits for something that never comes.' }],
    ["machine.end('overtime')", { status: 'Timeout', reason: 'The run passed its time limit twice.' }],
    ["machine.end('memory')", { status: 'Timeout', reason: 'The run passed its memory limit twice.' }],
    ["machine.end('died')", { status: 'Timeout', reason: 'The run ended early.' }],
    ["machine.end('unbuildable')", { status: 'CompileError', reason: 'The run is unbuildable.' }],
  ])('a mutant that does %s gets its own verdict', async (wrong, verdict) => {
    expect((await run(simple(`return «1 → ${wrong}»`))).mutants).toMatchObject([verdict]);
  });

  test('a failure names files as the user knows them, not as they are in the copy', async () => {
    expect((await run(simple("return «1 → machine.place('a.txt')»"))).mutants[0].reason).toBe('a.txt is not 1');
  });

  test('a mutant that breaks an import is killed by no test in particular', async () => {
    const { mutants } = await run({ ...simple(''), 'src/a.js': '«1 → nothing → 2»; exports.f = () => 1;' });
    expect(mutants).toMatchObject([
      { status: 'Killed', killedBy: undefined, loadTime: true, reachedBy: [] },
      { status: 'Survived', loadTime: true },
    ]);
  });

  test('a survivor has passed every file that reaches it, and no other', async () => {
    const { statuses, trialsOf } = await run({
      ...simple('return x ? «1 → 2 → +1» : 0', { loose: 'f(1)' }),
      'b.test.js': testFile({ exact: 'same(f(1), 1)' }),
      'c.test.js': testFile({ elsewhere: 'same(f(0), 0)' }),
    });
    expect(statuses).toEqual({ 2: 'Killed', '+1': 'Survived' });
    expect(
      trialsOf('+1')
        .map(({ unit }) => unit)
        .sort(),
    ).toEqual(['a.test.js', 'b.test.js']);
  });

  test('a mutant that is set aside is never run, and an arid one is set aside only if nothing notices it', async () => {
    const traits = { 2: { setAside: 'noise' }, 3: { arid: 'log' }, '+1': { arid: 'log' }, 5: { arid: 'log' } };
    const { mutants, trialsOf } = await run(simple('return x ? «4 → 5» : «1 → 2 → 3 → +1»'), { traits });
    expect(mutants.map(({ status, reason }) => `${status} ${reason}`)).toEqual([
      'Ignored log',
      'Ignored noise',
      'Killed 3 is not 1',
      'Ignored log',
    ]);
    expect(trialsOf('2')).toEqual([]);
  });

  test('a wrong value is tried only where the baseline saw its kind and no other, missing values aside', async () => {
    const [number, string] = [{ needs: ValueKind.number }, { needs: ValueKind.string }];
    const { statuses } = await run(
      {
        'src/a.js': 'exports.f = (a, b) => [«a → 1 → "s"», «b → 2»]; exports.g = (c) => «c → 3»;',
        'a.test.js': testFile({ numbers: 'f(1, 1); f(null, 1)' }),
        'b.test.js': testFile({ mixed: 'f(1, "text")' }),
        'c.test.js': testFile({ numbers: 'f(1, 1)' }),
      },
      { traits: { 1: number, '"s"': string, 2: number, 3: number } },
    );
    expect(statuses).toEqual({ 1: 'Survived' });
  });

  test('files number their switches apart, and one that cannot be read is named while the run goes on', async () => {
    const { statuses, skipped, sources, language } = await run({
      'src/a.js': 'exports.f = () => «1 → 2»;',
      'src/bad.js': '//skip',
      'src/plain.js': '',
      'src/b.JS': 'exports.g = () => «1 → 3»;',
      'src/c.txt': '«1 → 4»',
      'a.test.js': testFile({ one: "same(f(), 1); require('./src/b.JS').g()" }),
    });
    expect(statuses).toEqual({ 2: 'Killed', 3: 'Survived', 4: 'NoCoverage' });
    expect(skipped).toEqual([{ file: 'src/bad.js', reason: 'It cannot be read.' }]);
    expect(sources.map((source) => `${source.file} ${source.language}`)).toEqual([
      'src/a.js little',
      'src/b.JS little',
      'src/c.txt text',
    ]);
    expect(language.asked[0]).toMatchObject({ firstNumber: 0, typeChecked: false, warningsAreErrors: false });
  });
});

describe('tests that are red with no mutant on', () => {
  test('a red test kills nothing, and what only it reaches is not judged', async () => {
    const { mutants, tests } = await run(
      simple('return x ? «5 → 6» : «1 → +1 → 2»', { red: 'f(); same(f(1), 0)', green: 'same(f(), 1)' }),
    );
    expect(tests).toMatchObject([{ state: 'failing', message: '5 is not 0' }, { state: 'passing' }]);
    expect(mutants).toMatchObject([
      { status: 'RuntimeError', reason: 'Only tests that fail or flake with no mutant on could judge it.' },
      { status: 'Survived' },
      { status: 'Killed', killedBy: tests[1].id },
    ]);
  });

  test('a file whose every test is red shows nothing, even of what it loads', async () => {
    const { statuses, trialsOf } = await run({ ...simple(''), 'src/a.js': '«1 → 2»; exports.f = () => 0;' });
    expect([statuses, trialsOf('2')]).toEqual([{ 2: 'RuntimeError' }, []]);
  });

  test.each([
    ['throw new Error("no database")', 'Error: no database'],
    ["test('waits', () => machine.end('stuck'))", 'The run waits for something that never comes.'],
  ])('a file that does `%s` is set aside, and the others judge', async (text, message) => {
    const { statuses, brokenFiles, notices } = await run({ ...simple('return «1 → 2 → +1»'), 'b.test.js': text });
    expect(brokenFiles).toEqual([{ file: 'b.test.js', message }]);
    expect([statuses, notices]).toEqual([{ 2: 'Killed', '+1': 'Survived' }, []]);
  });
});

describe('code that a broken test file might run is not called unreached', () => {
  const FILES = { ...simple('return «1 → +1»'), 'src/b.js': '«1 → 2 → 3»', 'src/c.js': '«1 → 4»', 'b.test.js': 'nope' };
  const traits = { 3: { arid: 'log' } };
  const sources = new Set(['src/b.js']);
  const unit = (id, more) => ({ id, files: [id], group: '', ...more });

  test.each([
    ['any source', {}, 'RuntimeError'],
    [
      'those that its text may import',
      { job: { mayRun: (testFiles) => (file) => `${testFiles}` === 'b.test.js' && file === 'src/b.js' } },
      'NoCoverage',
    ],
    [
      'those that it is built from',
      { session: { units: [unit('a.test.js'), unit('b.test.js', { sources })] } },
      'NoCoverage',
    ],
    [
      'those of its own runner',
      {
        project: { runners: [littleRunner([['a.test.js']]), littleRunner([['b.test.js']], { session: { sources } })] },
      },
      'NoCoverage',
    ],
  ])('which is %s', async (_, options, last) => {
    const { inOrder, mutant } = await run(FILES, { traits, ...options });
    expect(inOrder).toEqual(['Survived', 'RuntimeError', 'Ignored', last]);
    expect(mutant('2').reason).toBe('No passing test runs it, but b.test.js might, and fails with no mutant on.');
  });
});

describe('what the user is told', () => {
  const NEVER_LOADED = {
    message: 'The tests never loaded the mutated sources.',
    remedy: expect.stringContaining('--build'),
  };

  test.each([
    ['none of the tests loads a source', "test('t', () => {})", [NEVER_LOADED]],
    ['a test starts a process and reaches nothing', "test('t', () => machine.uses('process'))", [NEVER_LOADED]],
    ['a test loads a source and calls nothing', testFile({ t: '' }), []],
    ['a test reaches a source through a process', testFile({ t: "f(); machine.uses('process')" }), []],
  ])('whether the sources were loaded, when %s', async (_, text, notices) => {
    const others = { 'src/b.js': '«1 → 3»', 'b.test.js': "test('u', () => {})" };
    expect((await run({ ...simple('return «1 → 2»'), 'a.test.js': text, ...others })).notices).toEqual(notices);
  });

  test.each([
    [3, 'a.test.js, b.test.js, c.test.js'],
    [5, 'a.test.js, b.test.js, c.test.js and 2 more'],
  ])('%i files that need a new process are named up to the third', async (count, names) => {
    const text = testFile({ cold: 'same(machine.warm, false)' });
    const files = Object.fromEntries([...'abcde'].slice(0, count).map((name) => [`${name}.test.js`, text]));
    expect((await run({ ...simple('«1 → 2»'), ...files })).notices).toEqual([
      { message: `Slower, since these tests need a new process for each mutant: ${names}` },
    ]);
  });

  test.each([
    [
      "machine.uses('process')",
      ['a', 'b'],
      [/^Installed packages changed during the run, .*: node_modules.a, node_modules.b Unless .*Install them again\.$/],
    ],
    ["machine.uses('process')", [], []],
    ['', ['a'], []],
  ])('packages that changed are named if a test does `%s` (%j)', async (body, names, expected) => {
    const files = simple('«1 → 2»', { one: body });
    const root = littleProject(files);
    const changed = vi
      .spyOn(Scratch.prototype, 'changedPackages')
      .mockReturnValue(names.map((name) => path.join(root, 'node_modules', name)));
    onTestFinished(() => changed.mockRestore());
    const { notices } = await run(files, { root });
    const told = notices
      .map(({ message, remedy }) => `${message} ${remedy}`)
      .filter((words) => !words.includes('never loaded'));
    expect(told).toEqual(expected.map((words) => expect.stringMatching(words)));
  });

  test("the runner's own notices are passed on", async () => {
    const notices = [{ message: 'Browser mode is off.' }];
    expect((await run(SUM, { session: { notices } })).notices).toEqual(notices);
  });

  test('progress counts the files, and then each mutant that needs a trial once', async () => {
    const steps = [];
    const files = simple('return x ? «7 → 8» : «1 → +1 → 2 → 3 → 1.0»');
    const traits = { 3: { switch: undefined }, '1.0': { switch: undefined } };
    await run(files, { traits, job: { onProgress: (step) => steps.push(Object.values(step).join(' ')) } });
    expect(steps).toEqual([
      'preparing',
      'baseline 0 1',
      'baseline 1 1',
      'mutants 1 4 1',
      'mutants 2 4 1',
      'mutants 3 4 1',
      'mutants 4 4 2',
    ]);
  });

  test('progress leaves the baseline before the first real patch is built', async () => {
    const steps = [];
    const job = { onProgress: (step) => steps.push(Object.values(step).join(' ')) };
    await run(simple('return «1 → 3»'), { traits: { 3: { switch: undefined } }, job });
    expect(steps.slice(-2)).toEqual(['mutants 0 1 0', 'mutants 1 1 0']);
  });

  test('a mutant that still needs a real patch is not counted as a survivor meanwhile', async () => {
    const steps = [];
    const files = simple('return «1 → +1 → 2»', {
      reads: "same(f(), 1); same(/\\{ return \\+1/.test(machine.read('src/a.js')), false)",
    });
    await run(files, { job: { onProgress: ({ done, survived }) => steps.push([done, survived]) } });
    expect(steps.slice(3)).toEqual([
      [1, 0],
      [2, 0],
    ]);
  });

  test('the time of a run is its own', async () => {
    const began = performance.now();
    const { milliseconds } = await run(SUM);
    expect(milliseconds).toBeGreaterThan(0);
    expect(milliseconds).toBeLessThanOrEqual(performance.now() - began);
  });

  test('a project with no test file cannot be judged', async () => {
    const runners = ['Mocha', 'Jest', 'Mocha'].map((name) => littleRunner([], { name }));
    await expect(run(SUM, { project: { runners } })).rejects.toMatchObject({
      kind: 'unjudged',
      message: 'No tests: Mocha and Jest finds no test file here.',
      remedy: expect.stringContaining('Write a test'),
    });
  });

  test('with the reasons and the last remedy that its runner gives', async () => {
    const notices = [{ message: 'A.', remedy: 'Do a.' }, { message: 'B.', remedy: 'Do b.' }, { message: 'C.' }];
    await expect(run(SUM, { units: [], session: { notices } })).rejects.toMatchObject({
      message: 'No tests: little finds no test file here.\nA.\nB.\nC.',
      remedy: 'Do b.',
    });
  });

  test('with nothing to mutate no test is run, unless the job wants to choose', async () => {
    expect(await run(simple('return 1'))).toMatchObject({ mutants: [], tests: [], trials: [], notices: [] });
    const chosen = await run(simple('return 1'), { job: { choose: async (all) => all } });
    expect([chosen.states, chosen.notices]).toEqual([{ one: 'passing' }, []]);
  });
});

describe('the job', () => {
  test('paths are those of the project, also where it is one package of a repository', async () => {
    const asked = [];
    const files = Object.fromEntries(Object.entries(SUM).map(([file, text]) => [`packages/p/${file}`, text]));
    const { job } = jobOf(
      { ...files, 'packages/p/bad.test.js': 'nothing', 'packages/p/other.test.js': 'nothing' },
      { within: 'packages/p', session: { supportFiles: ['setup.js'], configFiles: ['packages/p/config.js'] } },
    );
    const { tests, brokenFiles, mutants } = await mutationRun({
      ...job,
      targets: (testFiles) => (asked.push([...testFiles]), job.targets()),
      surveys: (unit, support) => (asked.push([unit, support]), unit[0] !== 'other.test.js'),
    });
    expect(asked.slice(0, 2)).toEqual([
      ['a.test.js', 'bad.test.js', 'other.test.js', '../../setup.js'],
      [['a.test.js'], ['../../setup.js', 'config.js']],
    ]);
    expect([tests[0].file, brokenFiles.map(({ file }) => file), mutants[0].status]).toEqual([
      'a.test.js',
      ['bad.test.js'],
      'Killed',
    ]);
  });

  test('a language is given what the job wants of it', async () => {
    const runners = [littleRunner([['a.test.js']]), littleRunner([], { session: { warningsAreErrors: true } })];
    const { job, language } = jobOf(SUM, { project: { runners } });
    const asked = { wanted: () => true, probing: { fakes: new Set() } };
    await mutationRun({ ...job, targets: () => job.targets().map((target) => ({ ...target, ...asked })) });
    expect(language.asked).toEqual([{ ...asked, firstNumber: 0, typeChecked: false, warningsAreErrors: true }]);
  });

  test('with no file surveyed every mutant is unreached', async () => {
    expect((await run(simple('«1 → 2»'), { job: { surveys: () => false } })).inOrder).toEqual(['NoCoverage']);
  });

  test('the files that it left out can be surveyed later', async () => {
    const later = [];
    const job = {
      surveys: ([file]) => file === 'a.test.js',
      choose: async (_, { surveyRest }) => (later.push(await surveyRest()), []),
    };
    await run({ ...SUM, 'b.test.js': testFile({ b: '' }) }, { job });
    expect(later).toMatchObject([[{ unit: { id: 'b.test.js' }, tests: { size: 1 } }]]);
  });

  test('a global set-up has finished before the lanes are laid, and before a patch is tried', async () => {
    const session = (lane) => ({
      prepare: () => aWhile().then(() => fs.writeFileSync(path.join(lane.root, 'seed'), '1')),
    });
    const files = simple('return «1 → +1 → 1.0»', {
      one: "same(machine.read('seed'), '1'); machine.uses('process'); f()",
      two: "same(machine.read('seed'), '1')",
    });
    const { inOrder, states, trials } = await run(files, { session, traits: { '1.0': { switch: undefined } } });
    expect([inOrder, states.one, trials.length]).toEqual([['Survived', 'Survived'], 'passing', 3]);
  });

  test('only the mutants that it chooses are judged', async () => {
    const { statuses } = await run(SUM, { job: { choose: async (all) => all.slice(1, 2) } });
    expect(statuses).toEqual({ 'a * b': 'Survived' });
  });

  test('two runners keep their tests and workers apart', async () => {
    const runners = [littleRunner([['a.test.js']]), littleRunner([['a.test.js']])];
    const { tests, mutant } = await run(SUM, { project: { runners } });
    expect(new Set(tests.map(({ id }) => id)).size).toBe(4);
    expect(mutant('a * b').reachedBy).toHaveLength(2);
    expect(runners.map(({ workers }) => workers.length)).toEqual([1, 1]);
  });

  test('a plain command beside a runner gets patches, and the runner its switches', async () => {
    const runners = [{ patchesOnly: true }, {}].map((session) => littleRunner([['a.test.js']], { session }));
    const { notices } = await run(simple('return «1 → 2 → +1»'), { project: { runners } });
    expect([notices, ...runners.map(({ trials }) => trials.map(kindOf))]).toEqual([
      [],
      ['patch', 'patch'],
      ['warm', 'warm', 'warm'],
    ]);
  });

  test.each([
    [2, 2],
    [8, 3],
  ])('a concurrency of %i makes %i lanes for three mutants at most', async (concurrency, lanes) => {
    let posts;
    const choose = async (all, prepared) => ((posts = prepared.posts.length), all);
    const { workers } = await run(simple('return «1 → 2 → 3 → 4»'), { job: { concurrency, choose } });
    expect([new Set(workers.map(({ lane }) => lane.root)).size, posts]).toEqual([lanes, lanes]);
  });
});

describe('a compiled language', () => {
  const FILES = { ...simple('return «1 → 2 → 3»'), 'src/b.js': '«1 → 4»' };
  const compiled = (traits) => ({ ...littleLanguage(traits), compiled: true });
  const sources = new Set(['src/a.js']);

  test.each([
    [{ sources }, ['2', '3']],
    [{}, []],
  ])('is mutated only where a session builds it (%j)', async (session, ids) => {
    const runners = [littleRunner([['a.test.js']], { session }), littleRunner([])];
    expect(Object.keys((await run(FILES, { language: compiled(), project: { runners } })).statuses)).toEqual(ids);
  });

  test.each([
    ['a plain command and a build', [true], 'exit 0', ['2', '3', '4']],
    ['a plain command and no build', [true], undefined, []],
    ['a plain command, a build and another runner', [true, false], 'exit 0', []],
    ["a build and another language's runner", [false], 'exit 0', []],
  ])('is mutated or not in a project with %s', async (_, plains, build, ids) => {
    const runners = plains.map((patchesOnly) => littleRunner([['a.test.js']], { session: { patchesOnly } }));
    const project = { build, runners };
    expect(Object.keys((await run(FILES, { language: compiled(), project })).statuses)).toEqual(ids);
  });

  test.each([
    ['those that may run a target', true, [[], ['src/c.js', 'src/b.js'], undefined], 'bc'],
    ['the first, if none may', true, [[], ['src/c.js'], []], 'a'],
    ['all, unless the job asks for that', undefined, [[], ['src/b.js'], undefined], 'abc'],
  ])('has unrelated units left out of the baseline, which runs %s', async (_, skipsUnrelated, builtFrom, surveyed) => {
    const names = ['a.test.js', 'b.test.js', 'c.test.js'];
    const units = names.map((id, at) => ({ id, files: [id], sources: builtFrom[at] && new Set(builtFrom[at]) }));
    const files = { ...FILES, ...Object.fromEntries(names.map((name) => [name, "test('t', () => {})"])) };
    const { tests } = await run(files, { session: { units }, job: { skipsUnrelated } });
    expect(tests.map(({ file }) => file[0]).join('')).toBe(surveyed);
  });

  test("has its traced tests built by its compiler, and a script's written after the project's build", async () => {
    const seen = [];
    const compile = (lane) => async () => (
      seen.push(...['a.test.js', 'b.js'].map((file) => fs.readFileSync(path.join(lane.root, file), 'utf8'))),
      []
    );
    const job = { tracedTests: () => ['a.test.js', 'b.js'].map((file) => ({ file, text: '// traced' })) };
    await run({ ...FILES, 'b.js': '// own' }, { session: (lane) => ({ compile: compile(lane) }), job });
    expect(seen).toEqual(['// traced', '// own']);
  });

  test('has only the units built that the job surveys', async () => {
    const built = [];
    const compile = async (units) => (built.push(Array.from(units, ({ id }) => id)), []);
    const job = { surveys: ([file]) => file === 'a.test.js' };
    await run({ ...FILES, 'b.test.js': '' }, { language: compiled(), session: { sources, compile }, job });
    expect(built).toEqual([['a.test.js']]);
  });

  test('withdraws what its compiler rejects until it builds, and runs no mutant that cannot', async () => {
    const language = compiled({ 3: { unbuildable: 'CS0029' } });
    const heard = [];
    function mutate(source, options) {
      const mutated = language.mutate(source, options);
      const amend = (complaints) =>
        heard.push(complaints.filter(({ file }) => file === source.file).length) < 3
          ? `${mutated.instrumented}//${heard.length}`
          : undefined;
      return { ...mutated, amend };
    }
    const built = [];
    const session = (lane) => ({
      sources: new Set(['src/a.js', 'src/b.js']),
      async compile() {
        built.push(fs.readFileSync(path.join(lane.root, 'src/a.js'), 'utf8').split('//')[1]);
        return [{ file: 'src/a.js' }, { file: 'a.test.js' }, { file: 'src/a.js' }];
      },
    });
    const job = { tracedTests: () => [{ file: 'a.test.js', text: FILES['a.test.js'] }] };
    const { mutant, trialsOf } = await run(FILES, { language: { ...language, mutate }, session, job });
    expect([built, heard]).toEqual([
      [undefined, '1', '2'],
      [2, 2, 2],
    ]);
    expect([mutant('3'), trialsOf('3')]).toMatchObject([{ status: 'CompileError', reason: 'CS0029' }, []]);
  });

  test.each([
    ['those that can run its file, the nearest first', ['a.test.js', 'src/c.test.js'], ['src/c.test.js', 'a.test.js']],
    ['the first, if none can', [], ['a.test.js']],
  ])('has a patch judged by %s', async (_, running, judging) => {
    const names = ['a.test.js', 'b.test.js', 'src/c.test.js'];
    const units = names.map((id) => ({
      id,
      files: [id, 'far/helper.js'],
      group: '',
      sources: running.includes(id) ? sources : new Set(),
    }));
    const files = { 'src/a.js': '«1 → 2»', ...Object.fromEntries(names.map((name) => [name, "test('t', () => {})"])) };
    const { trials } = await run(files, {
      language: compiled({ 2: { switch: undefined } }),
      session: { sources, units },
    });
    expect(trials.filter(({ instrumented }) => !instrumented).map(({ unit }) => unit)).toEqual(judging);
  });
});

describe('the type checker', () => {
  const sourceIn = (lane) => fs.readFileSync(path.join(lane.root, 'src/a.js'), 'utf8');
  const typeRules = async (lane) => [sourceIn(lane)];
  function checker() {
    const asked = [];
    async function typeCheck(lane, patches, rules) {
      asked.push({ patches, rules, text: sourceIn(lane) });
      return patches.map(({ replacement }) => (replacement === '2' ? 'TS2322' : undefined));
    }
    return { asked, typeCheck };
  }

  test.each([
    ['the runner checks types', { checksTypes: true, typeRules }, {}, [SUM['src/a.js']]],
    ['the user says so', {}, { checkTypes: true }, []],
  ])('is asked about unnoticed mutants alone, on clean sources, if %s', async (_, session, job, rules) => {
    const { asked, typeCheck } = checker();
    const { mutants } = await run(SUM, { session, job: { ...job, typeCheck } });
    expect(mutants).toMatchObject([
      { status: 'Killed' },
      { status: 'Survived' },
      { status: 'CompileError', reason: 'TS2322' },
    ]);
    const patches = mutants.slice(1).map(({ file, start, end, replacement }) => ({ file, start, end, replacement }));
    expect(asked).toEqual([{ patches, rules, text: SUM['src/a.js'] }]);
  });

  test('is not asked otherwise, nor when every mutant is killed', async () => {
    const { asked, typeCheck } = checker();
    await run(SUM, { job: { typeCheck } });
    await run(simple('return «1 → 2»'), { job: { typeCheck, checkTypes: true } });
    expect(asked).toEqual([]);
    expect((await run(SUM, { job: { checkTypes: true } })).statuses[2]).toBe('NoCoverage');
  });
});

describe('the scratch copies', () => {
  const nothing = () => JSON.parse('');

  test('a run leaves no worker, session or copy, and the sources as they were', async () => {
    const { workers, sessions, read } = await run(SUM, { traits: { 2: { switch: undefined } } });
    expect(workers.map(({ stopped, lane }) => [stopped, fs.existsSync(lane.root)])).toEqual([
      [true, false],
      [true, false],
    ]);
    expect(sessions).toMatchObject([
      { instrumented: true, closed: 1 },
      { instrumented: false, closed: 1, patched: 'src/a.js' },
    ]);
    expect(read('src/a.js')).toBe(SUM['src/a.js']);
  });

  test('an aborted run rejects with the reason, starts no further trial, and cleans up', async () => {
    const abort = new AbortController();
    const outside = { stop: () => abort.abort('enough') };
    const { job, runner } = jobOf(simple('return «1 → machine.outside.stop() → 3»'), {
      outside,
      job: { signal: abort.signal },
    });
    await expect(mutationRun(job)).rejects.toBe('enough');
    await new Promise(setImmediate);
    expect([runner.trials.length, runner.sessions[0].closed]).toEqual([2, 1]);
    await expect(mutationRun(job)).rejects.toBe('enough');
    expect(runner.sessions).toHaveLength(1);
  });

  test('an abort ends work that would never settle, and the lab then makes nothing more', async () => {
    const abort = new AbortController();
    const { job } = jobOf(SUM, { project: { build: 'exit 0' } });
    let lab;
    const ended = Lab.use(job.project, abort.signal, (opened) => new Promise(() => (lab = opened)));
    abort.abort('enough');
    await expect(ended).rejects.toBe('enough');
    const attempts = await Promise.allSettled([(async () => lab.freshCopy())(), lab.build({}), lab.open(0, {}, true)]);
    expect(attempts.map(({ reason }) => reason)).toEqual(['enough', 'enough', 'enough']);
  });

  test.each([
    ['a trial', simple('return «1 → 2»'), {}],
    [
      'a patched configuration',
      simple('«1 → 2»', { one: '' }),
      { traits: { 2: { switch: undefined } }, onOpen: (_, instrumented) => instrumented || nothing() },
    ],
    ['the run', SUM, { onOpen: nothing }],
  ])('%s that fails on a full disk gives no verdict', async (_, files, options) => {
    const full = vi.spyOn(Scratch.prototype, 'requireRoom').mockImplementation(() => {
      throw new Error('There is no room.');
    });
    onTestFinished(() => full.mockRestore());
    await expect(run(files, options)).rejects.toThrow('There is no room.');
    expect((await run(simple('return «1 → +1»'))).inOrder).toEqual(['Survived']);
  });

  test('what ended a run is examined for signs of a full disk', async () => {
    const asked = vi.spyOn(Scratch.prototype, 'requireRoom').mockImplementation(() => {});
    onTestFinished(() => asked.mockRestore());
    await expect(Lab.use(jobOf(SUM).job.project, undefined, () => Promise.reject('ENOSPC'))).rejects.toBe('ENOSPC');
    expect(asked.mock.calls).toEqual([['ENOSPC']]);
  });

  test.skipIf(process.platform === 'win32')(
    'a source keeps its mode, and is never written through a link',
    async () => {
      const outside = littleProject({ 'a.js': SUM['src/a.js'] });
      const linked = (link, target) => {
        const root = littleProject({
          'a.test.js': testFile({
            t: "same(f(2, 2), 4); machine.outside.mode = machine.fs.statSync(machine.place('src/a.js')).mode",
          }),
        });
        fs.mkdirSync(path.dirname(path.join(root, link)), { recursive: true });
        fs.symlinkSync(target, path.join(root, link));
        return root;
      };
      await expect(run(SUM, { root: linked('src', outside) })).rejects.toMatchObject({
        kind: 'usage',
        message: 'src/a.js is reached through a link that leaves the project.',
        remedy: expect.stringContaining('leave it out'),
      });
      const [file, seen] = [path.join(outside, 'a.js'), {}];
      fs.chmodSync(file, 0o700);
      expect((await run(SUM, { root: linked('src/a.js', file), outside: seen })).statuses['a - b']).toBe('Killed');
      expect([fs.readFileSync(file, 'utf8'), seen.mode & 0o777]).toEqual([SUM['src/a.js'], 0o700]);
    },
  );
});
