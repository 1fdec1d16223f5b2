import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/app/config/load.ts';
import { jsonSchema } from '../../src/app/config/schema.ts';
import { enter } from '../../src/app/languages.ts';
import { CHECKOUT, littleProject } from './little-project.js';

const load = (files) => loadConfig(littleProject(files));

test('the shipped JSON schema is current (vitest -u rewrites it)', async () => {
  await expect(`${JSON.stringify(jsonSchema(), null, 2)}\n`).toMatchFileSnapshot('../../config.schema.json');
});

test('the documentation has a row for every key', () => {
  const page = fs.readFileSync(path.join(CHECKOUT, 'docs/configuration.md'), 'utf8');
  expect(Object.keys(jsonSchema().properties).filter((key) => !page.includes(`| \`${key}\``))).toEqual([]);
});

test('a byte-order mark and CRLF change nothing', async () => {
  const { config } = await load({ 'redcheck.config.json': '\uFEFF{\r\n"breakAt": { "src/core": 90 }\r\n}\r\n' });
  expect(config).toEqual({ breakAt: { 'src/core': 90 } });
});

test.each([
  [{ breakat: 80 }, 'unknown key, "breakat"', 'Did you mean "breakAt"?'],
  [{ colour: true }, 'unknown key, "colour"', 'mutate, mutators'],
  [{ breakAt: 101 }, '"breakAt"', 'from 0 to 100'],
  [{ breakAt: { src: '80' } }, '"breakAt"', 'from 0 to 100'],
  [{ concurrency: 1.5 }, '"concurrency"', 'whole number'],
  [{ mutate: 'src' }, '"mutate"', 'list of paths'],
  [[], 'redcheck.config.json', 'an object'],
  ['{ "mutate": [', 'not valid JSON', 'Correct'],
])('the configuration %j is refused with cause and remedy', async (content, cause, remedy) => {
  await expect(load({ 'redcheck.config.json': content })).rejects.toMatchObject({
    kind: 'usage',
    message: expect.stringContaining(cause),
    remedy: expect.stringContaining(remedy),
  });
});

const STRYKER = {
  _comment: 'made by stryker init',
  mutate: ['lib/**/*.js', '!lib/old.js'],
  thresholds: { high: 90, low: 70, break: 65 },
  mutator: { excludedMutations: ['StringLiteral'], plugins: [] },
  testRunner: 'jest',
  jest: { configFile: 'config/jest unit.js' },
  reporters: ['html'],
};

test.each([
  ['stryker.conf.json', JSON.stringify(STRYKER)],
  ['stryker.config.mjs', `export default ${JSON.stringify(STRYKER)}`],
  ['stryker.conf.cjs', `module.exports = ${JSON.stringify(STRYKER)}`],
])('%s is read, and its other keys are named in one notice', async (name, text) => {
  const { config, colourBands, notices } = await load({ [name]: text });
  expect(config).toEqual({
    mutate: STRYKER.mutate,
    breakAt: 65,
    excludeMutators: ['StringLiteral'],
    runner: "node node_modules/.bin/jest --config 'config/jest unit.js'",
  });
  expect(colourBands).toEqual({ high: 90, low: 70 });
  expect(notices).toEqual([{ message: expect.stringMatching(/: mutator\.plugins, reporters\.$/) }]);
});

async function loadBesideTests(name, text) {
  const projects = ['src/Shop/Shop.csproj', 'src/Admin/Admin.csproj', 'tests/Shop.Tests.csproj'];
  const folder = littleProject({
    'Shop.slnx': `<Solution>${projects.map((file) => `<Project Path="${file}" />`).join('')}</Solution>`,
    ...Object.fromEntries(projects.map((file) => [file, '<Project />'])),
    [`tests/${name}`]: text,
  });
  await enter(folder);
  return loadConfig(folder);
}

const STRYKER_NET = `\uFEFF{ "stryker-config": { // Only the shop.\r
  "project": "shop.csproj", "mutate": ["Orders\\\\*.cs", "!**/*.Old.cs",], "ignore-mutations": ["linq"],\r
  "test-case-filter": "Category!=Slow", "thresholds": { "high": 90, "low": 70, "break": 65 }, "reporters": ["html"] } }`;

test("Stryker.NET's file supplies the project, globs, tests and thresholds", async () => {
  const { config, colourBands, notices } = await loadBesideTests('stryker-config.json', STRYKER_NET);
  expect(config).toEqual({
    mutate: ['**/Orders/*.cs', '!**/*.Old.cs', '!src/Admin/**/*.cs', '!tests/**/*.cs'],
    excludeMutators: ['Linq'],
    runner: expect.stringMatching(/^dotnet test tests\/Shop\.Tests\.csproj --filter '?Category!=Slow'?$/),
    breakAt: 65,
  });
  expect(colourBands).toEqual({ high: 90, low: 70 });
  expect(notices).toEqual([{ message: expect.stringMatching(/: reporters\.$/) }]);
});

test.each([
  [
    'stryker-config.yaml',
    'stryker-config:\n  project: Gone.csproj',
    'names the project Gone.csproj, and there is none',
  ],
  ['stryker-config.json', '{ "stryker-config": { "mutate": 3 } }', 'stryker-config.mutate'],
  ['stryker-config.json', '{ "stryker-config": ', 'cannot be read'],
])('a faulty %s is refused: %s', async (name, text, cause) => {
  await expect(loadBesideTests(name, text)).rejects.toThrow(cause);
});

test("redcheck's own file is read in place of Stryker's", async () => {
  const loaded = await load({ 'stryker.conf.json': STRYKER, 'redcheck.config.json': { concurrency: 2 } });
  expect(loaded).toEqual({ config: { concurrency: 2 }, notices: [] });
});

test('a Stryker file that cannot be loaded is named', async () => {
  await expect(load({ 'stryker.conf.cjs': 'throw new Error("no")' })).rejects.toThrow(
    'stryker.conf.cjs failed to load',
  );
});
