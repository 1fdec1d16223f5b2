import fs from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';

const SOURCE = path.resolve(import.meta.dirname, '../src');

/** What each top folder may import besides itself. */
const ALLOWED = {
  'cli.ts': ['cli'],
  'index.ts': ['app', 'checks', 'reports', 'advisor', 'model'],
  cli: ['mcp', 'app', 'checks', 'reports', 'model', 'host'],
  mcp: ['index.ts', 'app', 'reports', 'model'],
  app: ['checks', 'reports', 'advisor', 'engine', 'languages', 'runners', 'model', 'host'],
  reports: ['checks', 'advisor', 'engine', 'model'],
  checks: ['advisor', 'engine', 'model', 'host'],
  advisor: ['model', 'host'],
  engine: ['model', 'host'],
  languages: ['probe', 'model', 'host'],
  runners: ['probe', 'model', 'host'],
  probe: ['model', 'host'],
  host: ['model'],
  model: [],
};

const imports = globSync('**/*.{ts,tsx,cts,mts}', { cwd: SOURCE }).flatMap((from) => {
  const specifiers = fs
    .readFileSync(path.join(SOURCE, from), 'utf8')
    .matchAll(/(?:from |import[ (])'(\.[^']+\.[cm]?tsx?)'/g);
  return Array.from(specifiers, ([, specifier]) => ({ from, to: path.posix.join(from, '..', specifier) }));
});

const layerOf = (file) => file.split('/')[0];
const adapterOf = (file) => /^(languages|runners)\/(?!common\/)[^/]+\//.exec(file)?.[0];

test('imports run one way between the folders', () => {
  expect(imports.length).toBeGreaterThan(100);
  const allowed = ({ from, to }) => [layerOf(from), ...(ALLOWED[layerOf(from)] ?? [])].includes(layerOf(to));
  expect(imports.filter((edge) => !allowed(edge))).toEqual([]);
});

test('only the app imports a language or a runner from outside it', () => {
  const crosses = ({ from, to }) => adapterOf(to) && adapterOf(to) !== adapterOf(from) && layerOf(from) !== 'app';
  expect(imports.filter(crosses)).toEqual([]);
});
