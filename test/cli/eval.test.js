import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { assertEval, evals, evaluate } from '../../src/app/evals/evals.ts';
import { CHANNELS, loopbackModel } from '../advisor/models.js';
import { CHECKOUT, littleProject, writeFiles } from '../app/little-project.js';
import { ageProject, PASSING, redcheck, start, testFile } from './redcheck.js';

const judge = (prompt) =>
  prompt.includes('RUDE') ? { reason: 'It is rude.', score: 0.1 } : { reason: 'Kind.', score: 0.9 };
const judging = () => loopbackModel('openai', ({ prompt }) => ({ answer: judge(prompt) }));
const POLITE = { rubric: 'It is polite.', output: 'Thank you.' };

async function json(...args) {
  const { code, stdout } = await redcheck(...args, '--json');
  return { code, ...JSON.parse(stdout) };
}

test.each(Object.keys(CHANNELS))(
  "through %s, eval judges a command's outputs, made in a scratch copy",
  async (channel) => {
    const folder = littleProject({
      'say.js':
        "require('fs').writeFileSync('litter', ''); console.log(JSON.parse(process.env.REDCHECK_INPUT).toUpperCase());",
      'evals.yaml': '\uFEFF- id: tone\r\n  rubric: It is polite.\r\n  run: node say.js\r\n  inputs: [hello, rude]\r\n',
    });
    const { flags } = await CHANNELS[channel]({ eval: judge });
    expect(await json(folder, 'eval', '--samples', '2', ...flags)).toMatchObject({
      code: 1,
      evals: [{ subjects: [{ verdict: 'pass' }, { verdict: 'fail', score: 0.1, reason: 'It is rude.' }] }],
      usage: { calls: 4 },
    });
    expect(fs.readdirSync(folder)).not.toContain('litter');
  },
);

test('a score on the threshold passes, and one under it fails', async () => {
  const options = { ...(await judging()).options, cwd: littleProject({}) };
  expect((await evaluate({ ...POLITE, threshold: 0.9 }, options)).verdict).toBe('pass');
  expect((await evaluate({ ...POLITE, threshold: 0.91 }, options)).verdict).toBe('fail');
});

test('a judge that lets the known-bad example by makes the eval vacuous', async () => {
  const { options, requests } = await judging();
  const withBad = (output) => evaluate({ ...POLITE, knownBad: { output } }, { ...options, cwd: littleProject({}) });
  expect((await withBad('Go away.')).verdict).toBe('vacuous');
  expect(requests.map(({ prompt }) => prompt).join()).not.toMatch(/Thank you|known/i);
  expect((await withBad('RUDE')).verdict).toBe('pass');
});

test.each([
  ['splits', (turn) => ({ reason: 'So.', score: turn % 2 }), 0.673],
  ['names another fault each time', (turn) => ({ reason: `Fault ${turn}.`, score: 0 }), Math.log(5)],
])('a judge that %s is unsure, which is exit 3', async (_, answerTo, entropy) => {
  const { flags } = await loopbackModel('openai', ({ task }, turn) => ({
    answer: task === 'eval' ? answerTo(turn) : { firstEntailsSecond: false, secondEntailsFirst: false },
  }));
  expect(await json(littleProject({ 'evals.yaml': [{ id: 'a', ...POLITE }] }), 'eval', ...flags)).toMatchObject({
    code: 3,
    evals: [{ verdict: 'unsure', subjects: [{ entropy: expect.closeTo(entropy) }] }],
  });
});

test('a verdict that holds in three fresh runs is promoted, and then needs no model', async () => {
  const cwd = littleProject({
    'evals.yaml': '# Mine.\n- id: tone\n  rubric: It is polite.\n  outputs: out/*.txt\n',
    'out/a.txt': 'Thank you.\n',
  });
  const { options } = await judging();
  const promoted = async (cache) => (await evals({ ...options, cwd, cache, promote: true })).promoted;
  const counts = [];
  for (const cache of [true, true, true, false, false]) counts.push(await promoted(cache));
  expect(counts).toEqual([0, 0, 0, 0, 1]);
  const written = fs.readFileSync(path.join(cwd, 'evals.yaml'), 'utf8');
  expect(written).toMatch(/# Mine[^]*value: Thank you\./);

  expect((await evals({ cwd })).verdict).toBe('PASS');
  writeFiles(cwd, { 'out/a.txt': 'No.' });
  expect((await evals({ cwd })).verdict).toBe('FAIL');
  writeFiles(cwd, { 'out/a.txt': 'Thank you.', 'evals.yaml': written.replace('polite', 'brief') });
  expect((await evals({ cwd })).verdict).toBe('UNJUDGED');
});

const [FIND, PAY] = [{ tool: 'find' }, { tool: 'pay', args: { sum: 5, to: 'kim' } }];
const EXPECTED = { calls: ['find', { tool: 'pay', args: { sum: 5 } }], never: ['wipe'] };

test.each([
  ['other calls in between', [FIND, { tool: 'log' }, PAY], 'pass'],
  ['the wrong order', [PAY, FIND], 'fail'],
  ['a repeated call', [FIND, PAY, PAY], 'fail'],
  ['a missing call', [FIND], 'fail'],
  ['a wrong argument', [FIND, { tool: 'pay', args: { sum: 50 } }], 'fail'],
  ['a forbidden call', [FIND, PAY, { tool: 'wipe' }], 'fail'],
  ['a part that is not understood', [FIND, PAY, { action: 'wipe' }], 'unjudged'],
  [
    "Anthropic's messages",
    [
      {
        role: 'assistant',
        content: [
          { type: 'text', text: 'So.' },
          { type: 'tool_use', name: 'find', input: {} },
        ],
      },
      { role: 'user', content: [{ type: 'tool_result', content: [{ tool: 'wipe' }] }] },
      { role: 'assistant', content: [{ type: 'tool_use', name: 'pay', input: { sum: 5 } }] },
    ],
    'pass',
  ],
  [
    "OpenAI's messages",
    {
      messages: [
        { role: 'user', name: 'wipe', content: 'Pay.' },
        {
          role: 'assistant',
          content: null,
          tool_calls: ['find', 'pay'].map((name) => ({ type: 'function', function: { name, arguments: '{"sum":5}' } })),
        },
        { role: 'tool', name: 'pay', content: 'Done.' },
      ],
    },
    'pass',
  ],
])('with no model, a trace with %s is judged', async (_, trace, verdict) => {
  expect((await evaluate({ ...EXPECTED, trace }, { cwd: littleProject({}) })).verdict).toBe(verdict);
});

test('only the traces whose calls are right go to the model', async () => {
  const cwd = littleProject({
    'evals.yaml': [{ id: 'pay', rubric: 'It is polite.', traces: 'traces/*', ...EXPECTED }],
    'traces/a.jsonl': [FIND, PAY].map((call) => JSON.stringify(call)).join('\r\n'),
    'traces/b.json': [PAY],
  });
  const { options, requests } = await judging();
  expect((await evals({ ...options, cwd })).evals[0].subjects).toMatchObject([
    { verdict: 'pass', decidedBy: 'model' },
    { verdict: 'fail', decidedBy: 'check' },
  ]);
  expect(requests).toHaveLength(5);
});

test('a hollow test fails with no model, and the others are judged with their mutation evidence', async () => {
  const folder = ageProject({
    'test/age.test.js': testFile(`${PASSING}\ntest('runs', () => { isAdult(77); });`),
    'evals.yaml': [{ id: 'titles', tests: 'test' }],
  });
  const { flags, requests } = await judging();
  expect((await json(folder, 'eval', ...flags)).evals[0].subjects).toMatchObject([
    { verdict: 'pass', decidedBy: 'model' },
    { verdict: 'fail', decidedBy: 'check' },
  ]);
  expect(requests[0].prompt).toMatch(/\[5, 40\][^]*The test is proven/);
  expect(requests[0].prompt).not.toContain('isAdult(77)');
});

test('the scheduled gate runs the evals last, and only if the cheap checks pass', async () => {
  const folder = ageProject({ 'evals.yaml': [{ id: 'tone', ...POLITE, output: 'RUDE' }] });
  const { options, requests } = await judging();
  const env = { REDCHECK_MODEL: options.model, OPENAI_BASE_URL: options.modelUrl };
  const lastStep = async () =>
    JSON.parse((await start(folder, ['gate', 'scheduled', '--json', '--no-cache'], env).finished).stdout).steps.at(-1);
  expect(await lastStep()).toMatchObject({ name: 'eval', verdict: 'FAIL' });
  writeFiles(folder, { 'src/age.js': 'export const isAdult = (age) => age < 18;\n' });
  expect(await lastStep()).toMatchObject({ name: 'eval', verdict: 'NOT RUN' });
  expect(requests).toHaveLength(5);
});

test('assertEval fails a test with the reason, never passes for want of a model, and asks none under mutation', async () => {
  const cwd = littleProject({});
  const { options, requests } = await judging();
  const rude = { ...POLITE, output: { text: 'RUDE', at: new Date(0) } };
  await expect(assertEval(rude, { ...options, cwd })).rejects.toMatchObject({
    name: 'AssertionError',
    message: expect.stringContaining('It is rude.'),
  });
  await expect(assertEval(POLITE, { cwd })).rejects.toMatchObject({ kind: 'unjudged' });
  vi.stubEnv('REDCHECK_LANE', cwd);
  expect((await assertEval(rude, { ...options, cwd, cache: false })).verdict).toBe('unjudged');
  expect(requests).toHaveLength(5);
});

test.each([
  ['- id: a\n  rubric: Good.\n', 'evals.yaml:1  An eval needs exactly one of'],
  ['- id: a\n  output: x\n', 'checks nothing'],
  ['- id: a\n  tests: t\n  threshold: 70\n', 'evals.yaml:3  "threshold"'],
  ['- id: a\n  tests: t\n  rubrik: x\n', 'rubrik'],
  ['- { id: a, tests: t }\n- { id: A, tests: t }\n', 'evals.yaml:2  Each eval needs an id'],
  ['- &a { id: a, output: *a }', 'aliases'],
  ['- { id: a, rubric: Good., outputs: ../beside.txt }', 'outside the project'],
  ['- { id: a, rubric: Good., outputs: none/* }', 'No file matches'],
])('the evals %j are refused', async (text, words) => {
  await expect(evals({ cwd: littleProject({ 'evals.yaml': text }) })).rejects.toMatchObject({
    kind: 'usage',
    message: expect.stringContaining(words),
  });
});

test('--score counts the mistakes of a judge that passes everything, and shows it no label', async () => {
  const set = parse(fs.readFileSync(path.join(CHECKOUT, 'labelled.yaml'), 'utf8'));
  const { flags, requests } = await judging();
  const { total } = await json(littleProject({}), 'eval', '--score', '--samples', '2', ...flags);
  expect(total).toEqual({ total: 30, right: 15, falsePasses: 15, falseFails: 0, unsure: 0 });
  const sent = requests.map(({ prompt }) => prompt).join();
  expect(set.filter(({ id }) => sent.includes(id))).toEqual([]);
  expect(sent).not.toContain('label');
});
