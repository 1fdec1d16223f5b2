import { expect, test } from 'vitest';
import { mocha } from '../../../dist/runners/mocha/runner.js';
import { always, coldAndWarm, openProject, outcomeOf, passing } from '../node-project.js';

const HEAD = `const assert = require('node:assert');\n`;
const open = (source, args = [], files = {}) => openProject(mocha, { 'test/a.js': HEAD + source, ...files }, { args });

const TREE = `describe('suite', () => {
  it.skip('skipped', () => assert.fail());
  it('red', () => assert.equal(1, 2));
  describe('inner', () => {
    it('green', () => {});
  });
});`;
const SECOND = { 'test/b.mjs': `await null;\nit('root', () => {});` };

test('the suite is one unit, found as the configuration and the arguments say', async () => {
  const { session } = await openProject(
    mocha,
    {
      '.mocharc.yml': 'spec: spec\nrecursive: true\nrequire: hooks.js',
      'package.json': '{ "mocha": { "ignore": "**/old.js" } }',
      ...Object.fromEntries(
        ['hooks.js', 'first.js', 'spec/a.js', 'spec/deep/b.js', 'spec/old.js'].map((file) => [file, '']),
      ),
    },
    { args: ['--file', 'first.js'] },
  );
  expect(session.units.map(({ files }) => files)).toEqual([['first.js', 'spec/a.js', 'spec/deep/b.js']]);
  expect(session.supportFiles).toEqual(['hooks.js']);
});

test('each file is a unit under --parallel', async () => {
  const project = await open(`it('t', () => {});`, ['--parallel', '--jobs', '2'], SECOND);
  expect(project.session.units.map(({ files }) => files)).toEqual([['test/a.js'], ['test/b.mjs']]);
  expect(await coldAndWarm(project)).toEqual(always(passing(1)));
});

test.each([
  ['a configuration that cannot be read', { '.mocharc.json': '{', 'test/a.js': '' }, /\.mocharc\.json/],
  ['no test files', {}, /No test files/],
])('%s is a problem that says so', async (_, files, cause) => {
  await expect(openProject(mocha, files)).rejects.toMatchObject({
    name: 'Problem',
    message: expect.stringMatching(cause),
  });
});

test('tests are recorded with their files and lines', async () => {
  const { recording, failures } = await (await open(TREE, [], SECOND)).worker()({ record: true });
  expect(recording.tests.map(({ file, titles, line, state }) => [file, titles.join('>'), line, state])).toEqual([
    ['test/b.mjs', 'root', 2, 'passed'],
    ['test/a.js', 'suite>skipped', 3, 'skipped'],
    ['test/a.js', 'suite>red', 4, 'failed'],
    ['test/a.js', 'suite>inner>green', 6, 'passed'],
  ]);
  expect(failures).toMatchObject([{ test: recording.tests[2].position, kind: 'assertion' }]);
});

test('a trial can be kept to some tests, excuse others despite --bail, or end at the first failure', async () => {
  const run = (await open(TREE, ['--bail'], SECOND)).worker();
  const [root, , red, green] = (await run({ record: true })).recording.tests.map(({ position }) => position);
  expect(outcomeOf(await run({ only: [green] }))).toEqual(passing(1));
  expect(outcomeOf(await run({ only: [root] }))).toEqual(passing(1));
  expect(outcomeOf(await run({ excused: [red] }))).toEqual(passing(3));
  expect(await run({ exhaustive: false })).toMatchObject({ ran: 2, failures: [{ test: red }] });
});

test('a partial run in any worker leaves out the files of other tests, but not those with root hooks', async () => {
  const { worker } = await open(
    `it('t', () => assert.deepEqual([globalThis.hooked, globalThis.other], [1, undefined]));`,
    [],
    {
      'test/b.js': `beforeEach(() => { globalThis.hooked = 1; }); it('u', () => {});`,
      'test/c.js': `globalThis.other = 1; it('v', () => {});`,
    },
  );
  const [{ position }] = (await worker()({ record: true })).recording.tests;
  expect(outcomeOf(await worker()({ only: [position] }))).toEqual(passing(1));
});

test('root hooks and global fixtures run in every trial, on its own modules', async () => {
  const project = await open(
    `it('t', () => assert.deepEqual(require('../log'), ['global', 'each']));`,
    ['-r', './hooks.mjs'],
    {
      'log.js': 'module.exports = [];',
      'hooks.mjs': `import log from './log.js';
      export const mochaGlobalSetup = () => log.push('global');
      export const mochaHooks = { beforeEach() { log.push('each'); } };`,
    },
  );
  expect(await coldAndWarm(project)).toEqual(always(passing(1)));
});

test.each([
  ['an error on load', `throw new Error('boom');`],
  ['a hook that throws', `after(() => { throw new Error('boom'); }); it('t', () => {});`],
  ['an error after the last test', `it('t', () => { setTimeout(() => { throw new Error('boom'); }, 20); });`],
  ['a second call of done', `it('t', (done) => { done(); done(); });`],
  ['an exit with a code', `it('t', () => process.exit(3));`],
  ['a test past its limit', `it('t', (done) => {}).timeout(20);`],
  ['a leaked global under --check-leaks', `it('t', () => { globalThis.leaked = 1; });`, ['--check-leaks']],
  ['a global set-up that throws', `it('t', () => {});`, ['-r', './setup.js']],
])('%s fails the run', async (_, source, args) => {
  const project = await open(source, args, {
    'setup.js': `exports.mochaGlobalSetup = () => { throw new Error('boom'); };`,
  });
  const failing = { end: 'finished', ran: expect.any(Number), failures: expect.arrayContaining([expect.any(String)]) };
  expect(await coldAndWarm(project)).toEqual(always(failing));
});

test.each([
  ['a retry', `let tries = 0; it('t', () => assert.equal(++tries, 3));`, ['--retries', '2']],
  ['.only', `it.only('t', () => {}); it('u', () => assert.fail());`, []],
  ['--grep', `it('t', () => {}); it('u', () => assert.fail());`, ['--grep', 'u', '--invert']],
  ['--exit', `it('t', () => { setInterval(() => { throw new Error('late'); }, 500); });`, ['--exit']],
  ['--delay', `setTimeout(() => { it('t', () => {}); run(); }, 20);`, ['--delay']],
  ['another interface', `suite('s', () => test('t', () => {}));`, ['--ui', 'tdd']],
  ["a flag of Node's", `it('t', () => gc());`, ['--expose-gc']],
  ['an exit code, which Mocha overwrites', `it('t', () => { process.exitCode = 3; });`, []],
  ['an exit with code 0', `it('t', () => process.exit(0)); it('u', () => assert.fail());`, []],
])('a run passes with %s', async (_, source, args) => {
  expect(await coldAndWarm(await open(source, args))).toEqual(always(passing(1)));
});

test('a timer that keeps Mocha from exiting makes the trial stuck', async () => {
  const project = await open(`it('t', () => { setInterval(() => {}, 50); });`);
  expect((await project.worker()()).end).toBe('stuck');
});

test('TypeScript that Node runs itself is reloaded and keeps its lines, whether required or imported', async () => {
  const files = {
    'count.ts': `export let count: number = 0;
      export function next(): number { using turn = { [Symbol.dispose]: () => count++ }; return count; }`,
    'test/a.ts': `import assert from 'node:assert'; import { next } from '../count.ts';
      interface Unused {\n}
      it('first', () => assert.equal(next(), 0));`,
    'test/b.cts': `${HEAD}it('second', () => assert.equal(require('../count.ts').next() as number, 1));`,
    'test/c.mts': `const { next } = await import('../count.ts');\nit('third', () => { if (next() !== 2) throw new Error(); });`,
  };
  const project = await openProject(mocha, files, { args: ['test/*ts'] });
  expect(await coldAndWarm(project)).toEqual(always(passing(3)));
  const { recording } = await project.worker()({ record: true });
  expect(recording.tests.map(({ line }) => line)).toEqual([4, 2, 2]);
});
