import { globSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { isDynamicPattern } from 'tinyglobby';
import { Problem } from '../../model/problem.ts';
import type { Flag } from '../node-command.ts';

function defaultPattern(flags: Flag[]): string {
  const stripping = flags.findLast(({ name }) => /^--(no-)?(experimental-)?strip-types$/.test(name));
  const typed = stripping?.name.startsWith('--no-') ? '' : ',ts,mts,cts';
  return `**/{test,test/**/*,test-*,*[._-]test}.{js,mjs,cjs${typed}}`;
}

/** The files that `node --test` runs. */
export function findTestFiles(folder: string, operands: string[], flags: Flag[]): string[] {
  const isFolder = (operand: string) => statSync(resolve(folder, operand), { throwIfNoEntry: false })?.isDirectory();
  const patterns = (operands.length > 0 ? operands : ['.']).map((operand) =>
    isFolder(operand) ? `${operand.replace(/[\\/]+$/, '')}/${defaultPattern(flags)}` : operand,
  );
  const found = globSync(patterns, { cwd: folder, exclude: (name) => name === 'node_modules' });
  if (found.length === 0 && !patterns.some((pattern) => isDynamicPattern(pattern))) {
    const cause = `The test script names ${operands.join(', ')}, which does not exist.`;
    throw new Problem('usage', cause, 'Correct the script in package.json.');
  }
  const files = [...new Set(found.map((file) => resolve(folder, file)))].sort();
  const [shard = 1, shards = 1] =
    flags
      .findLast(({ name }) => name === '--test-shard')
      ?.value?.split('/')
      .map(Number) ?? [];
  return files.filter((_, index) => index % shards === shard - 1);
}
