import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CHANNELS, everythingIn, loopbackModel } from '../advisor/models.js';
import { runnableProject } from '../app/little-project.js';
import { redcheck } from './redcheck.js';

const SOURCE = `// MARK-comment
const NOTE = 'MARK-constant';
export const isHeavy = (kg) => kg > 30;
export const needsSignature = (dollars) => dollars >= 1000;
export const isOpen = (hour) => hour >= 8 && hour < 18;
export const label = (name) => name.trim().toUpperCase();
export const note = () => NOTE;
`;

const LEDGER = `
- { id: KG.1, rule: A parcel of more than 30 kg is heavy. }
- { id: SIGN.1, rule: "A value over $1,000 needs a signature." }
- { id: HOUR.1, rule: The counter is open at any hour between 8 and 18. }
- { id: NAME.1, rule: Addressees are printed in capitals. }
`;

const project = (...tests) =>
  runnableProject({
    'package.json': { name: 'post', type: 'module', scripts: { test: 'node --test' } },
    'requirements.yaml': LEDGER,
    'src/post.js': SOURCE,
    'test/post.test.js': [
      "import assert from 'node:assert';",
      "import test from 'node:test';",
      "import * as post from '../src/post.js';",
      ...tests.map(([title, call, value]) => `test('${title}', () => assert.equal(post.${call}, ${value}));`),
    ].join('\n'),
  });

async function json(...args) {
  const { code, stdout } = await redcheck(...args, '--json', '--concurrency', '1');
  return { code, ...JSON.parse(stdout) };
}

const against = (relation) => ({ reason: 'It differs.', requirement: 'KG.1', quote: 'more than 30 kg', relation });
const change = (replace) => ({ file: 'src/post.js', find: 'kg > 30', replace });
const READING = {
  claims: {
    claims: [{ rule: 'A parcel of 50 kg is heavy.', tests: ['heavy'] }],
    alternatives: ['from 40', 'never', 'broken', 'rounds'].map((description) => ({ description })),
  },
  compare: {
    claims: [against('weaker')],
    alternatives: [
      against('violates'),
      against('violates'),
      against('violates'),
      { reason: 'Fine.', relation: 'allowed' },
    ],
  },
  patch: { edits: [change('kg > 40'), change('false'), change('kg >')] },
};
const HEAVY = ['[KG.1] heavy', 'isHeavy(50)', true];

test.each(Object.keys(CHANNELS))('through %s, claims confirms only what really passes', async (channel) => {
  const folder = project(HEAVY);
  const before = everythingIn(path.join(folder, 'src'));
  const { flags, calls } = await CHANNELS[channel](READING);
  const result = await json(folder, 'claims', 'test/post.test.js', '--samples', '2', ...flags);
  expect(result).toMatchObject({ code: 0, requirements: ['KG.1'], claims: [{ comparison: { relation: 'weaker' } }] });
  expect(result.alternatives.map(({ attempt }) => attempt?.outcome)).toEqual([
    'confirmed',
    'refuted',
    'untried',
    undefined,
  ]);
  expect(everythingIn(path.join(folder, 'src'))).toBe(before);

  const [first, second, , last] = calls();
  expect(calls().map(({ task }) => task)).toEqual(['claims', 'compare', 'compare', 'patch']);
  expect(first.prompt).toContain('isHeavy(50)');
  expect(first.files ?? []).toEqual([]);
  expect(JSON.stringify(first)).not.toMatch(/MARK-|more than 30/);
  expect(second.prompt).not.toMatch(/MARK-|isHeavy/);
  expect(last.prompt).toContain('MARK-constant');
});

test('claims sends no source file as a test, and takes no edit to a test', async () => {
  const folder = project(HEAVY);
  const edits = [{ file: 'test/post.test.js', find: 'true', replace: '1' }, null, null];
  const { flags, calls } = await CHANNELS.openai({ ...READING, patch: { edits } });
  expect((await json(folder, 'claims', 'src/post.js', ...flags)).code).toBe(2);
  expect(calls()).toEqual([]);
  const { code, error } = await json(folder, 'claims', 'test/post.test.js', ...flags);
  expect([code, error.message]).toEqual([3, expect.stringContaining('"file" must be one of src/post.js')]);
});

const LOWER = ['[NAME.1] lower', "label('ada')", "'ada'"];
const OPINION = { quote: 'printed in capitals', reason: 'It expects lower case.', verdict: 'test' };

test('triage asks no model where a limit decides, and edits nothing', async () => {
  const folder = project(
    ['[KG.1] thirty', 'isHeavy(30)', true],
    ['[SIGN.1] a thousand', 'needsSignature(1000)', false],
    ['[HOUR.1] closing', 'isOpen(18)', true],
    ['[KG.1] far off', 'isHeavy(5)', true],
    ['untied', 'isHeavy(5)', true],
    HEAVY,
  );
  const before = everythingIn(folder);
  const { code, tests } = await json(folder, 'triage');
  expect(tests.map(({ verdict, quote }) => [verdict, quote])).toEqual([
    ['test', 'more than 30 kg'],
    ['code', 'over $1,000'],
    ['wording', 'between 8 and 18'],
    ['unjudged', undefined],
    ['unjudged', undefined],
  ]);
  expect([code, everythingIn(folder)]).toEqual([3, before]);

  const { flags, calls } = await CHANNELS.openai({ triage: OPINION });
  const one = await redcheck(folder, 'triage', 'A THOUSAND', ...flags);
  expect(one).toMatchObject({ code: 0, stdout: expect.stringContaining('The code is wrong.') });
  expect(calls()).toEqual([]);
});

test.each(Object.keys(CHANNELS))('through %s, triage quotes the requirement', async (channel) => {
  const { flags } = await CHANNELS[channel]({ triage: OPINION });
  const result = await json(project(LOWER), 'triage', 'test/post.test.js > lower', '--samples', '2', ...flags);
  expect(result).toMatchObject({
    code: 0,
    tests: [{ ...OPINION, requirement: 'NAME.1', decidedBy: 'model', entropy: 0 }],
  });
});

test('triage is unsure when the samples split, and takes no made-up quotation', async () => {
  const folder = project(LOWER);
  const split = await loopbackModel('openai', (_, turn) => ({
    answer: { ...OPINION, verdict: turn % 2 ? 'code' : 'test' },
  }));
  expect(await json(folder, 'triage', ...split.flags)).toMatchObject({ code: 3, tests: [{ verdict: 'unsure' }] });
  const { flags } = await CHANNELS.anthropic({ triage: { ...OPINION, quote: 'never in lower case' } });
  expect(await json(folder, 'triage', ...flags)).toMatchObject({ code: 3, error: { kind: 'unjudged' } });
});

const BREAK = { file: 'src/post.js', find: '.toUpperCase()', replace: '', note: 'The case is left alone.' };

test.each([
  ['command', 'ada', 'verified'],
  ['anthropic', 'ADA', 'vacuous'],
  ['openai', 'ada', 'verified'],
])('through %s, a suggested break makes a rule tested with "%s" %s', async (channel, name, state) => {
  const folder = project(HEAVY, ['[NAME.1] MARK-test', `label('${name}')`, "'ADA'"]);
  const { flags, calls } = await CHANNELS[channel]({ suggest: { breaks: [BREAK] } });
  const { requirements } = await json(folder, 'verify', 'KG.1', 'NAME.1', '--suggest', '--accept', ...flags);
  expect(requirements[1]).toMatchObject({ state, suggestedBy: expect.stringContaining(channel) });
  expect(calls()).toHaveLength(1);
  expect(calls()[0].prompt).not.toContain('MARK-test');
  expect(fs.readFileSync(path.join(folder, 'requirements.yaml'), 'utf8')).toContain(BREAK.note);
  expect((await redcheck(folder, 'status')).stdout).toMatch(new RegExp(`NAME.1 +${state}`));
});

test.each([[['claims', 'test/post.test.js']], [['verify', '--suggest']], [['eval', '--score']]])(
  '%j with no model is bad usage',
  async (args) => {
    expect(await redcheck(project(HEAVY), ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--model-command'),
    });
  },
);
