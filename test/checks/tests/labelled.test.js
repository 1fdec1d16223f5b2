import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { tests } from '../../../dist/index.js';
import { copyOf, expectLabels, kindsOf } from './labels.js';

test.each([
  ['node:test', undefined, 41],
  ['Mocha with chai', 'mocha spec', 19],
  ['Jest', 'jest jest/', 16],
])('on %s every test gets the verdict and the tells written above it', async (_, runner, total) => {
  const cwd = copyOf('depot');
  const checked = (await tests({ cwd, runner })).tests;
  expect(checked).toHaveLength(total);
  expectLabels(checked, cwd);
});

test('on Vitest the verdicts and tells match the labels, with evidence that can be checked', async () => {
  const cwd = copyOf('library');
  const labels = JSON.parse(fs.readFileSync(path.join(cwd, 'labels.json'), 'utf8'));
  const checked = (await tests({ cwd })).tests;
  const named = (title) => checked.find(({ name }) => name === title);
  const isLabelled = ({ kind, pinnedElsewhere }) => kind !== 'deaf-fake' && !pinnedElsewhere;

  expect(
    labels.map(({ name }) => [name, named(name).verdict, kindsOf({ tells: named(name).tells.filter(isLabelled) })]),
  ).toEqual(labels.map(({ name, label, tells }) => [name, label === 'sound' ? 'proven' : label, tells]));

  expect(named('charges for a book kept an extra week').evidence).toMatchObject({
    accepted: { expression: 'fineFor(7)', values: expect.arrayContaining(['176']) },
    assertion: { file: 'test/fines.test.ts', line: 22 },
  });
  expect(named('labels the spine with subject, surname and year').evidence).toMatchObject({
    change: { file: 'src/catalog.ts' },
    assertion: { line: 42 },
  });
  expect(named('keeps adding up through the third week').tells).toMatchObject([
    { kind: 'mirror', pinnedElsewhere: true },
  ]);
  expect(named('stores a loan due in three weeks').tells).toMatchObject([
    { kind: 'deaf-fake', file: 'src/loans.ts', line: 41 },
  ]);
});
