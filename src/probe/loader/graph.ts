import type { Binding, RewrittenModule } from './rewrite.ts';

export type Namespace = Record<string, unknown>;
type Getter = () => unknown;

/** A module that is evaluated elsewhere, and whose exports are known only then: a dependency, CommonJS or JSON. */
export interface Leaf {
  namespace?: Namespace;
  /** Returns a promise only if it is allowed to wait, and has to. */
  load(mayWait: boolean): Namespace | Promise<Namespace>;
}

/** One evaluation of an ES module of the project. */
export interface Instance {
  url: string;
  code: Omit<RewrittenModule, 'body'>;
  /** What each of the code's requests resolved to. */
  requested: Vertex[];
  locals: Map<string, Getter>;
  bind(getters: Getter[]): void;
  body: Generator | AsyncGenerator;
  /** An asynchronous generator takes a turn to come to rest at its `yield`. */
  ready: unknown;
  state: 'new' | 'linked' | 'started';
  /** Set until a module that awaits, or imports one that does, has finished. */
  pending?: Promise<unknown>;
  failure?: { error: unknown };
  namespace?: Namespace;
}

export type Vertex = Leaf | Instance;

export type ModuleFunction = (
  define: (getters: Getter[], bind: Instance['bind']) => void,
  meta: object,
  dynamicImport: unknown,
) => Instance['body'];

export const isInstance = (vertex: Vertex) => 'code' in vertex;

export function instantiate(
  code: Instance['code'],
  run: ModuleFunction,
  meta: { url: string },
  dynamicImport: unknown,
): Instance {
  const locals = new Map<string, Getter>();
  let bind!: Instance['bind'];
  const define: Parameters<ModuleFunction>[0] = (getters, binder) => {
    getters.forEach((getter, index) => locals.set(code.locals[index]!, getter));
    bind = binder;
  };
  const body = run(define, meta, dynamicImport);
  const ready = body.next();
  return { url: meta.url, code, requested: [], locals, bind, body, ready, state: 'new' };
}

/** A look-alike of a module namespace object. */
export function createNamespace(getters: Map<string, Getter>): Namespace {
  const namespace = Object.create(null, { [Symbol.toStringTag]: { value: 'Module' } });
  for (const name of [...getters.keys()].sort()) {
    Object.defineProperty(namespace, name, { enumerable: true, get: getters.get(name) });
  }
  return Object.seal(namespace);
}

/** What `export *` brings in, directly or not. */
function starred(module: Instance, found = new Set<Vertex>()): Set<Vertex> {
  for (const request of module.code.stars) {
    const source = module.requested[request]!;
    if (found.has(source)) continue;
    found.add(source);
    if (isInstance(source)) starred(source, found);
  }
  return found;
}

function follow(module: Instance, { request, name }: Binding, trail: Instance[] = []): Getter {
  const source = module.requested[request]!;
  if (name === undefined) return () => namespaceOf(source);
  const getter = exportOf(source, name, trail);
  if (getter) return getter;
  const { specifier } = module.code.requests[request]!;
  throw new SyntaxError(`The requested module '${specifier}' does not provide an export named '${name}'`);
}

function declaredExport(module: Instance, name: string, trail: Instance[]): Getter | undefined {
  const forward = module.code.forwards.get(name);
  return forward ? follow(module, forward, trail) : module.locals.get(name);
}

function exportOf(module: Vertex, name: string, trail: Instance[] = []): Getter | undefined {
  if (!isInstance(module)) return () => module.namespace?.[name];
  const declared = declaredExport(module, name, trail);
  if (declared || name === 'default' || trail.includes(module)) return declared;
  const stars = module.code.stars.map((request) => module.requested[request]!);
  const candidates = stars.filter((source) => isInstance(source) && declares(source, name));
  const getters = new Set(candidates.map((source) => exportOf(source, name, [...trail, module])));
  getters.delete(undefined);
  if (getters.size > 0) return [...getters][0];
  const leaves = [...starred(module)].filter((source) => !isInstance(source));
  if (leaves.length === 0) return undefined;
  return () => leaves.find(({ namespace }) => namespace && name in namespace)?.namespace?.[name];
}

const declares = (module: Vertex, name: string) =>
  isInstance(module) &&
  [module, ...starred(module)].some((one) => isInstance(one) && (one.locals.has(name) || one.code.forwards.has(name)));

const ownNames = (module: Vertex) =>
  isInstance(module) ? [...module.locals.keys(), ...module.code.forwards.keys()] : Object.keys(module.namespace ?? {});

export function namespaceOf(module: Vertex): Namespace {
  if (module.namespace || !isInstance(module)) return module.namespace ?? createNamespace(new Map());
  const inherited = [...starred(module)].flatMap(ownNames).filter((name) => name !== 'default');
  const names = [...ownNames(module), ...inherited];
  return (module.namespace = createNamespace(new Map(names.map((name) => [name, exportOf(module, name)!]))));
}

/** Binds the imports of everything that `entry` needs, and returns it all in the order of evaluation. */
function link(entry: Vertex): Vertex[] {
  const order: Vertex[] = [];
  const seen = new Set<Vertex>();
  (function visit(module: Vertex): void {
    if (seen.has(module)) return;
    seen.add(module);
    if (isInstance(module) && module.state !== 'started') {
      module.requested.forEach(visit);
      if (module.state === 'new') module.bind(module.code.imports.map((binding) => follow(module, binding)));
      module.state = 'linked';
    }
    order.push(module);
  })(entry);
  return order;
}

function start(module: Instance): void {
  if (module.failure) throw module.failure.error;
  if (module.state === 'started') return;
  module.state = 'started';
  const fail = (error: unknown) => {
    module.failure = { error };
    throw error;
  };
  const waits = module.requested.flatMap((source) => (isInstance(source) && source.pending) || []);
  if (waits.length === 0 && !module.code.awaits) {
    try {
      module.body.next();
    } catch (error) {
      fail(error);
    }
    return;
  }
  const run = async () => module.body.next();
  const finished = waits.length > 0 ? Promise.all(waits).then(run) : run();
  module.pending = finished.then(() => (module.pending = undefined), fail);
  // The importer hears of a failure, unless another module has failed it first.
  module.pending.catch(() => {});
}

export async function evaluate(entry: Vertex): Promise<void> {
  const order = link(entry);
  for (const module of order) if (isInstance(module) && module.code.awaits) await module.ready;
  for (const module of order) {
    if (isInstance(module)) {
      start(module);
    } else if (!module.namespace) {
      const loaded = module.load(true);
      module.namespace = loaded instanceof Promise ? await loaded : loaded;
    }
  }
  if (isInstance(entry)) await entry.pending;
}

export function evaluateNow(entry: Vertex): void {
  const order = link(entry);
  if (order.some((module) => isInstance(module) && module.code.awaits)) {
    const message = 'require() cannot be used on an ESM graph with top-level await. Use import() instead.';
    throw Object.assign(new Error(message), { code: 'ERR_REQUIRE_ASYNC_MODULE' });
  }
  for (const module of order) {
    if (isInstance(module)) start(module);
    else module.namespace ??= module.load(false) as Namespace;
  }
}
