import fs from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, onTestFinished, test } from 'vitest';
import { run } from '../../dist/index.js';
import { lay, mutantFor, toolchain } from './projects.js';

const TRAPS = path.resolve(import.meta.dirname, '../fixtures/traps');
const AGREES = { pass: ['Survived', 'NoCoverage'], fail: ['Killed', 'Timeout', 'CompileError'], hang: ['Timeout'] };

const traps = fs
  .readdirSync(TRAPS)
  .map((name) => ({ name, ...JSON.parse(fs.readFileSync(path.join(TRAPS, name, 'case.json'))) }));

const contentsOf = (folder) =>
  globSync('**', { cwd: folder, dot: true, ignore: ['**/.redcheck', 'node_modules'] })
    .sort()
    .map((file) => [file, fs.readFileSync(path.join(folder, file), 'utf8')]);

// Each case.json says what a careless engine gets wrong, and what the project's own tests do under a real edit.
test.each(traps)('$name gets the verdicts of real patches', async ({ name, runner, edits, links = {}, cwd = '.' }) => {
  const needsTsJest = runner === 'jest' && edits[0].file.endsWith('.ts');
  // Vitest 5 fails a test that leaves an assertion unawaited.
  const older = needsTsJest ? 'jest-29' : name === 'unawaited-assertion' && 'vitest-4';
  const { folder, remove } = lay(path.join(TRAPS, name), older && toolchain(older));
  onTestFinished(remove);
  for (const [link, target] of Object.entries(links)) {
    fs.mkdirSync(path.dirname(path.join(folder, link)), { recursive: true });
    fs.symlinkSync(target, path.join(folder, link), 'junction');
  }
  const before = contentsOf(folder);
  // This one waits in real time for each mutant.
  const mutators = name === 'fixed-port' ? ['EqualityOperator', 'ArithmeticOperator'] : 'all';

  const { result } = await run({ cwd: path.join(folder, cwd), concurrency: 2, mutators });

  expect(contentsOf(folder)).toEqual(before);
  expect(result.mutants.filter(({ status }) => status === 'RuntimeError')).toEqual([]);
  for (const { file: inRoot, find, replace, truth } of edits) {
    const file = path.posix.relative(cwd, inRoot);
    const at = result.sources.find((source) => source.file === file).text.indexOf(find);
    const exact = mutantFor(result, file, find, replace);
    const nearby = result.mutants.filter((m) => m.file === file && m.start < at + find.length && m.end > at);
    const statuses = (exact && exact.status !== 'Ignored' ? [exact] : nearby).map(({ status }) => status);
    expect(
      statuses.filter((status) => AGREES[truth].includes(status)),
      `${find}: ${statuses}`,
    ).not.toEqual([]);
  }
});
