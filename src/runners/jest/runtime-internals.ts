import type { Runtime } from './api.ts';

/** A CommonJS module's code, compiled in the sandbox. It can be called any number of times. */
export type ModuleFunction = (this: unknown, module: { exports: unknown }, ...rest: unknown[]) => unknown;

/** What a warm worker needs of jest-runtime's private state. Later releases of Jest 30 split it over several objects. */
export interface Internals {
  /** The CommonJS modules of the test file, other than isolated ones. */
  modules: Map<string, unknown>;
  /** For each module id, whether `jest.mock` or `jest.unmock` was called. */
  mocks: Map<string, boolean>;
  conditions: string[];
  automocks(): boolean;
  /** Compiles each source once, and passes the function through `adapt`. */
  compileOnce(adapt: (file: string, compiled: ModuleFunction, size: number) => ModuleFunction): void;
  /** Puts the runtime back as it was made, save for Jest's own modules and its caches, with some values replaced. */
  rewind(replacements: Map<unknown, unknown>): void;
}

type Fields = Record<string, unknown>;

/** Collections whose contents hold for every test file. */
const LASTING = /^_?(internalModuleRegistry|sourceMaps|sourceMapRegistry|cacheFS|strings|cjsCache|esmCache)$/;

export function internalsOf(runtime: Runtime, collaborators: unknown[]): Internals {
  const parts = [runtime, ...Object.values(runtime).filter((value) => isPart(value) && !collaborators.includes(value))];
  const owner = (...names: string[]): [Fields, string] => {
    for (const part of parts) for (const name of names) if (name in part) return [part, name];
    throw new Error(`This release of jest-runtime has no ${names[0]}.`);
  };
  const field = <Value>(...names: string[]) => Reflect.get(...owner(...names)) as Value;
  const automock = owner('shouldAutoMock', '_shouldAutoMock');

  const values: [part: Fields, name: string, value: unknown][] = [];
  const contents: [collection: Map<unknown, unknown> | Set<unknown>, entries: [unknown, unknown][]][] = [];
  for (const part of parts) {
    for (const [name, value] of Object.entries(part)) {
      if (typeof value !== 'function') values.push([part, name, value]);
      if (!(value instanceof Map || value instanceof Set)) continue;
      if (LASTING.test(name)) value.clear = () => {};
      else contents.push([value, [...value.entries()]]);
    }
  }

  return {
    modules: field('moduleRegistry', '_moduleRegistry'),
    mocks: field('explicitCjsMock', '_explicitShouldMock'),
    conditions: field('cjsConditions'),
    automocks: () => Boolean(Reflect.get(...automock)),
    compileOnce: (adapt) => compileOnce(...owner('compile', 'createScriptFromCode'), adapt, field('_environment')),
    rewind(replacements) {
      for (const [part, name, value] of values) part[name] = replacements.get(value) ?? value;
      for (const [collection, entries] of contents) {
        collection.clear();
        if (collection instanceof Map) for (const [key, value] of entries) collection.set(key, value);
      }
    },
  };
}

function isPart(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return ![Object, Array, Map, Set, WeakMap, RegExp].some((kind) => value.constructor === kind);
}

/** Jest 29 compiles to a script, whose result holds the function. Jest 30 compiles to the function. */
type Compiled = ModuleFunction | { runInContext(context: unknown): Record<string, ModuleFunction> };

function compileOnce(
  part: Fields,
  name: string,
  adapt: Parameters<Internals['compileOnce']>[0],
  environment: { getVmContext(): unknown },
): void {
  const compile = (part[name] as (source: string, file: string) => Compiled).bind(part);
  const context = environment.getVmContext();
  const known = new Map<string, { source: string; compiled: Compiled }>();
  part[name] = (source: string, file: string): Compiled => {
    const entry = known.get(file);
    if (entry?.source === source) return entry.compiled;
    let compiled = compile(source, file);
    if (typeof compiled === 'function') compiled = adapt(file, compiled, source.length);
    else {
      const [key, wrapped] = Object.entries(compiled.runInContext(context))[0]!;
      const result = { [key]: adapt(file, wrapped, source.length) };
      compiled = { runInContext: () => result };
    }
    known.set(file, { source, compiled });
    return compiled;
  };
}
