import { type CommonModule, CommonJs, isProjectFile } from '../modules.ts';
import { internal } from './internals.ts';

/** Nothing for a package that builds its exports anew in a getter. */
const exportsOf = (module: CommonModule): unknown => Object.getOwnPropertyDescriptor(module, 'exports')?.value;

/** Returns a function that keeps, for all later trials, what has been done to the process in the meantime. */
export type KeepChanges = () => () => void;

type Hooks = Map<object, Record<string, unknown>>;

function currentHooks(): Hooks {
  const { _load, _resolveFilename, _extensions, prototype } = CommonJs;
  const { require, load, _compile } = prototype;
  return new Map<object, Record<string, unknown>>([
    [CommonJs, { _load, _resolveFilename }],
    [prototype, { require, load, _compile }],
    [_extensions, { ..._extensions }],
  ]);
}

/**
 * Keeps dependencies loaded from trial to trial, with the hooks that they set on `require` as they load. Whatever else
 * a trial does to `require.cache` or to those hooks is undone.
 */
export class Dependencies {
  readonly #kept = new Map<string, { module: CommonModule; exports: unknown }>();
  readonly #genuine = new WeakSet<CommonModule>();
  readonly #loading: string[] = [];
  readonly #parents = new Set<CommonModule>();
  /** Dependencies whose loading belongs to a trial: it takes in the project's modules or declares hooks. */
  readonly #reloaded = new Set<string>();
  readonly #importedMark = internal<{ kIsCachedByESMLoader: symbol }>('modules/cjs/loader').kIsCachedByESMLoader;
  readonly #hooks = currentHooks();

  readonly #keepChanges: KeepChanges;

  constructor(keepChanges: KeepChanges) {
    this.#keepChanges = keepChanges;
    for (const module of Object.values(CommonJs._cache)) if (module) this.#genuine.add(module);
    this.restore();
  }

  isReloaded(file: string): boolean {
    return this.#reloaded.has(file);
  }

  reload(file: string): void {
    if (!this.#kept.has(file)) this.#reloaded.add(file);
  }

  /** Marks the dependencies that are loading now to be loaded in every trial. False if there are none. */
  reloadThoseLoading(): boolean {
    for (const file of this.#loading) this.#reloaded.add(file);
    return this.#loading.length > 0;
  }

  /** Notes that a module which stays has one that goes among its `children`. */
  adopted(parent: CommonModule): void {
    this.#parents.add(parent);
  }

  load(module: CommonModule, file: string, load: () => void): void {
    const keep = this.#loading.length === 0 ? this.watchSetUp() : undefined;
    this.#loading.push(file);
    try {
      load();
      this.#genuine.add(module);
    } finally {
      this.#loading.pop();
      if (!this.#reloaded.has(file)) keep?.();
    }
  }

  /** Returns a function that keeps, for all later trials, the hooks and globals that have been set meanwhile. */
  watchSetUp(): () => void {
    const before = currentHooks();
    const keepChanges = this.#keepChanges();
    return () => {
      keepChanges();
      for (const [owner, hooks] of currentHooks()) {
        for (const [name, hook] of Object.entries(hooks)) {
          if (hook !== before.get(owner)?.[name]) this.#hooks.get(owner)![name] = hook;
        }
      }
    };
  }

  restore(): void {
    const { _cache: cache, _extensions: extensions } = CommonJs;
    for (const file of Object.keys(cache)) {
      if (this.#kept.has(file)) continue;
      const module = cache[file];
      if (module && this.#stays(file, module)) this.#kept.set(file, { module, exports: exportsOf(module) });
      else delete cache[file];
    }
    for (const [file, { module, exports }] of this.#kept) {
      if (cache[file] !== module) cache[file] = module;
      if (exportsOf(module) !== exports) module.exports = exports;
    }
    for (const parent of this.#parents) parent.children = parent.children.filter(({ id }) => this.#kept.has(id));
    this.#parents.clear();
    for (const name of Object.keys(extensions)) if (!this.#hooks.get(extensions)?.[name]) delete extensions[name];
    for (const [owner, hooks] of this.#hooks) Object.assign(owner, hooks);
  }

  #stays(file: string, module: CommonModule): boolean {
    if (this.#reloaded.has(file) || (isProjectFile(file) && !file.endsWith('.node'))) return false;
    return module.loaded && (this.#genuine.has(module) || Reflect.get(module, this.#importedMark) === true);
  }
}
