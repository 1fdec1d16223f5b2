import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { status } from '../../../src/app/requirements/status.ts';
import { redcheck } from '../../cli/redcheck.js';
import { CHECKOUT, runnableProject, writeFiles } from '../little-project.js';

const RECEIPT = 'redcheck-receipts/AGE.010.json';
const FILES = {
  'package.json': '{ "name": "age", "scripts": { "test": "mocha" } }\n',
  'README.md': '# Age\n',
  'src/limits.js': 'exports.ADULT = 18;\n',
  'src/age.js': "const { ADULT } = require('./limits.js');\nexports.isAdult = (age) => age >= ADULT;\n",
  'src/name.js': 'exports.shout = (name) => name.toUpperCase();\n',
  'test/ages.json': '[17, 18]\n',
  'test/age.test.js': `const assert = require('node:assert');
const { isAdult } = require('../src/age.js');
const ages = JSON.parse(require('node:fs').readFileSync(__dirname + '/ages.json', 'utf8'));
it('[AGE.010] tells adults', () => assert.deepEqual(ages.map(isAdult), [false, true]));
`,
  'test/name.test.js': "const { shout } = require('../src/name.js');\nit('shouts', () => shout('a'));\n",
  'requirements.yaml': `- id: AGE.010
  rule: Anyone aged 18 or over is an adult.
  critical: true
  controls:
    - { file: src/age.js, find: age >= ADULT, replace: 'true' }
`,
};

let holder;
beforeAll(async () => {
  holder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'receipts-')));
  fs.symlinkSync(path.join(CHECKOUT, 'node_modules'), path.join(holder, 'node_modules'), 'junction');
  writeFiles(path.join(holder, 'age'), FILES);
  expect(await redcheck(path.join(holder, 'age'), 'verify')).toMatchObject({ code: 0 });
});
afterAll(() => fs.rmSync(holder, { recursive: true, force: true }));

const read = (folder, file) => fs.readFileSync(path.join(folder, file), 'utf8');

/** Another checkout of the verified project, with its files changed by the functions given. */
function checkout(edits = {}) {
  const files = { ...FILES, [RECEIPT]: read(path.join(holder, 'age'), RECEIPT) };
  for (const [file, edit] of Object.entries(edits)) files[file] = edit(files[file] ?? '');
  return runnableProject(files);
}

const swap = (from, to) => (text) => text.replace(from, to);
const add = (more) => (text) => text + more;
const stateOf = async (cwd) => (await status({ cwd })).requirements[0].state;

test.each([
  ["the rule's wording", 'requirements.yaml', swap('Anyone', 'Everyone')],
  ['whether it is critical', 'requirements.yaml', swap('critical: true', 'critical: false')],
  ['its control', 'requirements.yaml', swap("'true'", "'false'")],
  ['its list of tests', 'requirements.yaml', add('  tests: [shouts]\n')],
  ['the source', 'src/age.js', swap('>=', '>')],
  ['a module that the source imports', 'src/limits.js', swap('18', '21')],
  ['its test', 'test/age.test.js', swap('deepEqual', 'ok')],
  ['data that its test reads', 'test/ages.json', swap('17', '3')],
  ['a tag in another test file', 'test/name.test.js', swap('shouts', '[AGE.010] shouts')],
  ['the manifest', 'package.json', swap('mocha', 'mocha --bail')],
  ['a lockfile', 'package-lock.json', add('{}')],
  ["the runner's settings", '.mocharc.json', add('{}')],
  ["redcheck's way of running tests", 'redcheck.config.json', add('{ "runner": "mocha -b" }')],
  ['the version of the tool', RECEIPT, swap(/"version": ".*"/, '"version": "0.0.1"')],
  ['the format', RECEIPT, swap('"format": 1', '"format": 2')],
  ['the recorded result', RECEIPT, swap('"caught"', '"unnoticed"')],
  ['the recorded inputs', RECEIPT, swap('"src/limits.js",', '')],
])('a change to %s makes the receipt stale', async (_, file, edit) => {
  expect(await stateOf(checkout({ [file]: edit }))).toBe('stale');
});

test('unrelated edits and line ends leave the receipt current', async () => {
  const unrelated = {
    'README.md': add('More.\n'),
    'src/name.js': add('exports.whisper = (name) => name;\n'),
    'src/new.js': add('exports.one = 1;\n'),
    'test/name.test.js': swap('shouts', 'is loud'),
    'requirements.yaml': (text) => `# Rules\n${text}- id: AGE.020\n  rule: Another.\n`,
  };
  expect(await stateOf(checkout(unrelated))).toBe('verified');
  const windows = Object.fromEntries([...Object.keys(FILES), RECEIPT].map((file) => [file, swap(/\n/g, '\r\n')]));
  expect(await stateOf(checkout(windows))).toBe('verified');
});

test('verifying again leaves an unchanged receipt as it is, and removes that of a rule which is gone', async () => {
  const folder = checkout();
  writeFiles(folder, { 'redcheck-receipts/OLD.010.json': read(folder, RECEIPT), 'redcheck-receipts/notes.json': '{}' });
  fs.utimesSync(path.join(folder, RECEIPT), 0, 0);
  await redcheck(folder, 'verify');
  expect(fs.statSync(path.join(folder, RECEIPT)).mtimeMs).toBe(0);
  expect(fs.readdirSync(path.join(folder, 'redcheck-receipts'))).toEqual(['AGE.010.json', 'notes.json']);
});

test('a receipt cut off anywhere is stale', async () => {
  const folder = checkout();
  const whole = read(folder, RECEIPT).trimEnd();
  for (const text of ['', 'null', '{ "format": 1, "state": "verified" }', whole.slice(0, 200), whole.slice(0, -1)]) {
    writeFiles(folder, { [RECEIPT]: text });
    expect(await stateOf(folder)).toBe('stale');
  }
});

test('a current receipt is READY, and a truncated one is BLOCKED', async () => {
  expect(await redcheck(checkout(), 'release-check')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^READY/),
  });
  const truncated = checkout({ [RECEIPT]: (text) => text.slice(0, 200) });
  expect(await redcheck(truncated, 'release-check')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^BLOCKED[^]*damaged/),
  });
});

test('a forged receipt is BLOCKED, even with a correct digest', async () => {
  const { openBooks } = await import('../../../src/app/requirements/books.ts');
  const { writeReceipts } = await import('../../../src/app/requirements/receipts.ts');
  const folder = checkout({ 'test/age.test.js': swap('deepEqual', 'ok') });
  const books = await openBooks({ place: { folder, root: folder }, config: {} });
  const { id, rule, critical, state, proposed, tests, controls, limits, inputs } = JSON.parse(read(folder, RECEIPT));
  const judgement = { id, rule, critical, state, proposed, tests, controls, limits };
  writeReceipts(books, [{ requirement: books.ledger[0], judgement, inputs, reached: [] }], Infinity);
  expect(await stateOf(folder)).toBe('verified');
  expect(await redcheck(folder, 'release-check')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^BLOCKED[^]*vacuous/),
  });
});
