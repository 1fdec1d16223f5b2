import fs from 'node:fs';
import path from 'node:path';
import { Problem } from '../model/problem.ts';
import { isInside } from './paths.ts';
import { entriesOf, ifReadable } from './reading.ts';

/** A folder as it should be copied. A file is the path to copy it from. */
export type Tree = Map<string, Entry>;
export type Entry = Tree | { file: string } | { link: string; toFile?: boolean } | { text: string | Uint8Array };

const MOST_FILES = 200_000;
/** Caches and other tools' scratch copies, which no test needs. */
const LEFT_OUT = /^\.(redcheck|stryker-tmp|oxmutate|turbo|nx|parcel-cache|venv|gradle|terraform)$/;
/** Tools write their caches here, so the copy must not lead to the user's. */
const MODULE_CACHES = /^\.(cache|vite|vitest|tmp|experimental-vitest)/;
const GIT_LEFT_OUT = new Set(['objects', 'hooks', 'logs', 'lfs', 'modules', 'worktrees']);
/** Without `EXCL` the new file is truncated first, and ext4 then sends each one to the disk as soon as it is closed. */
const AS_NEW_FILE = fs.constants.COPYFILE_FICLONE | fs.constants.COPYFILE_EXCL;

/** Lists a repository. Installed packages become links, and links among its own files lead into the copy. */
export function surveyTree(root: string): Tree {
  let files = 0;

  function linkAt(place: string, source: string): Entry {
    const named = path.resolve(path.dirname(source), ifReadable(() => fs.readlinkSync(source)) ?? source);
    // The repository may go by another name, as /var does for /private/var.
    const real = isInside(root, named) ? named : (ifReadable(() => fs.realpathSync.native(named)) ?? named);
    const link = isInside(root, real) ? path.relative(path.dirname(place), real) || '.' : named;
    // A junction needs no privilege, but leads only to a folder.
    return { link, toFile: process.platform === 'win32' && ifReadable(() => fs.statSync(source).isFile()) };
  }

  function modulesIn(place: string, source: string): Tree {
    const tree: Tree = new Map();
    for (const entry of entriesOf(source)) {
      const { name } = entry;
      const [here, there] = [path.join(place, name), path.join(source, name)];
      if (MODULE_CACHES.test(name)) continue;
      if (entry.isSymbolicLink()) tree.set(name, linkAt(here, there));
      else if (entry.isFile()) tree.set(name, { file: there });
      else tree.set(name, name.startsWith('@') || name === '.bin' ? modulesIn(here, there) : { link: there });
    }
    return tree;
  }

  /** Git reads the user's objects through `alternates`, and writes only to the copy. */
  function repositoryAt(folder: string): Tree {
    const alternates = { text: `${path.join(folder, 'objects')}\n` };
    const objects: Tree = new Map([['info', new Map([['alternates', alternates]])]]);
    return filesIn(folder, (name) => GIT_LEFT_OUT.has(name)).set('objects', objects);
  }

  function filesIn(folder: string, leavesOut = (name: string) => LEFT_OUT.test(name)): Tree {
    const tree: Tree = new Map();
    const entries = entriesOf(folder);
    if (entries.some(({ name }) => name === 'CACHEDIR.TAG') && folder !== root) return tree;
    if ((files += entries.length) > MOST_FILES) {
      throw new Problem(
        'unjudged',
        `${root} holds more than ${MOST_FILES.toLocaleString('en')} files outside node_modules, too many to copy.`,
        'Move data and build output out of it, or put a CACHEDIR.TAG file in each folder that the tests do not need.',
      );
    }
    for (const entry of entries) {
      const { name } = entry;
      const place = path.join(folder, name);
      if (leavesOut(name)) continue;
      // A `.git` file points at the user's own repository.
      if (name === '.git') {
        if (entry.isDirectory()) tree.set(name, repositoryAt(place));
      } else if (name === 'node_modules' && fs.existsSync(place))
        tree.set(name, modulesIn(place, fs.realpathSync.native(place)));
      else if (entry.isDirectory()) tree.set(name, filesIn(place));
      else if (entry.isSymbolicLink()) tree.set(name, linkAt(place, place));
      else if (entry.isFile()) tree.set(name, { file: place });
    }
    return tree;
  }

  const tree = filesIn(root);
  // Tools put their caches in the nearest one, which must not be the user's.
  tree.getOrInsert('node_modules', new Map());
  return tree;
}

export function layOut(entry: Entry, place: string): void {
  if (entry instanceof Map) {
    fs.mkdirSync(place, { recursive: true });
    for (const [name, child] of entry) layOut(child, path.join(place, name));
  } else if ('file' in entry) copy(entry.file, place);
  else if ('link' in entry) fs.symlinkSync(entry.link, place, entry.toFile ? 'file' : 'junction');
  else fs.writeFileSync(place, entry.text);
}

function copy(file: string, place: string): void {
  try {
    fs.copyFileSync(file, place, AS_NEW_FILE);
  } catch (error) {
    if (ifReadable(() => (fs.closeSync(fs.openSync(file, 'r')), true))) throw error;
  }
}

export function remove(place: string): void {
  try {
    fs.rmSync(place, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // A test may have taken away the permission.
    unlock(place);
    fs.rmSync(place, { recursive: true, force: true });
  }
}

function unlock(place: string): void {
  if (!fs.lstatSync(place).isDirectory()) return;
  fs.chmodSync(place, 0o700);
  for (const name of fs.readdirSync(place)) unlock(path.join(place, name));
}

/** Makes a copy match its tree again, and returns the paths that had to be laid anew. */
export function repair(
  entry: Entry | undefined,
  place: string,
  isChanged: (file: string, stats: fs.Stats) => boolean,
): string[] {
  const stats = fs.lstatSync(place, { throwIfNoEntry: false });
  if (entry instanceof Map && stats?.isDirectory()) {
    if ((stats.mode & 0o700) !== 0o700) fs.chmodSync(place, 0o755);
    const added = fs
      .readdirSync(place)
      .filter((name) => !entry.has(name) && !MODULE_CACHES.test(path.basename(place) === 'node_modules' ? name : ''));
    return [...entry.keys(), ...added].flatMap((name) => repair(entry.get(name), path.join(place, name), isChanged));
  }
  if (entry && stats && !(entry instanceof Map) && !stats.isDirectory() && !isChanged(place, stats)) return [];
  remove(place);
  if (!entry) return [];
  layOut(entry, place);
  return [place];
}
