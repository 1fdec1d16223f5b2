import { expect, test } from 'vitest';
import { boundariesOf } from '../../src/checks/cases/boundaries.ts';
import { additionsTo, tableOf } from '../../src/checks/cases/table.ts';
import { digestOf } from '../../src/host/digest.ts';
import { scripted } from './advisor.js';
import { refusalOf } from './refusal.js';

const rowsOf = (rule) =>
  boundariesOf(rule)
    .cases.map(({ value, applies }) => (applies ? `${value}` : `(${value})`))
    .join(' ');

test.each([
  ['$50 or more', '(49.99) 50 50.01'],
  ['at most 3 guests', '2 3 (4)'],
  ['over 3', '(2) (3) 4'],
  ['under 0.125 kg', '0.124 (0.125) (0.126)'],
  ['under 1.0005 s', '1.0004 (1.0005) (1.0006)'],
  ['between 1 and 3, both included', '(0) 1 2 3 (4)'],
  ['from 9 to 10', '(8) 9'],
  ['over 5 days and under 9 days, or 2', '(4) (5) 6 8 (9) (10)'],
  ...['%', 'kg', 'tonnes', 'lb', 'oz', 'cm', 'm', 'km', 'litres'].map((unit) => [
    `over 30 ${unit}`,
    '(29.9) (30) 30.1',
  ]),
])('"%s" has the rows %s', (rule, rows) => {
  expect(rowsOf(rule)).toBe(rows);
});

test('a table holds its rule, the digest of that alone, and a question for each open number', () => {
  const rule = 'Over 5 guests pay after 3 days.';
  expect(tableOf({ id: 'A.1', rule })).toEqual({
    id: 'A.1',
    rule,
    wording: digestOf(rule),
    digest: digestOf(rule),
    cases: [4, 5, 6].map((value) => ({ limit: 'Over 5 guests', value, applies: value > 5 })),
    examples: [],
    questions: ['Is 3 a limit in "3 days", and if so, what happens at exactly 3?'],
  });
});

const ANSWER = { examples: [{ input: { n: 9 }, expected: true, why: 'Many.' }], questions: ['And children?'] };

test('a model sees the rule, its rows and the signature, and none of the edits to the table', async () => {
  const advisor = scripted({ cases: ANSWER });
  const added = await additionsTo({ rule: 'Over 5.', cases: [{ value: 77 }] }, 'f(n)', advisor);
  expect(added).toEqual({ ...ANSWER, signature: 'f(n)', model: 'scripted', digest: expect.any(String) });
  const rows = [4, 5, 6].map((value) => JSON.stringify({ limit: 'Over 5', value, applies: value > 5 })).join('\n');
  expect(advisor.prompts).toEqual([
    {
      task: 'cases',
      instructions: expect.stringContaining('Never guess an outcome.'),
      material: { requirement: 'Over 5.', signature: 'f(n)', 'rows already listed': rows },
    },
  ]);
});

test('the digest is that of the whole prompt', async () => {
  const advisor = scripted();
  const added = await additionsTo({ rule: 'Staff may edit.' }, undefined, advisor);
  const [prompt] = advisor.shown;
  expect(added).toEqual({ model: 'none', digest: digestOf(prompt), examples: [], questions: [] });
  expect(prompt.match(/title=.*/g)).toEqual(['title="requirement">']);
});

test.each([
  ['examples', 41],
  ['questions', 21],
])('an answer whose %s number %i is too long', async (key, length) => {
  const advisor = scripted({ cases: { ...ANSWER, [key]: Array(length).fill(ANSWER[key][0]) } });
  expect(await refusalOf(additionsTo({ rule: 'A.' }, undefined, advisor))).toContain(`${key} does not fit`);
});
