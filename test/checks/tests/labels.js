import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { CHECKOUT, runnableProject } from '../../app/little-project.js';

export function copyOf(fixture) {
  const folder = runnableProject({});
  fs.cpSync(path.join(CHECKOUT, 'test/fixtures', fixture), folder, { recursive: true });
  return folder;
}

export const kindsOf = ({ tells }) => [...new Set(tells.map(({ kind }) => kind))];

/** Each test's verdict and tells are model-labelled in a comment on the line above it. */
export function expectLabels(checked, cwd) {
  const labelOf = ({ file, line }) => fs.readFileSync(path.join(cwd, file), 'utf8').split('\n')[line - 2].trim();
  expect(checked.map((one) => `${one.name} // ${[one.verdict, ...kindsOf(one)].join(' ')}`)).toEqual(
    checked.map((one) => `${one.name} ${labelOf(one)}`),
  );
}
