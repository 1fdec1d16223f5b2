import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { globSync, isDynamicPattern } from 'tinyglobby';
import { Problem } from '../../model/problem.ts';
import type { Flag } from '../node-command.ts';

const NODE_MAJOR = Number.parseInt(process.versions.node);

const find = (patterns: string[], cwd: string, dot = false) =>
  globSync(patterns, { cwd, dot, absolute: true, expandDirectories: false, ignore: ['**/node_modules/**'] }).map(
    (file) => resolve(file),
  );

function stripsTypes(flags: Flag[]): boolean {
  const last = flags.findLast(({ name }) => /^--(no-)?(experimental-)?(strip|transform)-types$/.test(name));
  return last ? !last.name.startsWith('--no-') : Boolean(Reflect.get(process.features, 'typescript'));
}

/** Node 20 searches a folder by its own rules, and takes every script in one named `test`. */
function searchFolder(folder: string): string[] {
  const names = /[/\\]test$/.test(folder) ? ['*'] : ['test/**/*', 'test', 'test-?*', '?*[._-]test'];
  return find(
    names.map((name) => `**/${name}.{js,cjs,mjs}`),
    folder,
    true,
  );
}

function filesOf(operand: string, folder: string): string[] {
  const path = resolve(folder, operand);
  if (existsSync(path)) {
    // Later versions take a folder for a script, which fails unless it has an index.
    return statSync(path).isDirectory() && NODE_MAJOR < 21 ? searchFolder(path) : [path];
  }
  if (isDynamicPattern(operand)) return find([operand], folder);
  throw new Problem(
    'usage',
    `The test script names ${operand}, which does not exist.`,
    'Correct the script in package.json.',
  );
}

/** The files that `node --test` runs, on the version of Node that is running. */
export function findTestFiles(folder: string, operands: string[], flags: Flag[]): string[] {
  const extensions = `js,cjs,mjs${stripsTypes(flags) ? ',ts,cts,mts' : ''}`;
  const byDefault = () =>
    NODE_MAJOR < 21
      ? searchFolder(join(folder, '.'))
      : find(
          ['test', 'test/**/*', 'test-*', '*[._-]test'].map((name) => `**/${name}.{${extensions}}`),
          folder,
        );
  const files = [
    ...new Set(operands.length > 0 ? operands.flatMap((operand) => filesOf(operand, folder)) : byDefault()),
  ].sort();
  const [shard = 1, shards = 1] =
    flags
      .findLast(({ name }) => name === '--test-shard')
      ?.value?.split('/')
      .map(Number) ?? [];
  return files.filter((_, index) => index % shards === shard - 1);
}
