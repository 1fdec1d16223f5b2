import type { Realm } from './clock.ts';
import { Properties } from './properties.ts';

const CONSTRUCTORS = (
  'Object Function Array String Number Boolean Symbol BigInt Date RegExp Promise Map Set WeakMap WeakSet ' +
  'Error TypeError RangeError SyntaxError URL URLSearchParams Iterator'
).split(' ');
const NAMESPACES = ['Math', 'JSON', 'Reflect', 'Intl', 'console', 'performance', 'Temporal', 'crypto', 'navigator'];
/** Node keeps what is assigned to these behind their accessors. Reading its others in a vm context would copy them. */
const REPLACEABLE = new Set<PropertyKey>(['process', 'Buffer', 'performance']);
/** Reading `localStorage` emits a warning unless Node has a file for it. */
const LOCAL_STORAGE_GETTER = Object.getOwnPropertyDescriptor(globalThis, 'localStorage')?.get;
const NODE_GLOBALS = new Set(Reflect.ownKeys(globalThis));

const { env } = process;
const { performance, sessionStorage } = globalThis;
const { keys } = Object;
const emitter: NodeJS.EventEmitter = process;
const [cwd, chdir] = [process.cwd.bind(process), process.chdir.bind(process)];

type Listeners = Map<string | symbol, Function[]>;

const listeners = (): Listeners => new Map(emitter.eventNames().map((name) => [name, emitter.rawListeners(name)]));

/** What outlives a reload of the modules: built-ins, globals, the environment, the working folder and listeners. */
export class Surroundings {
  readonly #guarded = new Map<object, Properties>();
  readonly #pages: (() => boolean)[] = [];
  #env = { ...env };
  #cwd = cwd();
  #listeners = listeners();

  /** Takes the process as it is now to be how each trial should find it. */
  settle(): void {
    // Node makes some globals when they are first looked at, and those of `fetch` then add permanent ones.
    Object.getOwnPropertyDescriptors(globalThis);
    this.#env = { ...env };
    this.#cwd = cwd();
    this.#listeners = listeners();
    this.guardRealm(globalThis);
    for (const object of [process, process.stdout, process.stderr]) this.guardFunctions(object);
  }

  guard(object: object): void {
    if (!this.#guarded.has(object)) this.#guarded.set(object, new Properties(object));
  }

  /** `context` is the object that a vm context was made from. Only there can its globals be listed reliably. */
  guardRealm(realm: Realm, context: object = realm): void {
    for (const key of Reflect.ownKeys(realm)) {
      const builtIn = !Object.hasOwn(context, key) && Reflect.getOwnPropertyDescriptor(realm, key);
      if (builtIn) Reflect.defineProperty(context, key, builtIn);
    }
    this.#loosenDefinitions(realm);
    const hides = (key: PropertyKey, { get }: PropertyDescriptor) =>
      REPLACEABLE.has(key) || !(realm === globalThis ? get === LOCAL_STORAGE_GETTER : NODE_GLOBALS.has(key as string));
    this.#guarded.set(realm, new Properties(context, hides, realm));
    for (const name of [...CONSTRUCTORS, ...NAMESPACES]) {
      const object: { prototype?: object } | undefined = Reflect.get(realm, name);
      if (object) this.guard(object);
      if (object?.prototype) this.guard(object.prototype);
    }
    if (realm.Temporal) this.guard(realm.Temporal.Now);
  }

  /** For objects whose data moves by itself, such as streams: only methods and named settings are put back. */
  guardFunctions(object: object): void {
    const settings = ['env', 'argv', 'platform', 'arch', 'version', 'versions', 'isTTY', 'columns', 'write', 'send'];
    const methods = keys(object).filter(
      (key) => typeof Reflect.getOwnPropertyDescriptor(object, key)?.value === 'function',
    );
    const expected = [...methods, ...settings].map((key) => ({
      key,
      value: Reflect.get(object, key),
      descriptor: Reflect.getOwnPropertyDescriptor(object, key),
    }));
    this.onRestore(() =>
      expected.every(
        ({ key, value, descriptor }) =>
          Reflect.get(object, key) === value ||
          (descriptor ? Reflect.defineProperty(object, key, descriptor) : Reflect.deleteProperty(object, key)),
      ),
    );
  }

  /** Adds a step that puts something else back, and says whether it could. */
  onRestore(step: () => boolean): void {
    this.#pages.push(step);
  }

  /**
   * Call before a dependency loads for the first time, and call the result after. It will not load again, so the
   * polyfills and listeners that it has set up must stay.
   */
  keepChanges(): () => void {
    const keeps = [...this.#guarded.values()].map((properties) => properties.keepChanges());
    const [envBefore, listenersBefore] = [{ ...env }, listeners()];
    return () => {
      for (const keep of keeps) keep();
      for (const name of keys(env)) if (env[name] !== envBefore[name]) this.#env[name] = env[name];
      for (const [name, now] of listeners()) {
        const added = now.filter((listener) => !listenersBefore.get(name)?.includes(listener));
        if (added.length > 0) this.#listeners.set(name, [...new Set([...(this.#listeners.get(name) ?? []), ...added])]);
      }
    };
  }

  /** False if something cannot be put back. */
  restore(): boolean {
    try {
      let whole = true;
      this.#guarded.forEach((properties) => (whole = properties.restore() && whole));
      for (const step of this.#pages) whole = step() && whole;
      this.#restoreProcess();
      return whole;
    } catch {
      return false;
    }
  }

  #restoreProcess(): void {
    for (const name of keys(env)) if (!(name in this.#env)) delete env[name];
    for (const name in this.#env) if (env[name] !== this.#env[name]) env[name] = this.#env[name];
    if (cwd() !== this.#cwd) chdir(this.#cwd);
    process.exitCode = undefined;
    // Missing under `--no-webstorage`.
    sessionStorage?.clear();
    performance.clearMarks();
    performance.clearMeasures();
    for (const name of new Set([...emitter.eventNames(), ...this.#listeners.keys()])) {
      const [now, expected] = [emitter.rawListeners(name) as Function[], this.#listeners.get(name) ?? []];
      for (const listener of now) if (!expected.includes(listener)) emitter.off(name, listener as () => void);
      for (const listener of expected) if (!now.includes(listener)) emitter.on(name, listener as () => void);
    }
  }

  /**
   * Set-up files often define a global, such as `matchMedia`, in a way that could never be undone. It is made
   * removable instead, and becomes permanent only if the trial tries what permanence forbids.
   */
  #loosenDefinitions(realm: Realm): void {
    const define = realm.Object.defineProperty;
    const locked = new Map<object, Set<PropertyKey>>();
    this.onRestore(() => (locked.clear(), true));
    realm.Object.defineProperty = <Target>(object: Target, key: PropertyKey, descriptor: PropertyDescriptor) => {
      const target = object as object;
      if (!this.#guarded.has(target)) return define(object, key, descriptor);
      const old = Reflect.getOwnPropertyDescriptor(target, key);
      if (old && !old.writable && locked.get(target)?.has(key)) define(object, key, { configurable: false });
      else if (!(descriptor.configurable ?? old?.configurable) && old?.configurable !== false) {
        locked.set(target, (locked.get(target) ?? new Set()).add(key));
        return define(object, key, { ...descriptor, configurable: true });
      }
      return define(object, key, descriptor);
    };
  }
}
