import fs from 'node:fs';
import path from 'node:path';
import { isInstalled, isPackageCache } from './paths.ts';
import { entriesOf, ifReadable } from './reading.ts';
import type { Entry } from './tree.ts';

/**
 * The files that have been written since a time in the packages that a copy links to, and the folders that have lost
 * or gained one. Not by `ctime`, which pnpm changes whenever another project installs the same file.
 */
export function changedPackages(entry: Entry, place: string, since: number): string[] {
  if (entry instanceof Map)
    return [...entry].flatMap(([name, inner]) => changedPackages(inner, path.join(place, name), since));
  const leadsOut = 'link' in entry && path.isAbsolute(entry.link) && isInstalled(place);
  const target = leadsOut && ifReadable(() => fs.realpathSync.native(entry.link));
  if (!target) return leadsOut && existedOnce(entry.link, since) ? [entry.link] : [];
  return changedIn(target, since);
}

function changedIn(place: string, since: number): string[] {
  const stats = ifReadable(() => fs.lstatSync(place));
  if (!stats || isPackageCache(place) || path.basename(place) === '.git') return [];
  const inner = stats.isDirectory()
    ? entriesOf(place).flatMap(({ name }) => changedIn(path.join(place, name), since))
    : [];
  // Tools make their caches right in a node_modules.
  const counts = inner.length === 0 && path.basename(place) !== 'node_modules';
  return counts && isRecent(stats, since) ? [place] : inner;
}

/** A link may have led nowhere from the start. */
function existedOnce(place: string, since: number): boolean {
  const parent = ifReadable(() => fs.statSync(path.dirname(place)));
  return parent !== undefined && isRecent(parent, since);
}

const isRecent = ({ mtimeMs }: fs.Stats, since: number) => since < Math.floor(mtimeMs) && mtimeMs < Date.now() + 1;
