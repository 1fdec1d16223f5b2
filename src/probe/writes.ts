import fs from 'node:fs';
import path from 'node:path';
import { isInside, isInstalled, isPackageCache } from '../host/paths.ts';
import type { Lane } from '../model/runner.ts';
import { pathOf, watchFs } from './watch.ts';

export type Bounds = Pick<Lane, 'folder' | 'original'>;

const each = (names: string, places: number[]) => Object.fromEntries(names.split(' ').map((name) => [name, places]));

/** For each function of `node:fs` that changes something, which of its arguments name what it changes. */
const WRITERS: Record<string, number[]> = {
  ...each('appendFile chmod chown mkdir rm rmdir truncate unlink utimes writeFile createWriteStream', [0]),
  ...each('copyFile cp link symlink', [1]),
  rename: [0, 1],
};
/** These act on a link itself, not on what it leads to. */
const SPARES_TARGET = new Set(['mkdir', 'rm', 'rmdir', 'unlink', 'link', 'symlink', 'rename']);

const { basename, dirname, join } = path;
const realPath = fs.realpathSync.native;

/** Refuses every write through `node:fs` to the user's own files, and tells of the others before they happen. */
export function watchWrites(bounds: Bounds, onWrite: (file: string | undefined) => void): void {
  const notice = (value: unknown, follows: boolean) => {
    const file = pathOf(value);
    if (file !== undefined) protect(bounds, file, follows || (typeof value === 'string' && /[/\\]\.?$/.test(value)));
    onWrite(file);
  };
  for (const [name, places] of Object.entries(WRITERS))
    watchFs(name, (values) => places.forEach((place) => notice(values[place], !SPARES_TARGET.has(name))));
  for (const name of ['mkdtemp', 'mkdtempDisposable', 'mkstemp'])
    watchFs(name, ([prefix]) => notice(dirname(`${prefix}x`), true));
  watchFs('open', ([file, flags]) => isForWriting(flags) && notice(file, true));
}

function isForWriting(flags: unknown): boolean {
  if (typeof flags === 'number') return (flags & (fs.constants.O_WRONLY | fs.constants.O_RDWR)) !== 0;
  return typeof flags === 'string' && /[wa+]/.test(flags);
}

/** Installed packages are linked, not copied, so a path in the lane that goes through one can lead out of it. */
function protect({ folder, original }: Bounds, file: string, follows: boolean): void {
  const mayLeave = isInside(folder, file) && isInstalled(file);
  const real = !mayLeave ? file : follows ? followed(file) : join(followed(dirname(file)), basename(file));
  if (isInside(dirname(folder), real) || isPackageCache(real) || !(mayLeave || isInside(original, real))) return;
  const message = `redcheck lets no test change ${real}, which is outside its copy.`;
  throw Object.assign(new Error(message), { code: 'EACCES' });
}

/** The path with its links followed, as far as it exists. */
function followed(file: string): string {
  try {
    return realPath(file);
  } catch {
    return join(followed(dirname(file)), basename(file));
  }
}
