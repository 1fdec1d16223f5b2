import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { accept, audit, explain, run } from '../../dist/index.js';
import { redcheck } from '../cli/redcheck.js';
import { commit, edit, git, repository } from './repository.js';

const testsOf = (source, ...tests) =>
  `import assert from 'node:assert';\nimport test from 'node:test';\nimport * as code from '../src/${source}.js';\n${tests.join('\n')}\n`;

const PAINT = 'export const tins = (area) => area / 4;\nexport const untested = (n) => n > 3;\n';
const EXACT = "test('tins', () => assert.equal(code.tins(12), 3));";
const FILES = { 'src/paint.js': PAINT, 'test/paint.test.js': testsOf('paint', EXACT) };
const COATS = 'export const coats = (n) => n * 2;\n';

const judge = (cwd, options) => audit({ cwd, concurrency: 1, ...options });
const places = ({ findings }) => findings.map(({ kind, file, line }) => `${kind} ${file}:${line}`);

test('a gap and a hollow test fail a change, old gaps do not, and the mended change passes', async () => {
  const cwd = repository(FILES);
  expect(await judge(cwd)).toMatchObject({ verdict: 'PASS', changed: { files: 0 } });

  const hollow = "test('coats', () => assert.equal(code.coats(3), code.coats(3)));";
  edit(cwd, { 'src/paint.js': PAINT + COATS, 'test/paint.test.js': testsOf('paint', EXACT, hollow) });
  const failed = await judge(cwd);
  expect(places(failed)).toEqual(['survivor src/paint.js:3', 'hollow-test test/paint.test.js:5']);
  expect(failed).toMatchObject({ verdict: 'FAIL', onlyExceptions: false, reused: false });
  expect(await judge(cwd)).toMatchObject({ findings: failed.findings, reused: true });
  expect((await explain(failed.findings[0].gap.id, { cwd })).replayed.status).toBe('Survived');

  const sound = "test('coats', () => assert.equal(code.coats(3), 6));";
  edit(cwd, { 'test/paint.test.js': testsOf('paint', EXACT, sound) });
  const { code, stdout } = await redcheck(cwd, 'audit');
  expect(stdout).toMatch(/^PASS {2}1 changed line and 1 new or changed test/);
  expect(code).toBe(0);
  expect(git(cwd, 'status', '--short')).toBe('M src/paint.js\n M test/paint.test.js');
});

const OTHER = { 'test/other.test.js': testsOf('paint', "test('other', () => assert.equal(code.untested(9), true));") };
const HELPED = {
  'test/paint.test.js': `import { same } from '../testing/same.js';\n${testsOf('paint', "test('tins', () => same(code.tins(12), 3));")}`,
  'testing/same.js': "import assert from 'node:assert';\nexport const same = (a, b) => assert.equal(a, b);\n",
};
const NARROWED = { 'package.json': { name: 'p', type: 'module', scripts: { test: 'node --test test/other.test.js' } } };

test.each([
  [
    'is skipped while its code is renamed',
    {},
    {
      'src/paint.js': PAINT.replaceAll('area', 'size'),
      'test/paint.test.js': testsOf('paint', EXACT.replace('test', 'test.skip')),
    },
  ],
  ['is deleted', OTHER, { 'test/paint.test.js': undefined }],
  [
    'was the last',
    {},
    { 'test/paint.test.js': undefined, 'package.json': { name: 'p', scripts: { test: 'node --test' } } },
  ],
  ['loses its teeth in a helper', HELPED, { 'testing/same.js': 'export const same = () => {};\n' }],
  ['is left out by the test script', OTHER, NARROWED],
])('a change fails when a test %s', async (_, before, change) => {
  const cwd = repository({ ...FILES, ...before });
  edit(cwd, change);
  expect((await judge(cwd)).findings).toMatchObject([{ kind: 'weakened', file: 'test/paint.test.js' }]);
});

test('to skip a test does not cost a run of its slow neighbour for each mutant that it only reaches', async () => {
  const log = path.join(repository({ runs: '' }), 'runs');
  const sums = Array.from({ length: 12 }, (_, index) => `n + ${index + 1}`);
  const slow = `test('slow', () => {
  process.getBuiltinModule('node:fs').appendFileSync(${JSON.stringify(log)}, '.');
  for (const end = process.hrtime.bigint() + 250_000_000n; process.hrtime.bigint() < end; );
});`;
  const exact = "test('tins', () => (code.sums(1), assert.equal(code.tins(12), 3)));";
  const cwd = repository({
    'redcheck.config.json': { mutators: ['ArithmeticOperator'] },
    'src/paint.js': `${PAINT}export const sums = (n) => [${sums}];\n`,
    'test/paint.test.js': testsOf('paint', exact, slow),
  });
  edit(cwd, { 'test/paint.test.js': testsOf('paint', exact.replace('test', 'test.skip'), slow) });
  expect(places(await judge(cwd))).toEqual(['weakened test/paint.test.js:4']);
  expect(fs.readFileSync(log, 'utf8').length).toBeLessThan(sums.length);
});

test('code that only sounds like test material makes no test suspect, and data that only tests use does', async () => {
  const FOUR = 'export const size = 4;\n';
  const cwd = repository({
    'redcheck.config.json': { mutate: ['src/paint.js'] },
    'src/paint.js':
      "import 'node:child_process';\nexport { tins } from './ab-test/tins.js';\nexport const one = () => 1;\n",
    'src/ab-test/tins.js': "import { size } from './setup-size.js';\nexport const tins = (area) => area / size;\n",
    'src/ab-test/setup-size.js': FOUR,
    'src/ab-test/rows.js': 'export const rows = [1];\n',
    'test/paint.test.js': `import { rows } from '../src/ab-test/rows.js';\n${testsOf('paint', EXACT, "test('one', () => rows.forEach((row) => assert.equal(code.one(), row)));")}`,
  });
  edit(cwd, { 'src/ab-test/setup-size.js': FOUR.replace('4', '2 + 2') });
  expect((await judge(cwd)).verdict).toBe('PASS');
  expect(fs.readdirSync(path.join(cwd, '.redcheck'), { recursive: true }).join()).not.toMatch(/base/);

  edit(cwd, { 'src/ab-test/rows.js': 'export const rows = [];\n' });
  expect((await judge(cwd)).findings).toMatchObject([{ kind: 'weakened', file: 'test/paint.test.js' }]);
});

test('a template that changes by more than its layout is named as not mutated', async () => {
  const component = (markup, colour) => `<template>${markup}</template>\n<style>b { color: ${colour} }</style>\n`;
  const before = component('<b v-if="a > 1" />', 'red');
  const cwd = repository({ ...FILES, 'src/A.vue': before, 'src/B.vue': before });
  edit(cwd, {
    'src/A.vue': component('<b v-if="a > 2" />', 'red'),
    'src/B.vue': component('\n  <b v-if="a > 1" />\n', 'blue'),
  });
  expect(await judge(cwd)).toMatchObject({
    verdict: 'PASS',
    notices: [{ message: expect.stringMatching(/^Templates are not mutated.*: src\/A\.vue$/) }],
  });
});

test('a renewed receipt is no test data, whatever its requirement is called', async () => {
  const receipt = 'redcheck-receipts/red-tests-block.json';
  const cwd = repository({
    'src/paint.js': "import 'node:child_process';\nexport const tins = (area) => area / 4;\n",
    'test/paint.test.js': `${testsOf('paint', EXACT)}\n(await import('node:fs')).globSync('*/*.json');\n`,
    [receipt]: '{ "time": 1 }\n',
  });
  edit(cwd, { [receipt]: '{ "time": 2 }\n' });
  const phases = new Set();
  const { verdict } = await judge(cwd, { onProgress: ({ phase }) => phases.add(phase) });
  expect([verdict, phases.has('mutants')]).toEqual(['PASS', false]);
});

test('under a plain test command, a weakened test still fails a change', async () => {
  const check = (line) => `import assert from 'node:assert';\nimport { tins } from '../src/paint.js';\n${line}\n`;
  const cwd = repository({
    'src/paint.js': 'export const tins = 3;\n',
    'test/check.js': check('assert.equal(tins, 3);'),
  });
  edit(cwd, { 'test/check.js': check('assert.ok(tins);') });
  expect((await judge(cwd, { command: 'node test/check.js' })).findings).toMatchObject([{ kind: 'weakened' }]);
});

test('a test may go when another catches the same', async () => {
  const cwd = repository({ ...FILES, 'test/twin.test.js': FILES['test/paint.test.js'] });
  edit(cwd, { 'test/paint.test.js': undefined });
  const summary = await judge(cwd);
  expect(summary.verdict).toBe('PASS');
  expect(summary.judged.mutants).toBeGreaterThan(0);
});

test('a red test fails a change, and code that cannot be read leaves it unjudged', async () => {
  const cwd = repository(FILES);
  edit(cwd, { 'src/paint.js': PAINT.replace('4', '5') });
  expect(places(await judge(cwd))).toEqual(['red-test test/paint.test.js:4']);

  edit(cwd, { 'src/paint.js': PAINT, 'src/draft.js': 'export const = ;\n' });
  const { code, stdout } = await redcheck(cwd, 'audit', '--json');
  expect(JSON.parse(stdout)).toMatchObject({ verdict: 'UNJUDGED', findings: [], unjudged: [{ file: 'src/draft.js' }] });
  expect(code).toBe(3);
});

test("ignore comments, accepted survivors and looser settings are a reviewer's to grant", async () => {
  const cwd = repository(FILES);
  edit(cwd, {
    'src/paint.js': `${PAINT}// redcheck-ignore\n${COATS}export const flag = true;\n`,
    'src/extra.js': COATS,
    'redcheck.config.json': { mutate: ['src', '!src/extra.js'], concurrency: 1 },
  });
  const flag = (await judge(cwd)).findings.find(({ file, line }) => file === 'src/paint.js' && line === 5);
  await accept({ cwd, ids: [flag.gap.id], reason: 'unused so far' });
  const exceptions = ['ignore-comment src/paint.js:3', 'accepted-survivor redcheck-accepted.json:4'];
  const withSetting = await judge(cwd);
  expect(places(withSetting)).toEqual([
    'survivor src/extra.js:1',
    ...exceptions,
    'loosened-setting redcheck.config.json:1',
  ]);
  expect(withSetting.onlyExceptions).toBe(false);
  expect(await judge(cwd, { approveExceptions: true })).toMatchObject({ verdict: 'PASS', approved: { length: 3 } });

  edit(cwd, { 'src/extra.js': undefined });
  const alone = await judge(cwd);
  expect(places(alone)).toEqual(exceptions);
  expect(alone).toMatchObject({ verdict: 'FAIL', onlyExceptions: true });
});

test('with a list of accepted survivors, a run fails only on new ones, and fixed entries drop out', async () => {
  const cwd = repository(FILES);
  const options = { cwd, concurrency: 1, causes: false };
  const { added } = await accept(options);
  commit(cwd);
  edit(cwd, { 'src/paint.js': `// Lines move.\n${PAINT}` });
  expect(await run(options)).toMatchObject({ verdict: 'PASS', findings: [], accepted: { survivors: added.length } });

  const pinned = "test('four', () => assert.deepEqual([3, 4].map(code.untested), [false, true]));";
  edit(cwd, { 'src/paint.js': PAINT + COATS, 'test/paint.test.js': testsOf('paint', EXACT, pinned) });
  expect(await run(options)).toMatchObject({ verdict: 'FAIL', findings: [{ symbol: 'coats' }] });
  await accept({ ...options, prune: true });
  const list = path.join(cwd, 'redcheck-accepted.json');
  expect(JSON.parse(fs.readFileSync(list, 'utf8'))).toEqual({ version: 1, survivors: [] });

  fs.writeFileSync(list, '{ "version": 2, "survivors": [] }');
  await expect(run(options)).rejects.toMatchObject({ kind: 'usage', remedy: 'Update redcheck.' });
});

test('in a larger project only the tests that may run the change are run', async () => {
  const unrelated = Array.from({ length: 9 }, (_, index) => [
    `test/${index}.test.js`,
    testsOf('far', "test('far', () => {});"),
  ]);
  const computed =
    "import test from 'node:test';\nconst name = '../src/' + 'paint.js';\ntest('any', () => import(name));\n";
  const cwd = repository({
    ...FILES,
    ...Object.fromEntries(unrelated),
    'src/far.js': COATS,
    'test/any.test.js': computed,
  });
  edit(cwd, { 'src/paint.js': PAINT.replace('area / 4', 'area * 0.25') });
  expect(await judge(cwd)).toMatchObject({ verdict: 'PASS', judged: { tests: 2 } });
  edit(cwd, { 'data.txt': '' });
  expect((await judge(cwd)).judged.tests).toBe(11);
});
