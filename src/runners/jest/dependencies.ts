import path from 'node:path';
import { pinSeed } from '../../probe/packages.ts';
import type { Realm, Resolver } from './api.ts';
import { changesSince, isObject, propertiesOf, type Properties } from './properties.ts';
import type { Internals, ModuleFunction } from './runtime-internals.ts';

const NODE_MODULES = `${path.sep}node_modules${path.sep}`;

/** What a polyfill or a test helper is likely to patch as it loads, with their prototypes. */
const PATCHED =
  `Object Function Array String Number Symbol Promise RegExp Map Set Date Error Math JSON Reflect Intl process console
  navigator document EventTarget Node Element HTMLElement HTMLCanvasElement Document`.split(/\s+/);

/** Packages of less weight are evaluated afresh: that costs little, and no state of theirs can outlive a trial. */
const WORTH_KEEPING = 64_000;
/** What Jest's work on one more module weighs, in characters of source. */
const MODULE_WEIGHT = 4000;

/** One evaluation of a file under node_modules. */
interface Instance {
  file: string;
  size: number;
  exports?: unknown;
  /** The module ids of what it imports, by which Jest knows whether that is mocked. */
  importedIds: Set<string>;
  importedFiles: Set<string>;
  /** It did or saw something that belongs to one run of one test file. */
  tainted: boolean;
  /** Its exports as they were when the project first imported it. */
  surface?: Properties;
}

interface Import {
  id?: string;
  file?: string;
}

/**
 * Keeps packages loaded from one trial to the next, wherever the test file cannot tell. Jest's registry is emptied
 * as usual, and when Jest then evaluates a kept module, the earlier exports are handed over instead.
 *
 * A module is evaluated afresh, along with all that import it, if it registers hooks or matchers, changes globals,
 * uses `jest`, or imports a mock or a file of the project. What those modules import in turn stays loaded.
 */
export class Dependencies {
  readonly #realm: Realm;
  /** What holds the realm's globals. */
  readonly #context: object;
  readonly #internals: Internals;
  readonly #resolver: Resolver;
  readonly #nodeEnv: unknown;
  readonly #kept = new Map<string, Instance>();
  readonly #imports = new Map<string, Import>();
  /** For each test file, the modules that could not be kept. They are not watched again. */
  readonly #hopeless = new Map<string, Set<string>>();
  #givenUp = new Set<string>();
  /** The instances that this trial uses, kept or new. */
  readonly #inUse = new Map<string, Instance>();
  /** The innermost module being evaluated, if it might be kept. */
  #loading: Instance | undefined;
  #globals: Properties = [];
  #suspended = false;

  constructor(realm: Realm, context: object, internals: Internals, resolver: Resolver) {
    this.#realm = realm;
    this.#context = context;
    this.#internals = internals;
    this.#resolver = resolver;
    this.#nodeEnv = realm.process.env.NODE_ENV;
  }

  begin(testFile: string): void {
    this.#givenUp = this.#hopeless.get(testFile) ?? new Set();
    this.#hopeless.set(testFile, this.#givenUp);
    this.#suspended = false;
  }

  /** Decides what is kept. Spies must have been restored. Returns the files that the trial used and that stay loaded. */
  end(): string[] {
    for (const instance of this.#inUse.values()) {
      if (instance.surface && wasPatched(instance.surface)) this.#taintPackage(instance.file);
    }
    const fresh = [...this.#inUse.values()].filter((instance) => !this.#kept.has(instance.file));
    for (const instance of fresh) this.#kept.set(instance.file, instance);
    if (fresh.length > 0 || [...this.#inUse.values()].some((instance) => instance.tainted)) this.#dropUnsound();
    if (fresh.some(({ file }) => this.#kept.has(file))) this.#dropLight();
    const used = [...this.#inUse.keys()].filter((file) => this.#kept.has(file));
    this.#inUse.clear();
    return used;
  }

  /** Whether the code of this file is likely to be in use beyond this trial. */
  staysLoaded(file: string): boolean {
    return this.#inUse.get(file)?.tainted === false;
  }

  /** The module being evaluated has done something that each test file needs done again. */
  noteEffect(): void {
    if (this.#loading) this.#loading.tainted = true;
  }

  /** After `jest.resetModules()` the test expects second instances. */
  noteReset(): void {
    if (this.#inUse.size > 0) this.#suspended = true;
  }

  /** Runs one `require`, and notes what it ties together. */
  require(from: string, name: string, load: () => unknown): unknown {
    const importer = this.#inUse.get(from);
    const { id, file } = this.#resolve(from, name);
    if (importer) {
      if (id !== undefined) importer.importedIds.add(id);
      if (file !== undefined) importer.importedFiles.add(file);
      const mocked = this.#internals.automocks() || (id !== undefined && this.#internals.mocks.get(id));
      if (mocked || this.#suspended || name === '@jest/globals') importer.tainted = true;
    }
    const exports = load();
    if (!importer) pinSeed(name, exports);
    const imported = file === undefined ? undefined : this.#inUse.get(file);
    if (importer && imported && imported !== (this.#kept.get(imported.file) ?? imported)) importer.tainted = true;
    if (imported && !from.includes(NODE_MODULES)) imported.surface ??= surfaceOf(imported.exports);
    return exports;
  }

  adapt(file: string, compiled: ModuleFunction, size: number): ModuleFunction {
    const isDependency = file.includes(NODE_MODULES);
    return (module, ...rest) => {
      const sharable = isDependency && this.#isSharable(file, module);
      const kept = sharable ? this.#lend(file) : undefined;
      if (kept) {
        module.exports = kept.exports;
        return;
      }
      const watched = sharable && !this.#kept.has(file) && !this.#givenUp.has(file);
      const instance: Instance = { file, size, importedIds: new Set(), importedFiles: new Set(), tainted: true };
      if (isDependency && this.#internals.modules.get(file) === module && !this.#inUse.has(file)) {
        instance.tainted = !watched;
        this.#inUse.set(file, instance);
      }
      // The fifth parameter is `jest`, unless the project has turned that off.
      if (watched && isObject(rest[4]) && 'isMockFunction' in rest[4]) rest[4] = this.#noticingUse(rest[4]);
      const outer = this.#loading;
      this.#switchTo(watched ? instance : undefined);
      try {
        compiled.call(module.exports, module, ...rest);
        instance.exports = module.exports;
      } catch (error) {
        instance.tainted = true;
        throw error;
      } finally {
        this.#switchTo(outer);
      }
    };
  }

  /** Isolated modules and the originals of automocks are instances apart, and fake timers get captured. */
  #isSharable(file: string, module: unknown): boolean {
    if (this.#suspended || this.#internals.modules.get(file) !== module || this.#internals.automocks()) return false;
    const { setTimeout, process } = this.#realm;
    const faked = !isObject(setTimeout) || 'clock' in setTimeout || '_isMockFunction' in setTimeout;
    return (this.#inUse.has(file) || !faked) && process.env.NODE_ENV === this.#nodeEnv;
  }

  /** The kept instance, unless something that it imports, at any depth, is different in this trial. */
  #lend(file: string): Instance | undefined {
    const { mocks } = this.#internals;
    const closure = new Map<string, Instance>();
    const pending = [file];
    for (const next of pending) {
      if (closure.has(next)) continue;
      const instance = this.#kept.get(next);
      const current = this.#inUse.get(next);
      if (!instance || (current && current !== instance)) return undefined;
      if (current) continue;
      if (mocks.size > 0) for (const id of instance.importedIds) if (mocks.get(id)) return undefined;
      closure.set(next, instance);
      pending.push(...instance.importedFiles);
    }
    for (const [name, instance] of closure) this.#inUse.set(name, instance);
    return this.#kept.get(file);
  }

  /** To look at the globals is dear, so it is done only where control passes from one package to another. */
  #switchTo(next: Instance | undefined): void {
    const current = this.#loading;
    this.#loading = next;
    if (packageOf(current?.file) === packageOf(next?.file)) return;
    const changed = current && changesSince(this.#globals).some(({ key, after }) => !isLazyGlobal(key, after));
    if (changed) this.#taintPackage(current.file);
    if (next && (changed || !current)) {
      const patched = PATCHED.map((name) => this.#realm[name]);
      const prototypes = patched.map((owner) => isObject(owner) && owner.prototype);
      this.#globals = propertiesOf([this.#context, this.#realm.process.env, ...patched, ...prototypes]);
    }
  }

  #noticingUse(jest: object): object {
    return new Proxy(jest, { get: (target, key) => (this.noteEffect(), Reflect.get(target, key)) });
  }

  #taintPackage(file: string): void {
    const folder = packageOf(file)!;
    for (const instance of this.#inUse.values()) if (packageOf(instance.file) === folder) instance.tainted = true;
  }

  #dropUnsound(): void {
    for (let dropped = true; dropped;) {
      dropped = false;
      for (const { file, tainted, importedFiles } of this.#kept.values()) {
        if (!tainted && [...importedFiles].every((imported) => this.#kept.has(imported))) continue;
        this.#giveUp(file);
        dropped = true;
      }
    }
  }

  #dropLight(): void {
    const weights = new Map<string | undefined, number>();
    for (const { file, size } of this.#kept.values()) {
      weights.set(packageOf(file), (weights.get(packageOf(file)) ?? 0) + size + MODULE_WEIGHT);
    }
    const needed = new Set([...this.#kept.keys()].filter((file) => weights.get(packageOf(file))! >= WORTH_KEEPING));
    for (const file of needed) for (const imported of this.#kept.get(file)!.importedFiles) needed.add(imported);
    for (const file of this.#kept.keys()) if (!needed.has(file)) this.#giveUp(file);
  }

  #giveUp(file: string): void {
    this.#kept.delete(file);
    this.#givenUp.add(file);
  }

  #resolve(from: string, name: string): Import {
    const key = `${from}\0${name}`;
    let found = this.#imports.get(key);
    if (found) return found;
    this.#imports.set(key, (found = {}));
    const options = { conditions: this.#internals.conditions };
    try {
      found.id = this.#resolver.getModuleID(new Map(), from, name, options);
      if (this.#resolver.isCoreModule(name)) return found;
      const file =
        this.#resolver.getMockModule(from, name, options) ?? this.#resolver.resolveModule(from, name, options);
      if (!/\.(json|node)$/.test(file)) found.file = file;
    } catch {
      // The import itself reports this, unless a virtual mock answers it.
    }
    return found;
  }
}

function packageOf(file: string | undefined): string | undefined {
  if (file === undefined) return undefined;
  const start = file.lastIndexOf(NODE_MODULES) + NODE_MODULES.length;
  const afterScope = file[start] === '@' ? file.indexOf(path.sep, start) + 1 : start;
  return file.slice(0, file.indexOf(path.sep, afterScope));
}

/** Jest's Node environment copies each of Node's globals when it is first read. */
function isLazyGlobal(key: PropertyKey, after: PropertyDescriptor | undefined): boolean {
  return after?.value !== undefined && after.value === Reflect.get(globalThis, key);
}

function surfaceOf(exports: unknown): Properties {
  const owners = [exports, isObject(exports) && Reflect.getOwnPropertyDescriptor(exports, 'default')?.value];
  return propertiesOf(owners.flatMap((owner) => (typeof owner === 'function' ? [owner, owner.prototype] : [owner])));
}

/** As by `axios.get = jest.fn()`, which nothing undoes. */
function wasPatched(surface: Properties): boolean {
  return changesSince(surface).some(({ before, after }) => typeof (before ?? after)?.value === 'function');
}
