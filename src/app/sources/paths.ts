import fs from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { isInside, relativePath } from '../../host/paths.ts';
import { Problem } from '../../model/problem.ts';
import type { Place } from '../detect/place.ts';
import { isFile } from '../files.ts';

/** Lines count from 1 and include both ends. Columns, as Stryker's ranges have them, count from 0. */
export interface Range {
  firstLine: number;
  firstColumn: number;
  lastLine: number;
  lastColumn: number;
}

/** One path that the user gave. All paths in it are relative to the project. */
export interface Selector {
  given: string;
  excludes: boolean;
  /** The one file that it names. */
  file?: string;
  /** The folder that holds all that it can match: empty, or ending in a slash. */
  base: string;
  matches(file: string): boolean;
  range?: Range;
}

const RANGE = /:(\d+)(?::(\d+))?(?:-(\d+)(?::(\d+))?)?$/;

/** Reads a file, a folder or a glob, with `!` before it to exclude or `:10-40` after it for lines. */
export function parseSelector(given: string, from: string, { folder: project }: Place): Selector {
  const excludes = given.startsWith('!');
  const { text, range } = splitRange(excludes ? given.slice(1) : given, from);
  // A path such as `app/[id]/page.tsx` is a glob only if there is no such file.
  const { base: fixed, glob } = fs.existsSync(path.resolve(from, text))
    ? { base: text, glob: '' }
    : picomatch.scan(text);
  const absolute = realPath(path.resolve(from, fixed));
  if (!isInside(project, absolute)) {
    throw new Problem('usage', `${given} is outside the project, ${project}.`, 'Start in the project that holds it.');
  }
  const way = relativePath(project, absolute);
  if (!glob && isFile(absolute)) {
    return { given, excludes, range, file: way, base: '', matches: (file) => file === way };
  }
  const base = way && `${way}/`;
  const matchesRest = picomatch(glob || '**', { dot: true });
  return {
    given,
    excludes,
    range,
    base,
    matches: (file) => file.startsWith(base) && matchesRest(file.slice(base.length)),
  };
}

function realPath(file: string): string {
  return fs.existsSync(file) ? fs.realpathSync.native(file) : file;
}

function splitRange(given: string, from: string): { text: string; range?: Range } {
  const text = given.replaceAll('\\', '/');
  const match = RANGE.exec(text);
  if (!match || fs.existsSync(path.resolve(from, text))) return { text };
  const [, first, firstColumn, last, lastColumn] = match;
  const range = {
    firstLine: Number(first),
    firstColumn: last ? Number(firstColumn ?? 0) : 0,
    lastLine: Number(last ?? first),
    lastColumn: Number(lastColumn ?? Infinity),
  };
  if (range.firstLine < 1 || range.lastLine < range.firstLine) {
    throw new Problem(
      'usage',
      `${given} is not a range of lines.`,
      'Lines count from 1, the lower first: src/cart.ts:10-40.',
    );
  }
  return { text: text.slice(0, match.index), range };
}
