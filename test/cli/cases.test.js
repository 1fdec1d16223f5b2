import fs from 'node:fs';
import path from 'node:path';
import { x } from 'tinyexec';
import { expect, test } from 'vitest';
import { boundariesOf } from '../../src/checks/cases/boundaries.ts';
import { digestOf } from '../../src/host/digest.ts';
import { signatureOf } from '../../src/languages/javascript/cases/signature.ts';
import { CHANNELS, everythingIn, loopbackModel } from '../advisor/models.js';
import { CHECKOUT, littleProject, runnableProject, writeFiles } from '../app/little-project.js';
import { redcheck } from './redcheck.js';

const RULE = 'A parcel weighing more than 30 kg is refused.';
const LEDGER = { 'requirements.yaml': `- id: SHIP.010\n  rule: ${RULE}\n` };
const ANSWER = {
  examples: [{ input: { kg: 45 }, expected: 'refused', why: "It's `far` ${over}" }],
  questions: ['Is the packaging weighed?'],
};

const read = (folder, file) => fs.readFileSync(path.join(folder, file), 'utf8');
const edit = (folder, file, change) => writeFiles(folder, { [file]: change(read(folder, file)) });
const json = async (...args) => JSON.parse((await redcheck(...args, '--json')).stdout);
const node = (cwd, ...args) => x(process.execPath, args, { nodeOptions: { cwd } });
const program = (file) => path.join(CHECKOUT, 'node_modules', file);

test.each([
  [RULE, '29.9 no, 30 no, 30.1 yes'],
  ['Postage is free on orders of $50.00 or more.', '49.99 no, 50 yes, 50.01 yes'],
  ['A label holds no more than 35 characters.', '34 yes, 35 yes, 36 no'],
  ['A dose under 0.25 mg is refused.', '0.24 yes, 0.25 no, 0.26 no'],
  ['Any hour between 8 and 18, both included.', '7 no, 8 yes, 9 yes, 17 yes, 18 yes, 19 no'],
  ['We open from 9 to 17.', '8 no, 9 yes, 10 yes'],
  ['Any hour between 8 and 18.', ''],
])('"%s" has the rows %s', (rule, rows) => {
  const { cases } = boundariesOf(rule);
  expect(cases.map(({ value, applies }) => `${value} ${applies ? 'yes' : 'no'}`).join(', ')).toBe(rows);
});

test('a limit that the wording leaves open becomes a question', () => {
  expect(boundariesOf('We open from 9 to 17.').questions).toEqual([expect.stringContaining('exactly 17')]);
});

const CALLS = {
  'SHIP.010': "counter.weighIn(value) === 'refused'",
  'SHIP.020': 'counter.postageCents(Math.round(value * 100)) === 0',
  'SHIP.030': "counter.formatOf(value) === 'letter'",
  'SHIP.040': 'counter.needsSignature(value)',
  'PICK.010': 'collections.collectionIsFree(value)',
  'PICK.020': 'collections.canBookAt(value)',
  'PICK.030': 'new collections.Van().load(value)',
  'PICK.040': "collections.shouldMerge(Array(value).fill('stop'))",
  'LOCK.010': "lockers.lockerState(value) === 'blocked'",
  'LOCK.020': 'lockers.chargesStorage(value)',
  'CLAIM.010': 'claims.fileClaim({ daysSinceDelivery: value, dollars: 1, photos: [] }).accepted',
  'CLAIM.020': "claims.handlerFor({ daysSinceDelivery: 1, dollars: value, photos: [] }) === 'supervisor'",
};

test('with no model, the emitted tests fail on the five wrong tickets and pass on the seven right ones', async () => {
  const folder = runnableProject({});
  fs.cpSync(path.join(CHECKOUT, 'test/fixtures/tickets'), folder, { recursive: true });
  const { tables } = await json(folder, 'cases', 'requirements.yaml', '--emit');
  const filled = tables.filter(({ id }) => id in CALLS);
  for (const { id, test: emitted } of filled) {
    const [module] = /\w+(?=\.)/.exec(CALLS[id]);
    const fill = (text) => text.replace(/throw new Error.*/, () => `return ${CALLS[id]};`);
    edit(folder, emitted.file, (text) => `import * as ${module} from '../src/${module}';\n${fill(text)}`);
  }
  const files = filled.map((table) => table.test.file);
  const flags = ['--reporter=json', '--outputFile=results.json', '--no-isolate', '--maxWorkers=1'];
  await node(folder, program('vitest/vitest.mjs'), 'run', ...flags, ...files);
  const { testResults } = JSON.parse(fs.readFileSync(path.join(folder, 'results.json'), 'utf8'));
  const red = testResults
    .flatMap(({ assertionResults }) => assertionResults)
    .filter(({ status }) => status !== 'passed');
  expect(testResults.filter(({ status }) => status === 'passed')).toHaveLength(7);
  expect(
    red.map(({ ancestorTitles, title }) => `${ancestorTitles[0].split(' ')[0]} ${title.split(' ')[0]}`).sort(),
  ).toEqual(['[CLAIM.010] 14', '[LOCK.010] 3', '[PICK.020] 18', '[SHIP.010] 30', '[SHIP.040] 1000']);
});

test.each([
  ['node --test', 'test/a.test.mjs', 'test/ship-010.cases.test.mjs', ['--test']],
  ['mocha', 'test/a.js', 'test/ship-010.cases.js', [program('mocha/bin/mocha.js')]],
  ['jest', 'src/a.spec.js', 'src/ship-010.cases.spec.js', [program('jest/bin/jest.js')]],
])('under %s, an emitted test is red until its calls are filled in', async (script, usual, emitted, args) => {
  const folder = runnableProject({ ...LEDGER, 'package.json': { scripts: { test: script } }, [usual]: '' });
  const { flags } = await CHANNELS.command({ cases: ANSWER });
  await redcheck(folder, 'cases', 'SHIP.010', '--emit', ...flags);
  const before = await node(folder, ...args, emitted);
  expect(before.exitCode).not.toBe(0);
  expect(before.stdout + before.stderr).toContain('Fill in ruleApplies()');
  edit(folder, emitted, (text) =>
    text.replace(/throw .*/, 'return value > 30;').replace(/throw .*/, "return input.kg > 30 ? 'refused' : 'taken';"),
  );
  expect((await redcheck(folder, 'cases', 'SHIP.010', '--emit')).stdout).toContain(`Kept ${emitted}`);
  expect((await node(folder, ...args, emitted)).exitCode).toBe(0);
});

const MARKED = {
  ...LEDGER,
  'package.json': { name: 'MARK-name', scripts: { test: 'vitest' } },
  'src/scale.ts': `// MARK-head
    const LIMIT = 'MARK-constant';
    /** MARK-doc */
    export function weigh(kg: number /* MARK-inside */, unit = 'MARK-default'): string { return 'MARK-body' + LIMIT; }`,
  'test/scale.test.ts': "it('[SHIP.010] MARK-test', () => {});",
};

test.each(Object.keys(CHANNELS))('through %s, a model adds rows and sees no marker of the project', async (channel) => {
  const folder = littleProject(MARKED);
  const { flags, calls } = await CHANNELS[channel]({ cases: ANSWER });
  const { tables, usage } = await json(folder, 'cases', 'ship.010', '--signature', 'src/scale.ts#weigh', ...flags);
  expect(tables[0]).toMatchObject({ ...ANSWER, signature: 'function weigh(kg: number, unit = …): string' });
  expect(usage.calls).toBe(1);
  const [{ prompt, files = [], cwd, env }] = calls();
  expect(prompt).toContain(RULE);
  expect(files).toEqual([]);
  expect(JSON.stringify([prompt, cwd, env])).not.toMatch(/MARK-|my project(?!\/model)/);
  expect(read(folder, 'redcheck-cases/SHIP.010.yaml')).toContain(`digest: ${digestOf(`${prompt.trimEnd()}\n`)}`);
});

test.each([
  [
    'export const f = async ({ a = 7, [K]: b }: O, ...r: 30[]) => a;',
    'f',
    'async function f({ a = …, […]: b }: O, ...r: number[])',
  ],
  [
    'class A { m(a) {} } class B { m(@Max(9) b: typeof N): "x" | -1 {} }',
    'B.m',
    'function B.m(b: unknown): "x" | number',
  ],
  ['exports.f = function (a = (b = 4) => 5) {};', 'f', 'function f(a = …)'],
  ['export const LIMIT = 30;', 'LIMIT', undefined],
])('the signature in `%s` gives no value away', (text, name, signature) => {
  expect(signatureOf({ file: 'a.ts', text }, name)).toBe(signature);
});

test('--show-prompt prints the prompt, and sends and writes nothing', async () => {
  const folder = littleProject(MARKED);
  const before = everythingIn(folder);
  const { flags, calls } = await CHANNELS.command({ cases: ANSWER });
  const { prompts } = await json(folder, 'cases', 'SHIP.010', '--emit', '--show-prompt', ...flags);
  expect([calls(), everythingIn(folder)]).toEqual([[], before]);
  await redcheck(folder, 'cases', 'SHIP.010', ...flags);
  expect(prompts).toEqual([calls()[0].prompt]);
});

test('a reviewed table is kept, shows in status, and goes stale with its rule', async () => {
  const folder = littleProject(LEDGER);
  const state = async () => (await json(folder, 'status')).requirements[0].independentCases;
  expect(await state()).toBe('none');
  expect((await json(folder, 'cases', 'SHIP.010')).cases[1]).toMatchObject({ value: 30, applies: false });
  const file = 'redcheck-cases/SHIP.010.yaml';
  edit(folder, file, (text) =>
    text.replace('cases:', 'cases:\n  # Mine.\n  - { limit: heavy, value: 99, applies: true }'),
  );
  const { flags, calls } = await CHANNELS.command({ cases: ANSWER });
  expect((await json(folder, 'cases', file, ...flags)).cases).toHaveLength(4);
  expect(read(folder, file)).toMatch(/# Mine[^]*packaging/);
  expect(calls()[0].prompt).not.toContain('heavy');
  expect((await redcheck(folder, 'status')).stdout).toContain('independent cases');

  edit(folder, 'requirements.yaml', (text) => text.replace('30', '25'));
  expect(await state()).toBe('stale');
  expect(await redcheck(folder, 'cases', 'SHIP.010')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--force'),
  });
  expect((await json(folder, 'cases', 'SHIP.010', '--force')).cases[1].value).toBe(25);
});

test('a ticket in prose is one rule, code is none, and a rule with no case is exit 3', async () => {
  const folder = littleProject({ ...MARKED, 'a ticket.md': `\uFEFF# Weight\r\n\r\n${RULE}`, 'b.txt': 'Be kind.' });
  expect((await json(folder, 'cases', 'a ticket.md')).cases[1]).toMatchObject({ id: 'a-ticket', value: 30 });
  expect((await redcheck(folder, 'cases', 'src/scale.ts')).code).toBe(2);
  expect((await redcheck(folder, 'cases', 'b.txt')).code).toBe(3);
});

test('a model error is exit 3, and leaves no table', async () => {
  const folder = littleProject(LEDGER);
  const { flags } = await loopbackModel('anthropic', () => ({ text: '{"examples": [', stop: 'length' }));
  expect((await redcheck(folder, 'cases', 'SHIP.010', ...flags)).code).toBe(3);
  expect(fs.readdirSync(folder)).toEqual(['requirements.yaml']);
});

test("a project's files cannot say where a key is sent", async () => {
  const [own, other] = await Promise.all([0, 1].map(() => loopbackModel('openai', () => ({ answer: ANSWER }))));
  const { modelUrl } = other.options;
  const folder = littleProject({
    ...LEDGER,
    'redcheck.config.json': { modelUrl },
    '.env': `OPENAI_BASE_URL=${modelUrl}`,
  });
  expect((await redcheck(folder, 'cases', 'SHIP.010', ...own.flags)).stderr).toContain('unknown key, "modelUrl"');
  fs.rmSync(path.join(folder, 'redcheck.config.json'));
  await redcheck(folder, 'cases', 'SHIP.010', ...own.flags);
  expect([own.requests.length, other.requests.length]).toEqual([1, 0]);
});
