import fs from 'node:fs';
import path from 'node:path';
import { ABSENT, digestOf, digestOfPath } from '../host/digest.ts';
import { isInstalled } from '../host/paths.ts';
import { ifReadable } from '../host/reading.ts';
import { modulesAbove } from '../host/scratch.ts';
import { surveyTree, type Tree } from '../host/tree.ts';

/** For each file, what the file system says of it and the digest of its content. */
export type Snapshot = Map<string, { stamp: string; digest: string; isRecent: boolean }>;

/** Larger files are known by their stamps alone. */
const MOST_BYTES = 4 * 2 ** 20;
/** A file that is this young could change again without getting another stamp. */
const RECENT_MILLISECONDS = 2000;

const statOf = (place: string) => ifReadable(() => fs.statSync(place, { throwIfNoEntry: false }));

/**
 * Every file that a copy of the repository holds or leads to. An installed package stands there as its manifest.
 * Only files whose stamps differ from those in `earlier` are read.
 */
export function takeSnapshot(root: string, earlier?: Snapshot): Snapshot {
  const snapshot: Snapshot = new Map();
  const now = Date.now();

  function add(name: string, place: string): void {
    const stats = statOf(place);
    const stamp = stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : ABSENT;
    const known = earlier?.get(name);
    if (known?.stamp === stamp && !known.isRecent) return void snapshot.set(name, known);
    const digest = stats?.isFile() && stats.size <= MOST_BYTES ? `${stats.mode & 0o100} ${digestOfPath(place)}` : stamp;
    snapshot.set(name, { stamp, digest, isRecent: now - (stats?.ctimeMs ?? 0) < RECENT_MILLISECONDS });
  }

  function addLink(name: string, link: string, followsFolders: boolean): void {
    snapshot.set(name, { stamp: '', digest: isInstalled(link) ? '' : link, isRecent: false });
    // A relative link leads to another entry.
    if (!path.isAbsolute(link)) return;
    if (isInstalled(link)) add(`${name}/package.json`, path.join(link, 'package.json'));
    else if (!statOf(link)?.isDirectory()) add(name, link);
    else if (followsFolders) addTree(surveyTree(link), `${name}/`, false);
  }

  function addTree(tree: Tree, folder: string, followsFolders: boolean): void {
    for (const [name, entry] of tree) {
      if (name === '.git') continue;
      if (entry instanceof Map) addTree(entry, `${folder}${name}/`, followsFolders);
      else if ('file' in entry) add(folder + name, entry.file);
      else if ('link' in entry) addLink(folder + name, entry.link, followsFolders);
    }
  }

  addTree(surveyTree(root), '', true);
  for (const [index, modules] of modulesAbove(root).entries())
    add(`../${index}/node_modules`, path.join(modules, '.package-lock.json'));
  return snapshot;
}

/** The files that were edited, added or removed. */
export function changesBetween(before: Snapshot, after: Snapshot, by: 'digest' | 'stamp' = 'digest'): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].filter(
    (file) => before.get(file)?.[by] !== after.get(file)?.[by],
  );
}

export function digestOfSnapshot(snapshot: Snapshot): string {
  return digestOf(
    Array.from(snapshot, ([file, { digest }]) => `${file}\0${digest}`)
      .sort()
      .join('\n'),
  );
}
