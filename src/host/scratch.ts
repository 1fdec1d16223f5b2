import fs from 'node:fs';
import path from 'node:path';
import type { Lane } from '../model/runner.ts';
import { environmentFor, withPrograms } from './environment.ts';
import { ancestry, isInside } from './paths.ts';
import { Temporary } from './temporary.ts';
import { type Entry, layOut, repair, surveyTree, type Tree } from './tree.ts';
import { changedPackages } from './trespass.ts';

/** Compilers' caches in the temporary folder, which hold nothing of a test's. */
const COMPILER_CACHE = /^(tsx-|jest|node-compile-cache|v8-compile-cache|go-build)/;

/** A lane, with what is needed to keep it as it was laid. */
export interface Copy extends Lane {
  /**
   * Undoes what a trial did to the given paths, or to anything if none are given.
   * True if a folder had to be made anew, so that a process which was in it is lost.
   */
  repair(written?: string[]): boolean;
}

/** The scratch folder of one run. */
export class Scratch extends Temporary {
  readonly #root: string;
  readonly #began = Date.now();
  #lanes = 0;
  #original: Tree | undefined;

  constructor(root: string) {
    super();
    this.#root = root;
  }

  /** The user's repository as it was when it was first asked for. */
  get original(): Tree {
    return (this.#original ??= surveyTree(this.#root));
  }

  /** What has changed during the run in the user's installed packages, to which the lanes lead. */
  changedPackages(): string[] {
    const above = modulesAbove(this.#root)
      .slice(0, 2)
      .flatMap((link) => changedPackages({ link }, link, this.#began));
    return [...new Set([...changedPackages(this.original, '', this.#began), ...above])];
  }

  /** Lays a new lane. The names of all lanes are of one length, so that text made for one can serve another. */
  copy(tree: Tree): Copy {
    const folder = path.join(this.folder, `${this.#lanes++}`.padStart(3, '0'));
    const above = modulesAbove(this.#root);
    const [nearest, next] = above;
    const holder: Tree = new Map([[path.basename(this.#root) || 'project', tree]]);
    const root = path.join(folder, 'repo', ...holder.keys());
    const whole: Tree = new Map([
      ['repo', holder],
      ['home', new Map()],
      ['tmp', new Map()],
    ]);
    if (nearest) holder.set('node_modules', { link: nearest });
    if (next) whole.set('node_modules', { link: next });
    layOut(whole, folder);
    const cache = path.join(this.folder, 'cache');
    fs.mkdirSync(cache, { recursive: true });
    const lane = {
      folder,
      root,
      original: this.#root,
      cache,
      env: withPrograms(
        environmentFor(folder),
        [path.join(root, 'node_modules'), ...above].map((place) => path.join(place, '.bin')),
      ),
    };
    return { ...lane, repair: repairer(whole, folder) };
  }
}

export function modulesAbove(root: string): string[] {
  return ancestry(root)
    .slice(1)
    .map((above) => path.join(above, 'node_modules'))
    .filter((modules) => fs.existsSync(modules));
}

function repairer(whole: Tree, folder: string): Copy['repair'] {
  let cleanSince = Date.now();
  const temporary = path.join(folder, 'tmp');
  return (written) => {
    const named = new Set(written);
    const isChanged = (file: string, { ctimeMs }: fs.Stats) => named.has(file) || Math.floor(ctimeMs) > cleanSince;
    const everything = [...whole.keys()].map((name) => path.join(folder, name));
    const places = (written ?? everything)
      .filter((file) => isInside(folder, file))
      .flatMap((file) => {
        if (file === folder) return everything;
        if (file !== temporary) return [file];
        fs.mkdirSync(temporary, { recursive: true });
        return fs.readdirSync(temporary).map((name) => path.join(temporary, name));
      });
    const relaid = places.flatMap((file) => {
      // Down to the first step that is not an intact folder of the tree.
      let [entry, place]: [Entry | undefined, string] = [whole, folder];
      for (const name of path.relative(folder, file).split(path.sep)) {
        if (!(entry instanceof Map) || !fs.lstatSync(place, { throwIfNoEntry: false })?.isDirectory()) break;
        if (place === temporary && COMPILER_CACHE.test(name)) return [];
        if (path.basename(place) === 'node_modules' && name.startsWith('.')) return [];
        [entry, place] = [entry.get(name), path.join(place, name)];
      }
      return repair(entry, place, isChanged);
    });
    if (!written) cleanSince = Date.now();
    return relaid.some((place) => fs.lstatSync(place, { throwIfNoEntry: false })?.isDirectory());
  };
}
