import type { Surroundings } from '../../probe/surroundings.ts';
import type { TestApi } from './api.ts';
import type { Externals } from './externals.ts';

/** Vitest 3 and 4 keep every mock in a private set, and walk it before each test if so configured. */
function setsOfMocks({ vi }: TestApi): Set<unknown>[] {
  const { add } = Set.prototype;
  const added: [Set<unknown>, unknown][] = [];
  Set.prototype.add = function (value) {
    added.push([this, value]);
    return add.call(this, value);
  };
  const mock = vi.fn();
  Set.prototype.add = add;
  return added.filter(([, value]) => value === mock).map(([set]) => set);
}

/** Returns a function that undoes what a test file did through Vitest's API, as the end of its process would. */
export function guardTestApi(api: TestApi, surroundings: Surroundings, externals: Externals): () => void {
  const { vi, expect, chai } = api;
  const mocks = setsOfMocks(api);
  const registry: { matchers: object; customEqualityTesters: unknown[] } = Reflect.get(
    globalThis,
    Symbol.for('$$jest-matchers-object'),
  );
  let trial = 0;

  // A serializer cannot be removed, only silenced.
  const { addSnapshotSerializer } = expect;
  expect.addSnapshotSerializer = (plugin) => {
    const born = trial;
    const mortal = { ...plugin, test: (value: unknown) => trial === born && plugin.test(value) };
    Reflect.apply(addSnapshotSerializer, expect, [externals.loading ? plugin : mortal]);
  };
  for (const object of [
    expect,
    registry.matchers,
    registry.customEqualityTesters,
    chai.Assertion.prototype,
    chai.config,
  ]) {
    surroundings.guard(object);
  }

  return () => {
    trial += 1;
    vi.useRealTimers();
    vi.unstubAllGlobals();
    vi.unstubAllEnvs();
    for (const set of mocks) set.clear();
  };
}
