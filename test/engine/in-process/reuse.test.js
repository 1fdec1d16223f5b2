import fs from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { Memory } from '../../../src/engine/reuse-memory.ts';
import { changesBetween, digestOfSnapshot, takeSnapshot } from '../../../src/engine/reuse-snapshot.ts';
import { littleProject, writeFiles } from '../../app/little-project.js';
import { run, simple, testFile } from './project.js';

afterEach(() => void vi.restoreAllMocks());

function storeInMemory() {
  const records = new Map();
  return { records, read: (name) => records.get(name), write: (name, bytes) => void records.set(name, bytes) };
}

/** Writes files, and removes those that are `null`. */
function edit(root, changes) {
  for (const [file, text] of Object.entries(changes)) {
    if (text === null) fs.rmSync(path.join(root, file));
    else writeFiles(root, { [file]: text });
  }
}

/** Gives a function that edits the project and runs it again. `judged` are the test files that met a mutant. */
function runsOf(files, options) {
  const [root, store, outside] = [littleProject(files), storeInMemory(), {}];
  return async (changes = {}, more = {}) => {
    edit(root, changes);
    files = Object.fromEntries(Object.entries({ ...files, ...changes }).filter(([, text]) => text !== null));
    const memory = new Memory(store, root, 'tool');
    const result = await run(files, { root, outside, ...options, ...more, job: { memory, ...more.job } });
    const judged = result.trials.filter((trial) => trial.switch || !(trial.instrumented || trial.record));
    return { ...result, memory, store, judged: [...new Set(judged.map(({ unit }) => unit[0]))].sort().join('') };
  };
}

const TWO = {
  ...simple('return «1 → 2 → +1»', { one: "same(f(), 1); machine.read('data/a.txt'); machine.read('package.json')" }),
  'src/b.js': 'exports.g = () => «5 → 6 → +5»;',
  'b.test.js':
    "test('two', () => { same(require('./src/b.js').g(), 5); machine.lists('notes'); machine.read('data/b.md') })",
  'data/a.txt': 'a',
  'package.json': '{}',
  'unseen.txt': '',
  'setup.js': '',
  'notes/old.md': '',
};

describe('verdicts are reused', () => {
  test('whole, if nothing has changed', async () => {
    const again = runsOf(TWO);
    const first = await again();
    const steps = [];
    const second = await again({}, { job: { onProgress: (step) => steps.push(step) } });
    expect([first.reused, second.reused, second.judged, second.memory.isRepeatable]).toEqual([0, 4, '', true]);
    expect(second.mutants).toEqual(first.mutants);
    expect(steps.at(-1)).toEqual({ phase: 'mutants', done: 4, total: 4, survived: 2 });
  });

  test.each([
    ['a source', { 'src/b.js': `${TWO['src/b.js']}\n` }, 'b'],
    ['a test file', { 'a.test.js': `${TWO['a.test.js']}\n` }, 'a'],
    ['data that a test read', { 'data/a.txt': 'b' }, 'a'],
    ['a file that a test looked for', { 'data/b.md': '' }, 'b'],
    ['a folder that a test listed', { 'notes/deep/new.md': '' }, 'b'],
    ['the text of a file in that folder', { 'notes/old.md': 'more' }, ''],
    [
      'Markdown, receipts and accepted survivors',
      { 'README.md': '', 'redcheck-receipts/A.json': '', 'p/redcheck-accepted.json': '' },
      '',
    ],
    ['the list of test files', { 'c.test.js': "test('new', () => {})", 'b.test.js': null }, ''],
    ['a manifest', { 'package.json': '{ }' }, 'ab'],
    ['a file that no test was seen to use', { 'unseen.txt': 'x' }, 'ab'],
    ['the list of other files', { 'data/a.txt': null }, 'ab'],
    ['a file that only looks inert', { 'a.mdx': '', 'README.md': '' }, 'ab'],
  ])('after a change to %s, but for the test files that it bears on', async (_, changes, judged) => {
    const again = runsOf(TWO);
    await again();
    expect((await again(changes)).judged).toBe(judged);
  });

  test.each([
    ['a set-up file', { supportFiles: ['setup.js'] }, { 'setup.js': '1' }],
    ['a global set-up', { hasGlobalSetup: true }, { 'README.md': '' }],
    ['a compiler that checks types', { checksTypes: true }, { 'README.md': '' }],
  ])('unless %s may have read what changed', async (_, session, changes) => {
    const again = runsOf(TWO, { session });
    await again();
    expect([(await again()).judged, (await again(changes)).judged]).toEqual(['', 'ab']);
  });

  test('unless the test command has changed', async () => {
    const again = runsOf(TWO);
    await again({}, { project: { plan: 'jest' } });
    expect((await again({}, { project: { plan: 'jest' } })).judged).toBe('');
    expect((await again({}, { project: { plan: 'jest --ci' } })).judged).toBe('ab');
  });

  test('a file that starts a process depends on every file', async () => {
    const again = runsOf({ ...TWO, 'b.test.js': TWO['b.test.js'].replace("lists('notes')", "uses('process')") });
    await again();
    expect([(await again()).judged, (await again({ 'data/a.txt': 'b' })).judged]).toEqual(['', 'ab']);
    expect((await again({ 'unseen.txt': 'x' })).judged).toBe('ab');
  });

  test('what was read only under a mutant still counts after a run that reused its verdict', async () => {
    const again = runsOf({
      ...TWO,
      'src/a.js': "exports.f = () => «1 → +machine.read('data/b.md')»",
      'data/b.md': '1',
    });
    await again();
    await again({ 'b.test.js': `${TWO['b.test.js']}\n` });
    expect((await again({ 'data/b.md': '2' })).inOrder[0]).toBe('Killed');
  });

  test('run after run, each edit costs only its own file', async () => {
    const again = runsOf(TWO);
    await again();
    const edits = [{ 'data/a.txt': 'b' }, { 'notes/new.md': '' }, { 'data/a.txt': 'c' }, {}];
    const judged = [];
    for (const changes of edits) judged.push((await again(changes)).judged);
    expect(judged).toEqual(['a', 'b', 'a', '']);
  });

  test('a file that has come to read what changed is judged again, and one that is not run keeps its verdicts', async () => {
    const again = runsOf({
      ...TWO,
      'a.test.js': testFile({ one: "f(); if (machine.outside.reads) machine.read('notes/old.md')" }),
    });
    await again();
    const job = { surveys: ([file]) => file === 'a.test.js' };
    expect((await again({ 'notes/old.md': 'x' }, { outside: { reads: true }, job })).judged).toBe('a');
    expect((await again()).judged).toBe('');
  });

  test('a kill says nothing of the other files that reach the mutant', async () => {
    const again = runsOf({ ...simple('return «1 → 2»'), 'b.test.js': testFile({ loose: 'f()' }) });
    await again();
    expect(await again({ 'a.test.js': null })).toMatchObject({ inOrder: ['Survived'], reused: 0 });
  });

  test('a kill by a test that turns out flaky is forgotten, with all else of its file', async () => {
    const tests = {
      flaky: "machine.uses('chance'); f(); same([2, 3, 5, 6].includes(machine.count('runs')), false)",
      loose: 'f()',
    };
    const again = runsOf(simple('return «1 → +1»', tests));
    expect((await again()).states.flaky).toBe('flaky');
    expect(await again()).toMatchObject({ inOrder: ['Survived'], reused: 0 });
  });

  test('a kill that was reused is still taken back if its test turns out flaky', async () => {
    const files = simple('return «1 → 2»', {
      one: "machine.uses('chance'); same(f(), 1); same(machine.outside.flaky && machine.count('runs') > 1, false)",
    });
    const again = runsOf(files);
    await again({}, { outside: { flaky: false } });
    expect((await again({}, { outside: { flaky: true } })).inOrder).toEqual(['RuntimeError']);
  });

  test('a survivor is judged again when another file comes to reach it, and a kill is not', async () => {
    const again = runsOf(simple('return «1 → 2 → 0»', { one: 'same(f() < 2, true)' }));
    await again();
    const { inOrder, reused } = await again({ 'b.test.js': testFile({ exact: 'same(f(), 1)' }) });
    expect([inOrder, reused]).toEqual([['Killed', 'Killed'], 1]);
  });

  test("a kill by a test's own time limit is judged again, since it depends on the load", async () => {
    const again = runsOf(simple('return «1 → machine.timeOut() → (0, machine.timeOut()) → 2»'), {
      traits: { '(0, machine.timeOut())': { switch: undefined } },
    });
    await again();
    expect((await again()).reused).toBe(1);
  });

  test('nothing is kept of a file that reads outside the project, even if only once', async () => {
    const files = simple('return «1 → 2 → 3»', {
      one: 'if (machine.outside.leans) machine.leansOutside(); same(f(), 1)',
    });
    const again = runsOf(files, { traits: { 3: { switch: undefined } } });
    const runs = [];
    for (const leans of [true, false, true]) runs.push(await again({}, { outside: { leans } }));
    expect(runs.map(({ reused, memory }) => [reused, memory.isRepeatable])).toEqual([
      [0, false],
      [0, true],
      [0, false],
    ]);
  });

  test('a kill is not reused once its test is red, nor a pass once a red test is green', async () => {
    const files = simple('return «1 → 2 → 3»', {
      fickle: 'same(machine.outside.red, false); same(f(), 1)',
      loose: 'f()',
    });
    const again = runsOf(files, { traits: { 3: { switch: undefined } } });
    const runs = [];
    for (const red of [false, true, true, false]) runs.push(await again({}, { outside: { red } }));
    expect(runs.map(({ inOrder, reused, memory }) => `${inOrder} ${reused} ${memory.isRepeatable}`)).toEqual([
      'Killed,Killed 0 true',
      'Survived,Survived 0 false',
      'Survived,Survived 2 false',
      'Killed,Killed 1 true',
    ]);
  });

  test('a run with a broken file is not repeatable, though the verdicts of the others are kept', async () => {
    const again = runsOf({ ...simple('return «1 → 2 → +1»'), 'b.test.js': testFile({}, 'f(); nothing;') });
    await again();
    expect(await again()).toMatchObject({ reused: 2, memory: { isRepeatable: false } });
  });

  test('the verdict of a real patch depends on every file', async () => {
    const again = runsOf(simple('return «1 → 2 → +1»'), { session: { patchesOnly: true } });
    await again();
    expect(await again()).toMatchObject({ reused: 2, inOrder: ['Killed', 'Survived'], judged: '' });
    expect((await again({ 'README.md': '' })).reused).toBe(0);
  });

  test('an interrupted run keeps the kills that had had their control, and no others', async () => {
    const abort = new AbortController();
    const again = runsOf(simple('return «1 → 2 → +1 → 3 → machine.outside.stop?.()»'));
    await expect(again({}, { outside: { stop: () => abort.abort() }, job: { signal: abort.signal } })).rejects.toThrow(
      'abort',
    );
    const { reused, trialsOf } = await again();
    expect([reused, trialsOf('3').length]).toEqual([2, 1]);
  });

  test('progress is saved once a second, and not at all when there is none', async () => {
    let now = 0;
    vi.spyOn(performance, 'now').mockImplementation(() => now);
    const saves = vi.spyOn(Memory.prototype, 'write');
    const seen = [];
    const outside = { tick: () => ((now += 600), seen.push(saves.mock.calls.length)) };
    const again = runsOf(simple('return «1 → 2 → 3 → 4 → 5 → 6»', { one: 'if (f() > 1) machine.outside.tick()' }), {
      outside,
    });
    await again();
    await again();
    expect([seen, saves.mock.calls.length]).toEqual([[0, 0, 1, 1, 2], 3]);
  });
});

describe('memory', () => {
  function opened() {
    const [root, store] = [littleProject({ 'a.txt': 'a' }), storeInMemory()];
    return { root, store, open: (context = 'tool') => new Memory(store, root, context) };
  }

  test('a record opens only whole, under its own name and for the tool that wrote it', () => {
    const { store, open } = opened();
    open().write('answer', new Set([1]));
    store.records.set('copy', store.read('answer'));
    expect([open().read('answer'), open('other').read('answer'), open().read('copy'), open().read('none')]).toEqual([
      new Set([1]),
      undefined,
      undefined,
      undefined,
    ]);
    store.records.set('answer', store.read('answer').subarray(0, -1));
    expect(open().read('answer')).toBeUndefined();
  });

  test.each([
    ['edited', (root) => edit(root, { 'a.txt': 'b' })],
    ['only touched', (root) => fs.utimesSync(path.join(root, 'a.txt'), 1, 1)],
    ['removed with its folder', (root) => fs.rmSync(root, { recursive: true })],
  ])('nothing is kept of a run during which a file was %s', (_, touch) => {
    const { root, store, open } = opened();
    const memory = open();
    touch(root);
    memory.write('answer', 1);
    expect([...store.records.keys()]).toEqual([]);
  });

  test('an answer is given again only to the same question about the same files, and only if it is repeatable', async () => {
    const { root, open } = opened();
    let count = 0;
    const ask = (question, isRepeatable = true) =>
      Object.assign(open(), { isRepeatable }).answer('run', question, async () => ++count);
    const answers = [await ask('a'), await ask('a'), await ask('b')];
    edit(root, { 'a.txt': 'b' });
    answers.push(await ask('b', false), await ask('b'));
    expect(answers.map(({ value, reused }) => `${value} ${reused}`)).toEqual([
      '1 false',
      '1 true',
      '2 false',
      '3 false',
      '4 false',
    ]);
  });
});

describe('a snapshot', () => {
  const changesAfter = (root, change) => {
    const before = takeSnapshot(root);
    change();
    return changesBetween(before, takeSnapshot(root, before)).sort();
  };

  test('tells files that were edited, added or removed from those that were only written again', () => {
    const root = littleProject({ 'a/edited': '1', gone: '', same: '1', '.git/HEAD': '1' });
    const changes = { 'a/edited': '2', gone: null, same: '1', added: '', '.git/HEAD': '2' };
    expect(changesAfter(root, () => edit(root, changes))).toEqual(['a/edited', 'added', 'gone']);
  });

  test('knows an installed package by its manifest, and packages above the project by their lockfile', () => {
    const root = littleProject({
      'node_modules/p/package.json': '1',
      'node_modules/p/index.js': '1',
      '../node_modules/.package-lock.json': '1',
    });
    expect(changesAfter(root, () => edit(root, { 'node_modules/p/index.js': '2' }))).toEqual([]);
    expect(
      changesAfter(root, () =>
        edit(root, { 'node_modules/p/package.json': '2', '../node_modules/.package-lock.json': '2' }),
      ),
    ).toEqual(['../0/node_modules', 'node_modules/p/package.json']);
  });

  test.skipIf(process.platform === 'win32')(
    'follows links out of the project, one folder deep, and sees a new target or mode',
    () => {
      const root = littleProject({ a: '', b: '', script: '', '../file': '1', '../folder/x': '1', '../far/y': '1' });
      const link = (target, name) => (
        fs.rmSync(path.join(root, name), { force: true }),
        fs.symlinkSync(target, path.join(root, name))
      );
      Object.entries({
        near: 'a',
        file: '../file',
        folder: '../folder',
        '../folder/far': '../far',
        dead: '../nowhere',
        loop: '../loop',
        '../loop': 'loop',
      }).forEach(([name, target]) => link(target, name));
      const change = () => {
        edit(root, { '../file': '2', '../folder/x': '2', '../far/y': '2' });
        link('b', 'near');
        fs.chmodSync(path.join(root, 'script'), 0o755);
      };
      expect(changesAfter(root, change)).toEqual(['file', 'folder/x', 'near', 'script']);
      expect([...takeSnapshot(root).keys()].filter((name) => name.startsWith('folder'))).toEqual([
        'folder',
        'folder/far',
        'folder/x',
      ]);
    },
  );

  test('believes an unchanged stamp, unless the file was under two seconds old', () => {
    const root = littleProject({ a: '1' });
    const digestAfter = (milliseconds) => {
      vi.spyOn(Date, 'now').mockReturnValue(fs.statSync(path.join(root, 'a')).ctimeMs + milliseconds);
      return takeSnapshot(root, new Map([['a', { ...takeSnapshot(root).get('a'), digest: 'kept' }]])).get('a').digest;
    };
    expect([digestAfter(2000), digestAfter(1999)]).toEqual(['kept', takeSnapshot(root).get('a').digest]);
    const old = takeSnapshot(root).get('a');
    edit(root, { a: '22' });
    expect(takeSnapshot(root, new Map([['a', { ...old, isRecent: false }]])).get('a').digest).not.toBe(old.digest);
  });

  test.each([
    [0, []],
    [1, ['big']],
  ])('knows a file of 4 MiB and %i bytes more by its content, or else by its stamp', (more, changed) => {
    const root = littleProject({ big: '' });
    fs.truncateSync(path.join(root, 'big'), 4 * 2 ** 20 + more);
    expect(changesAfter(root, () => fs.utimesSync(path.join(root, 'big'), 1, 1))).toEqual(changed);
  });

  test('has one digest for the same names and contents, in any order and place', () => {
    const digest = (files) => digestOfSnapshot(takeSnapshot(littleProject(files)));
    const snapshot = takeSnapshot(littleProject({ a: '1', b: '2' }));
    expect(digestOfSnapshot(new Map([...snapshot].reverse()))).toBe(digest({ a: '1', b: '2' }));
    expect(new Set([digestOfSnapshot(snapshot), digest({ a: '1', c: '2' }), digest({ a: '1', b: '3' })]).size).toBe(3);
  });
});
