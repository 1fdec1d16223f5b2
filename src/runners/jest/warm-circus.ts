import { AsyncLocalStorage } from 'node:async_hooks';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Surroundings } from '../../probe/surroundings.ts';
import type { Expect, Realm, Runtime } from './api.ts';
import { quickExpect, registryOf } from './quick-expect.ts';

/** Enough to pass `test.each` and a helper or two. */
const FRAMES_TO_TEST_FILE = 6;

/** jest-circus, `expect` and jest-snapshot, loaded once in a sandbox. */
export interface WarmCircus {
  /** Circus captures a stack for every test, hook and suite. Only a file's first recording reads them, for their lines. */
  capturesStacks: boolean;
  /** Whether the file has tests that overlap. */
  concurrent: boolean;
  /** Makes them as they were before any test file ran. */
  rewind(): void;
}

/** `onExtend` is called when something adds a matcher, a serialiser or an equality tester. */
export function loadCircus(
  runtime: Runtime,
  realm: Realm,
  testRunner: string,
  surroundings: Surroundings,
  onExtend: () => void,
): WarmCircus {
  const build = path.join(path.dirname(createRequire(testRunner).resolve('jest-circus/package.json')), 'build');
  const index = path.join(build, 'index.js');
  const load = <Exports>(name: string) => runtime.requireInternalModule<Exports>(index, name);

  const util = load<object>('jest-util');
  const { Error: SandboxError } = realm;
  function ErrorWithStack(message = '', below?: Function): Error {
    if (!circus.capturesStacks)
      return { __proto__: SandboxError.prototype, message, stack: 'Error' } as unknown as Error;
    const { stackTraceLimit } = SandboxError;
    SandboxError.stackTraceLimit = FRAMES_TO_TEST_FILE;
    // Node maps a stack with the source maps of the context that made the error.
    const error = new SandboxError(message);
    SandboxError.captureStackTrace(error, below ?? ErrorWithStack);
    SandboxError.stackTraceLimit = stackTraceLimit;
    return error;
  }
  // Real storage slows every promise, and circus makes a hundred for each test. Unless tests overlap, the one that
  // is running is simply the last that started.
  const storage = new AsyncLocalStorage<unknown>();
  let latest: unknown;
  const Storage = function () {
    return {
      getStore: () => (circus.concurrent ? storage.getStore() : latest),
      run: (store: unknown, work: () => unknown) =>
        circus.concurrent ? storage.run(store, work) : ((latest = store), work()),
    };
  };
  const { jestExpect } = load<{ jestExpect: Expect }>('@jest/expect');
  const expect = quickExpect(jestExpect, realm, onExtend);
  const standIns = new Map<string | undefined, unknown>([
    ['jest-util', Object.create(util, { ErrorWithStack: { value: ErrorWithStack } })],
    ['async_hooks', { AsyncLocalStorage: Storage }],
    ['node:async_hooks', { AsyncLocalStorage: Storage }],
    ['@jest/expect', { jestExpect: expect }],
  ]);
  const requireInternal = runtime.requireInternalModule.bind(runtime);
  runtime.requireInternalModule = <Exports>(from: string, name?: string) =>
    ((/[\\/]jest-(circus|each)[\\/]build[\\/]/.test(from) && standIns.get(name)) ||
      requireInternal(from, name)) as Exports;

  const handlers = loadHandlers(load, realm);
  const ownHandlers = handlers.length;
  const stateKey = Object.getOwnPropertySymbols(realm).findLast((key) => key.description === 'JEST_STATE_SYMBOL')!;
  const state = realm[stateKey] as object;
  const firstState = copy(state);
  const serializers = load<{ getSerializers(): unknown[] }>('jest-snapshot').getSerializers;
  const ownSerializers = serializers().length;
  const registry = registryOf(realm);
  const firstExpectState = copy(registry.state);
  for (const extensible of [jestExpect, jestExpect.not, expect, registry.matchers]) surroundings.guard(extensible);

  const circus: WarmCircus = {
    capturesStacks: true,
    concurrent: false,
    rewind() {
      circus.concurrent = false;
      latest = undefined;
      storage.disable();
      handlers.length = ownHandlers;
      Object.assign(state, copy(firstState), { randomize: undefined });
      serializers().splice(0, serializers().length - ownSerializers);
      registry.state = copy(firstExpectState);
      registry.customEqualityTesters.length = 0;
    },
  };
  return circus;
}

/** Loads circus, and finds the list to which each test file adds its event handlers. */
function loadHandlers(load: <Exports>(name: string) => Exports, realm: Realm): unknown[] {
  try {
    load('./jestAdapterInit.js');
    return realm[Symbol.for('EVENT_HANDLERS')] as unknown[];
  } catch {
    // Jest 29 is not bundled, and shows the list only to the `push` with which it adds to it.
    load('./legacy-code-todo-rewrite/jestAdapterInit.js');
    const { addEventHandler } = load<{ addEventHandler(handler: unknown): void }>('./state.js');
    const { prototype } = realm.Array;
    const { push } = prototype;
    const lists: unknown[][] = [];
    prototype.push = function (this: unknown[]) {
      return lists.push(this);
    };
    addEventHandler(undefined);
    prototype.push = push;
    return lists[0]!;
  }
}

/** Copies plain data whose collections are empty, keeping shared parts shared. */
function copy<Value>(value: Value, copies = new Map<unknown, unknown>()): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (!copies.has(value)) {
    const fresh = new (value.constructor as new () => Value & object)();
    copies.set(value, fresh);
    for (const key of Object.keys(value) as (keyof Value)[]) Reflect.set(fresh, key, copy(value[key], copies));
  }
  return copies.get(value) as Value;
}
