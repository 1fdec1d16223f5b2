import type { Expect, Realm } from './api.ts';

/** Where `expect` keeps what it knows. */
interface Registry {
  state: object;
  matchers: Record<string, unknown>;
  customEqualityTesters: unknown[];
}

export function registryOf(realm: Realm): Registry {
  return realm[Symbol.for('$$jest-matchers-object')] as Registry;
}

const MODIFIERS = new Set(['not', 'resolves', 'rejects']);
const EXTENDERS = ['extend', 'addSnapshotSerializer', 'addEqualityTesters'];

/**
 * Jest's `expect(value)` makes six functions for every matcher there is and captures a stack, which costs more than
 * most tests do. This one waits to see which matcher is wanted, and then lets Jest's make only that.
 */
export function quickExpect(expect: Expect, realm: Realm, onExtend: () => void): Expect {
  const registry = registryOf(realm);
  const { Error: SandboxError } = realm;

  function matcherFor(actual: unknown, modifiers: string[], name: string): unknown {
    const { matchers } = registry;
    const { stackTraceLimit } = SandboxError;
    registry.matchers = { [name]: matchers[name] };
    SandboxError.stackTraceLimit = 0;
    try {
      return modifiers.reduce((level, modifier) => level[modifier] as typeof level, expect(actual))[name];
    } finally {
      registry.matchers = matchers;
      SandboxError.stackTraceLimit = stackTraceLimit;
    }
  }

  type Pending = { actual: unknown; modifiers: string[] };
  const whole = ({ actual, modifiers }: Pending) =>
    modifiers.reduce((level, modifier) => level[modifier] as typeof level, expect(actual));
  const handler: ProxyHandler<Pending> = {
    get(pending, key) {
      const { actual, modifiers } = pending;
      if (typeof key === 'string' && key in registry.matchers) return matcherFor(actual, modifiers, key);
      const follows = modifiers.length === 0 ? MODIFIERS.has(key as string) : key === 'not' && !modifiers.includes(key);
      if (follows) return new Proxy({ actual, modifiers: [...modifiers, key as string] }, handler);
      return Reflect.get(whole(pending), key);
    },
    has: (pending, key) => key in whole(pending),
    ownKeys: (pending) => Reflect.ownKeys(whole(pending)),
    getOwnPropertyDescriptor: (pending, key) => Reflect.getOwnPropertyDescriptor(whole(pending), key),
  };

  const quick = (actual: unknown, ...rest: unknown[]) =>
    rest.length > 0 ? expect(actual, ...rest) : new Proxy({ actual, modifiers: [] }, handler);
  Object.assign(quick, expect);
  for (const name of EXTENDERS) {
    const extend = Reflect.get(expect, name) as (added: object) => void;
    Reflect.set(quick, name, (added: object) => {
      onExtend();
      extend(added);
      // Each new matcher has an asymmetric form too.
      if (name === 'extend') for (const key of Object.keys(added)) Reflect.set(quick, key, Reflect.get(expect, key));
    });
  }
  return quick as unknown as Expect;
}
