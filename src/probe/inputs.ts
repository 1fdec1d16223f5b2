import { realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { isInside, isInstalled, relativePath } from '../host/paths.ts';
import type { Inputs } from '../model/trial.ts';
import { CommonJs } from './modules.ts';

// Taken now, since the probe and the tests replace them.
const [stat, realPath] = [statSync, realpathSync.native];
const { _cache: required } = CommonJs;

const READ_FOR_EACH_UNIT = /\.([cm]?[jt]sx?|vue|svelte|snap)$/;
const DEVICES = /^\/(dev|proc|sys)\//;

/** The files that a worker's trials load, read or look for. Each is reported once for each unit. */
export class InputLog {
  readonly #lane: { folder: string; root: string };
  /** What the worker took in as it started, or may keep from one unit to the next. Every unit depends on it. */
  readonly #common = new Set<string>();
  readonly #byUnit = new Map<string, Set<string>>();
  readonly #registries: (() => Iterable<string>)[] = [() => Object.keys(required)];
  #seen = this.#common;
  #news: Inputs = [];

  constructor(lane: { folder: string; root: string }) {
    this.#lane = lane;
  }

  begin(unit: string): void {
    const known = this.#byUnit.get(unit);
    this.#seen = known ?? new Set();
    this.#byUnit.set(unit, this.#seen);
    this.#news = [];
    for (const file of this.#common) this.used(file);
  }

  /** A file that was loaded or read, or a folder that was listed. The path is absolute. */
  used(file: string, byEveryUnit = false): void {
    if (this.#seen.has(file) || !this.#isOwn(file)) return;
    this.#seen.add(file);
    if (byEveryUnit) this.#common.add(file);
    if (this.#news !== 'all') this.#news.push(relativePath(this.#lane.root, file) || '.');
    this.used(targetOf(file));
  }

  /** A package that stays loaded may read a file once, and serve every later unit from what it has kept. */
  mayBeKept(file: string): boolean {
    return !this.#seen.has(file) && this.#isOwn(file) && !READ_FOR_EACH_UNIT.test(file);
  }

  /** Resolvers ask about every folder on their way, and learn nothing of what it holds. */
  lookedFor(file: string): void {
    if (!this.#seen.has(file) && this.#isOwn(file) && !isFolder(file)) this.used(file);
  }

  /** The trial may have read any file, as a process that it starts can. */
  usedAnything(): void {
    this.#news = 'all';
  }

  /** Whether the path leads out of the run's scratch folder, to something other than an installed package. */
  isForeign(file: string): boolean {
    return !isInside(path.dirname(this.#lane.folder), file) && !isInstalled(file) && !DEVICES.test(file);
  }

  /** Adds a list of loaded modules that can only be asked for afterwards. */
  consult(registry: () => Iterable<string>): void {
    this.#registries.push(registry);
  }

  /** What the trial used that no earlier trial of its unit did. To go through the registries takes a while. */
  take(thorough: boolean): Inputs | undefined {
    if (thorough) for (const registry of this.#registries) for (const file of registry()) this.used(file);
    return this.#news.length > 0 ? this.#news : undefined;
  }

  #isOwn(file: string): boolean {
    return isInside(this.#lane.root, file) && !isInstalled(file);
  }
}

function targetOf(file: string): string {
  try {
    return realPath(file);
  } catch {
    return file;
  }
}

function isFolder(file: string): boolean {
  try {
    return stat(file, { throwIfNoEntry: false })?.isDirectory() === true;
  } catch {
    return false;
  }
}
