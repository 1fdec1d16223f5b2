import { expect, test } from 'vitest';
import { nodeTest } from '../../../dist/runners/node-test/runner.js';
import { always, coldAndWarm, openProject, outcomeOf, passing } from '../node-project.js';

const HEAD = `const assert = require('node:assert'); const { test, describe, before, after, mock } = require('node:test');\n`;
const open = (source, flags = [], files = {}) =>
  openProject(nodeTest, { 'a.test.js': HEAD + source, ...files }, { args: [...flags, '--test'] });

const TREE = `test('parent', async (t) => {
  await t.test('child', () => {});
});
describe('suite', () => {
  test.skip('skipped', () => assert.fail());
  test('red', () => assert.equal(1, 2));
  test.todo('later', () => assert.fail());
});
test('last', () => {});`;

test('the units are the files that node --test finds', async () => {
  const found = ['a.test.js', 'lib/b_test.mjs', 'lib/test/deep/c.cjs', 'test-d.js', 'test.js'];
  const others = ['lib/contest.js', 'node_modules/e/e.test.js', 'tests/f.js', 'test/g.json'];
  const { session } = await open('', [], Object.fromEntries([...found, ...others].map((file) => [file, ''])));
  expect(session.units.map(({ files }) => files)).toEqual(found.map((file) => [file]));
});

test('a folder in the script is searched for tests, TypeScript among them, and a missing file beside it is passed over', async () => {
  const files = { 'lib/b.test.ts': '', 'lib/helper.js': '', 'other/c.test.js': '' };
  const { session } = await openProject(nodeTest, files, { args: ['--test', 'lib/', 'gone.js'] });
  expect(session.units.map((unit) => unit.files)).toEqual([['lib/b.test.ts']]);
});

test('tests in a random order have the same order in every worker', async () => {
  const source = `const order = [];
    describe('s', () => { for (const name of 'abcdefgh') test(name, () => order.push(name)); });
    after(() => assert.fail(order.join('')));`;
  const [first, ...others] = await coldAndWarm(await open(source, ['--test-randomize']));
  expect(first.failures[0]).not.toContain('abcdefgh');
  expect(others).toEqual(Array(3).fill(first));
});

test('a missing file in the script is a usage problem', async () => {
  await expect(openProject(nodeTest, {}, { args: ['--test', 'gone.js'] })).rejects.toMatchObject({ kind: 'usage' });
});

test('tests and subtests are recorded in order, and only those that count can fail', async () => {
  const { recording, failures } = await (await open(TREE)).worker()({ record: true });
  expect(recording.tests.map(({ position, titles, line, state }) => [position, titles.join('>'), line, state])).toEqual(
    [
      ['0', 'parent', 2, 'passed'],
      ['0.0', 'parent>child', 3, 'passed'],
      ['1.0', 'suite>skipped', 6, 'skipped'],
      ['1.1', 'suite>red', 7, 'failed'],
      ['1.2', 'suite>later', 8, 'passed'],
      ['2', 'last', 10, 'passed'],
    ],
  );
  expect(failures).toMatchObject([{ test: '1.1', kind: 'assertion' }]);
});

test('a trial can be kept to some tests, excuse others, or end at the first failure', async () => {
  const run = (await open(TREE)).worker();
  expect(outcomeOf(await run({ only: ['0', '2'] }))).toEqual(passing(3));
  expect(outcomeOf(await run({ excused: ['1.1'] }))).toEqual(passing(5));
  expect(await run({ exhaustive: false })).toMatchObject({ ran: 3, failures: [{ test: '1.1' }] });
});

test.each([
  ['an error on load', `throw new Error('boom');`],
  [
    "a suite's hook that throws",
    `describe('s', () => { after(() => { throw new Error('boom'); }); test('t', () => {}); });`,
  ],
  ['a root hook that throws', `after(() => { throw new Error('boom'); }); test('t', () => {});`],
  ['an error after the last test', `test('t', () => { setTimeout(() => { throw new Error('boom'); }, 20); });`],
  ['a rejection that nothing handles', `test('t', () => { Promise.reject(new Error('boom')); });`],
  ['an error with no test', `setTimeout(() => { throw new Error('boom'); }, 20);`],
  ['an exit code', `test('t', () => { process.exitCode = 3; });`],
  ['an exit with a code', `test('t', () => process.exit(3));`],
  ['a check on exit', `test('t', () => {}); process.on('exit', () => assert.fail('boom'));`],
  ['an expected failure that does not come', `test.expectFailure('t', () => {});`],
  ['a missed plan', `test('t', (t) => t.plan(1));`],
  ['a test past its limit', `test('t', { timeout: 20 }, () => new Promise((resolve) => setTimeout(resolve, 200)));`],
])('%s fails the run', async (_, source) => {
  const failing = { end: 'finished', ran: expect.any(Number), failures: expect.arrayContaining([expect.any(String)]) };
  expect(await coldAndWarm(await open(source))).toEqual(always(failing));
});

test.each([
  ['an exit with code 0', `test('t', () => process.exit(0)); test('u', () => assert.fail());`, []],
  ['a script with no tests', `assert.equal(require.main, module);`, []],
  [
    'a mock that is never restored',
    `test('t', () => { assert.equal(Math.abs(1), 1); mock.method(Math, 'abs', () => 2); });`,
    [],
  ],
  ['an expected failure', `test.expectFailure('t', () => assert.fail());`, []],
  [
    'a tag filter',
    `test('t', { tags: ['a'] }, () => {}); test('u', () => assert.fail());`,
    ['--experimental-test-tag-filter', 'a'],
  ],
  [
    'storage, marks and patches that are left behind',
    `test('t', () => {
      assert.deepEqual([sessionStorage.length, performance.getEntriesByName('m').length], [0, 0]);
      assert.ok(crypto.randomUUID().length > 1 && Temporal.Now.plainDateISO().year > 2000 && !Iterator.prototype.last);
      sessionStorage.setItem('a', 'b');
      performance.mark('m');
      crypto.randomUUID = Temporal.Now.plainDateISO = Iterator.prototype.last = () => '';
    });`,
    [],
  ],
  [
    'a wait that Temporal measures',
    `test('t', async () => {
      const start = Temporal.Now.instant();
      await new Promise((resolve) => setTimeout(resolve, 100));
      assert.ok(start.until(Temporal.Now.zonedDateTimeISO().toInstant()).total('milliseconds') > 90);
    });`,
    [],
  ],
  [
    'the longest timer, of which nothing warns',
    `test('t', async () => {
      process.on('warning', assert.fail);
      clearTimeout(setTimeout(() => {}, 2 ** 31 - 1));
      await new Promise(setImmediate);
    });`,
    [],
  ],
  ['--test-only', `test('t', { only: true }, () => {}); test('u', () => assert.fail());`, ['--test-only']],
  ['a name pattern', `test('t', () => {}); test('u', () => assert.fail());`, ['--test-name-pattern', '^t$']],
  ['--test-force-exit', `test('t', () => { setInterval(() => {}, 50); });`, ['--test-force-exit']],
  ['a reporter and coverage', `test('t', () => {});`, ['--test-reporter', 'dot', '--experimental-test-coverage']],
])('a run passes with %s', async (_, source, flags) => {
  expect(await coldAndWarm(await open(source, flags))).toEqual(always(passing(1)));
});

test('fetch works in every trial, and its idle connection is not waited for', async () => {
  const { worker } = await open(`test('t', async () => {
    const server = require('node:http').createServer((_, response) => response.end('hello'));
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve).unref());
    assert.equal(await (await fetch('http://127.0.0.1:' + server.address().port)).text(), 'hello');
  });`);
  const run = worker();
  const observations = [await run(), await run(), await run()];
  expect(observations.map(outcomeOf)).toEqual(Array(3).fill(passing(1)));
  expect(observations[2].effort.milliseconds - observations[2].milliseconds).toBeGreaterThan(1000);
});

test("a request that is never answered is not waited for, though Node's default agent has a limit of five seconds", async () => {
  const { worker } = await open(`test('t', { timeout: 8000 }, async (t) => {
    const http = require('node:http');
    const server = http.createServer(() => {});
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    t.after(() => server.close().closeAllConnections());
    await new Promise((resolve) => http.get('http://127.0.0.1:' + server.address().port, resolve).on('error', () => {}));
  });`);
  const { failures, effort, milliseconds } = await worker()();
  expect(failures).toMatchObject([{ kind: 'timeout' }]);
  expect(effort.milliseconds - milliseconds).toBeGreaterThan(6000);
});

test('a thread whose owner lets go of it as it is ended does not end the worker', async () => {
  const source = `test('t', async () => {
    const slowToEnd = "require('node:worker_threads').parentPort.postMessage(1); crypto.pbkdf2Sync('a', 'b', 4e5, 8, 'sha512')";
    const thread = new (require('node:worker_threads').Worker)("const crypto = require('node:crypto');" + slowToEnd, { eval: true });
    await require('node:events').once(thread, 'message');
    const { terminate } = thread;
    thread.terminate = () => (queueMicrotask(() => thread.unref()), terminate.call(thread));
  });`;
  const run = (await open(source, ['--test-force-exit'])).worker();
  expect([await run(), await run()].map(outcomeOf)).toEqual([passing(1), passing(1)]);
});

test("the project's preloaded files are evaluated for each trial, in Node's order", async () => {
  const project = await open(
    `test('t', () => assert.deepEqual(require('./log').splice(0), ['required', 'imported']));`,
    ['--import', './second.mjs', '-r', './first.js'],
    {
      'log.js': 'module.exports = [];',
      'first.js': `require('./log').push('required');`,
      'second.mjs': `import log from './log.js'; log.push('imported');`,
    },
  );
  expect(project.session.supportFiles).toEqual(['first.js', 'second.mjs']);
  expect(await coldAndWarm(project)).toEqual(always(passing(1)));
});
