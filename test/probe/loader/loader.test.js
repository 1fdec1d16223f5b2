import { expect, test } from 'vitest';
import { nodeTest } from '../../../dist/runners/node-test/runner.js';
import { always, coldAndWarm, openProject, outcomeOf, passing } from '../../runners/node-project.js';

const open = (files, flags = []) => openProject(nodeTest, files, { args: [...flags, '--test', 'a.test.js'] });
const testing = (body) => `const assert = require('node:assert'); require('node:test')('it', async () => { ${body} });`;

test('ES modules behave in a reload as they do in Node', async () => {
  const project = await openProject(nodeTest, 'module-semantics', { args: ['--test'] });
  expect(await coldAndWarm(project)).toEqual(always(passing(12)));
});

test('the project is evaluated afresh while its dependencies stay loaded', async () => {
  const { worker } = await open({
    'node_modules/counter/index.js': 'exports.count = 0;',
    'own.js': 'exports.count = 0;',
    'a.test.js': testing(`throw new Error([++require('./own').count, ++require('counter').count].join());`),
  });
  const run = worker();
  expect([await run(), await run()].map(({ failures }) => failures[0].message)).toEqual([
    expect.stringContaining('1,1'),
    expect.stringContaining('1,2'),
  ]);
});

test('a dependency that takes in a module of the project as it loads is reloaded with it', async () => {
  const project = await open({
    'node_modules/plugin/index.js': `module.exports = require('./inner');`,
    'node_modules/plugin/inner.js': `module.exports = require('../../own');`,
    'own.js': 'exports.count = 0;',
    'a.test.js': testing(`assert.equal(++require('plugin').count, 1);`),
  });
  expect(await coldAndWarm(project)).toEqual(always(passing(1)));
});

test('a dependency that declares a hook as it loads declares it in every trial', async () => {
  const project = await open({
    'node_modules/tidy/index.js': `require('node:test').beforeEach((t) => { t.tidied = true; });`,
    'a.test.js': `require('tidy'); require('node:test')('it', (t) => require('node:assert').ok(t.tidied));`,
  });
  expect(await coldAndWarm(project)).toEqual(always(passing(1)));
});

test('what a dependency does to the built-ins and the environment as it loads holds in every trial', async () => {
  const project = await open({
    'node_modules/polyfill/index.js': `Array.prototype.second = 2; globalThis.filled = 1; process.env.FILLED = 'y';`,
    'node_modules/modern/index.mjs': `globalThis.modern = 3;`,
    'a.test.js': testing(`
      require('polyfill');
      await import('modern/index.mjs');
      assert.deepEqual([filled, [].second, modern, process.env.FILLED], [1, 2, 3, 'y']);`),
  });
  expect(await coldAndWarm(project)).toEqual(always(passing(1)));
});

test('stubs made with proxyquire or left in require.cache last for one trial', async () => {
  const project = await open({
    'node_modules/clock/index.js': `module.exports = 'real';`,
    'own.js': `module.exports = require('clock');`,
    'a.test.js': testing(`
      assert.equal(require('./own'), 'real');
      assert.equal(require('proxyquire').noCallThru()('./own', { clock: 'stub' }), 'stub');
      require.cache[require.resolve('clock')] = { loaded: true, exports: 'fake' };
      assert.equal(require('clock'), 'fake');`),
  });
  expect(await coldAndWarm(project)).toEqual(always(passing(1)));
});

test('a file that has changed is compiled again', async () => {
  const { worker, write } = await open({
    'own.mjs': 'export default 1;',
    'own.js': 'module.exports = 1;',
    'a.test.js': testing(`assert.equal(require('./own') + (await import('./own.mjs')).default, 40);`),
  });
  const run = worker();
  expect((await run()).failures).toHaveLength(1);
  write('own.mjs', 'export default 20;');
  write('own.js', 'module.exports = 20;');
  expect(outcomeOf(await run())).toEqual(passing(1));
});

test('tests pass only cold if a dependency imports a module of the project', async () => {
  const { worker } = await open({
    'node_modules/autoload/index.js': 'module.exports = (url) => import(url);',
    'own.mjs': 'export default 1;',
    'a.test.js': testing(`await require('autoload')(require('node:url').pathToFileURL('own.mjs'));`),
  });
  expect(outcomeOf(await worker({ warm: false })())).toEqual(passing(1));
  expect(outcomeOf(await worker()())).not.toEqual(passing(1));
});

test.each(['module', 'commonjs'])('TypeScript through tsx is reloaded and keeps its lines, as %s', async (type) => {
  const files = {
    'package.json': JSON.stringify({ type }),
    'own.ts': 'export let count: number = 0; export const next = () => ++count;',
    'a.test.ts': [
      `import assert from 'node:assert'; import test from 'node:test'; import { next } from './own';`,
      'interface Unused {\n}',
      `test('first', () => assert.equal(next(), 1));`,
      `test('second', () => assert.equal(next(), 2));`,
    ].join('\n'),
  };
  const project = await openProject(nodeTest, files, { args: ['--import', 'tsx', '--test', 'a.test.ts'] });
  expect(await coldAndWarm(project)).toEqual(always(passing(2)));
  const { recording } = await project.worker()({ record: true });
  expect(recording.tests.map(({ line }) => line)).toEqual([4, 5]);
});
