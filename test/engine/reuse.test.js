import fs from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { run } from '../../dist/index.js';
import { runnableProject, writeFiles } from '../app/little-project.js';
import { edit } from '../app/repository.js';

const testFile = (source, body) => `import assert from 'node:assert';
import fs from 'node:fs';
import test from 'node:test';
import { same } from './helper.js';
import * as code from '../src/${source}.js';
${body}
`;

/** Each file with the texts that an edit may give it. Every mix of them is green, and each changes some verdict. */
const VARIANTS = {
  'src/limit.js': ['export const LIMIT = 18;\n', 'export const LIMIT = 17;\n'],
  'src/age.js': [
    "import { LIMIT } from './limit.js';\nexport const isAdult = (age) => age >= LIMIT;\n",
    "import { LIMIT } from './limit.js';\nexport const isAdult = (age) => age >= LIMIT && age < 200;\n",
  ],
  'src/fee.js': ['export const fee = (days) => days * 2;\n', 'export const fee = (days) => days + days;\n'],
  'test/helper.js': [
    "import assert from 'node:assert';\nexport const same = assert.equal;\n",
    'export const same = () => {};\n',
  ],
  'test/ages.json': ['[[5, false], [40, true]]', '[[5, false], [18, true]]', '[[40, true]]'],
  'test/age.test.js': [
    testFile(
      'age',
      "test('ages', () => { for (const [age, is] of JSON.parse(fs.readFileSync('test/ages.json'))) same(code.isAdult(age), is); });",
    ),
    testFile('age', "test('a child', () => assert.equal(code.isAdult(16), false));"),
  ],
  'test/fee.test.js': [
    testFile(
      'fee',
      `test('fees', () => {
        const days = fs.existsSync('test/days.txt') ? Number(fs.readFileSync('test/days.txt')) : 0;
        // Only a mutant makes it read this file.
        if (code.fee(days) !== days * 2) assert.equal(fs.readFileSync('test/mood.txt', 'utf8'), 'lenient');
      });`,
    ),
  ],
  'test/days.txt': [undefined, '2', '5'],
  'test/mood.txt': ['strict', 'lenient'],
  'test/more.test.js': [undefined, testFile('fee', "test('a week', () => assert.equal(code.fee(7), 14));")],
};

function project(files = {}) {
  const cwd = runnableProject({ 'package.json': { type: 'module', scripts: { test: 'node --test test/*.test.js' } } });
  for (const [file, [text]] of Object.entries(VARIANTS)) edit(cwd, { [file]: text });
  writeFiles(cwd, files);
  return cwd;
}

const judge = async (cwd, options) => (await run({ cwd, concurrency: 1, causes: false, ...options })).result;
const statuses = ({ mutants }) => Object.fromEntries(mutants.map(({ id, status }) => [id, status]));
const cacheOf = (cwd) => path.join(cwd, '.redcheck/cache');

test('after any edits to sources, tests, helpers and data, a cached run equals a cold one', async () => {
  const [warm, cold] = [project(), project()];
  const files = Object.keys(VARIANTS).filter((file) => VARIANTS[file].length > 1);
  const rounds = Number(process.env.REUSE_ROUNDS ?? 1);
  const orders = fc.shuffledSubarray(files, { minLength: files.length });
  const turns = new Map();
  let reused = 0;
  await judge(warm);
  for (const file of (await fc.sample(orders, { seed: 5, numRuns: rounds })).flat()) {
    turns.set(file, (turns.get(file) ?? 0) + 1);
    for (const cwd of [warm, cold]) edit(cwd, { [file]: VARIANTS[file][turns.get(file) % VARIANTS[file].length] });
    const [cached, fresh] = await Promise.all([judge(warm), judge(cold, { cache: false })]);
    expect(statuses(cached), `after an edit to ${file}`).toEqual(statuses(fresh));
    expect(fresh.reused).toBe(0);
    reused += cached.reused;
  }
  expect(reused).toBeGreaterThan(0);
});

test('an edit to one test keeps the verdicts of the others; a lockfile, a variable or damage keeps none', async () => {
  const cwd = project({ 'package-lock.json': '{}', 'README.md': '' });
  const first = await judge(cwd);
  const ofFee = first.mutants.filter(({ file }) => file === 'src/fee.js');
  writeFiles(cwd, { 'test/age.test.js': VARIANTS['test/age.test.js'][1], 'README.md': 'News' });
  const second = await judge(cwd);
  expect(second.reused).toBe(ofFee.length);

  writeFiles(cwd, { 'package-lock.json': '{ }' });
  expect((await judge(cwd)).reused).toBe(0);

  vi.stubEnv('FEATURE', 'on');
  onTestFinished(() => vi.unstubAllEnvs());
  expect((await judge(cwd)).reused).toBe(0);

  for (const name of fs.readdirSync(cacheOf(cwd))) {
    const bytes = fs.readFileSync(path.join(cacheOf(cwd), name));
    fs.writeFileSync(path.join(cacheOf(cwd), name), bytes.toString('latin1').replaceAll('Killed', 'Nibble'), 'latin1');
  }
  const afterDamage = await judge(cwd);
  expect(afterDamage.reused).toBe(0);
  expect(statuses(afterDamage)).toEqual(statuses(second));
});

test('a file that a package reads once counts for every test that uses the package', async () => {
  const strictly = (source) => `const { strict } = require('mood');
    test('six', () => { const { n } = require('../src/${source}.js'); if (strict) expect(n).toBe(6); });`;
  const cwd = runnableProject({
    'package.json': { name: 'p', type: 'commonjs', scripts: { test: 'vitest run --globals' } },
    'node_modules/mood/index.js': "exports.strict = require('node:fs').readFileSync('mood.txt', 'utf8') === 'strict';",
    'mood.txt': 'strict',
    'src/a.js': 'exports.n = 6;\n',
    'src/b.js': 'exports.n = 6;\n',
    'test/a.test.js': strictly('a'),
    'test/b.test.js': strictly('b'),
  });
  expect(Object.values(statuses(await judge(cwd)))).toEqual(['Killed', 'Killed']);
  writeFiles(cwd, { 'mood.txt': 'lenient' });
  expect(Object.values(statuses(await judge(cwd)))).toEqual(['Survived', 'Survived']);
});

test('an interrupted run resumes, and two runs at once agree with a cold one', async () => {
  const cwd = project({ 'test/helper.js': VARIANTS['test/helper.js'][1] });
  const stop = new AbortController();
  const onProgress = ({ phase, done }) => phase === 'mutants' && done === 4 && stop.abort();
  await expect(judge(cwd, { signal: stop.signal, onProgress })).rejects.toThrow('abort');

  const both = await Promise.all([judge(cwd), judge(cwd)]);
  // The slower of the two may find all that the quicker has judged.
  const resumed = Math.min(...both.map(({ reused }) => reused));
  expect(resumed).toBeGreaterThan(0);
  expect(resumed).toBeLessThan(both[0].mutants.length);
  const results = [...both, await judge(cwd)];
  expect(results.map(statuses)).toEqual(Array(3).fill(statuses(await judge(cwd, { cache: false }))));
});

test('nothing is kept of a run during which a file changed, or of a test that reads outside the project', async () => {
  const cwd = project();
  const touch = () => writeFiles(cwd, { 'test/mood.txt': 'strict' });
  await judge(cwd, { onProgress: ({ phase }) => phase === 'baseline' && touch() });
  expect((await judge(cwd)).reused).toBe(0);

  const outside = path.join(cwd, '../outside.txt');
  const body = `test('fees', () => assert.equal(code.fee(3) === 6 || fs.existsSync(${JSON.stringify(outside)}), true));`;
  writeFiles(cwd, { 'test/fee.test.js': testFile('fee', body) });
  const fee = async () => new Set((await judge(cwd, { paths: ['src/fee.js'] })).mutants.map(({ status }) => status));
  expect(await fee()).toEqual(new Set(['Killed']));
  fs.writeFileSync(outside, '');
  expect(await fee()).toEqual(new Set(['Survived']));
});
