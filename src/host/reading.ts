import fs from 'node:fs';
import path from 'node:path';

export type Kind = Pick<fs.Dirent, 'name' | 'isFile' | 'isDirectory' | 'isSymbolicLink'>;

const OUT_OF_REACH = new Set(['ENOENT', 'ENOTDIR', 'ELOOP', 'EACCES', 'EPERM', 'EBUSY']);

/**
 * Nothing if what `read` asks for has just gone, is locked or is another user's, as a database's files may be.
 * The project's own tests could not read it either.
 */
export function ifReadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (OUT_OF_REACH.has((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

export function entriesOf(folder: string): Kind[] {
  const entries = ifReadable(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
  if (process.platform !== 'win32') return entries;
  // A listing there takes every reparse point for a link, such as each file that OneDrive looks after.
  return entries.map((entry) => {
    const stats = entry.isSymbolicLink() && ifReadable(() => fs.lstatSync(path.join(folder, entry.name)));
    return stats ? Object.assign(stats, { name: entry.name }) : entry;
  });
}
