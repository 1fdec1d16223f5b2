import Module from 'node:module';
import { fileURLToPath } from 'node:url';
import vm from 'node:vm';
import type { TrialEvents } from '../../probe/adapter.ts';
import type { Probe } from '../../probe/probe.ts';
import type { Collector, ModuleRunner, WorkerState } from './api.ts';

/** Evaluating a module again then reuses its function, and with it all that V8 has learnt about the code. */
export function cacheCompiledModules(): void {
  const compile = vm.runInThisContext;
  const compiled = new Map<string, unknown>();
  vm.runInThisContext = (code, options) => {
    // Only a module's wrapper shifts the columns back. Looking into the text would copy all of it every time.
    if (typeof options !== 'object' || !(options.columnOffset! < 0)) return compile(code, options);
    const key = `${code.length} ${options.filename}`;
    if (!compiled.has(key)) compiled.set(key, compile(code, options));
    return compiled.get(key);
  };
}

/** Vitest resets the modules between files, but leaves what it has noted about mocks and imports. */
export function forgetMocks({ evaluatedModules: modules }: WorkerState): void {
  if (!modules) return;
  for (const [id, node] of modules.idToModuleMap) {
    node.imports.clear();
    if (!id.startsWith('mock:') && !(node.meta && 'mockedModule' in node.meta)) continue;
    modules.idToModuleMap.delete(id);
    for (const [url, other] of modules.urlToIdModuleMap) if (other === node) modules.urlToIdModuleMap.delete(url);
    for (const nodes of modules.fileToModulesMap.values()) nodes.delete(node);
  }
}

const isProjectFile = (file: string, root: string) => file.startsWith(root) && !/[/\\]node_modules[/\\]/.test(file);

/** Returns a function that evicts the project's files which were loaded with `require`, past Vite. */
export function trackRequired(root: string, events: () => TrialEvents | undefined): () => void {
  const { _cache: cache, prototype } = Module as unknown as {
    _cache: Record<string, unknown>;
    prototype: { load(this: NodeJS.Module, file: string): void; require(this: NodeJS.Module, id: string): unknown };
  };
  const { load, require } = prototype;
  const loaded = new Set<string>();
  prototype.load = function (file) {
    if (isProjectFile(file, root)) loaded.add(file);
    return load.call(this, file);
  };
  prototype.require = function (id) {
    if (!id.startsWith('.') && isProjectFile(this.filename ?? '', root)) events()?.imported(id);
    return require.call(this, id);
  };
  return () => {
    for (const file of loaded) delete cache[file];
    loaded.clear();
  };
}

export interface Externals {
  /** Whether a dependency is loading for the first time. What it sets up must then outlast the trial. */
  readonly loading: boolean;
  /** Called between trials. */
  reset(): void;
}

interface ExternalOptions {
  probe: Probe;
  root: string;
  events(): TrialEvents | undefined;
  currentSuite(): Collector;
}

/** Follows the imports that Vitest leaves to Node, which evaluates them only once. */
export function trackExternals(
  runner: ModuleRunner,
  { probe, root, events, currentSuite }: ExternalOptions,
): Externals {
  type Hook = Parameters<Collector['on']>;
  const known = new Map<string, { exports: unknown; hooks: Hook[]; isOwn: boolean }>();
  const imported = new Set<string>();
  let loading = 0;

  /** Testing Library, for one, registers its clean-up as it loads. */
  async function loadNotingHooks(id: string, load: (id: string) => Promise<unknown>) {
    const hooks: Hook[] = [];
    const suite = currentSuite();
    const { on } = suite;
    suite.on = (...hook) => (hooks.push(hook), on(...hook));
    const keep = probe.surroundings.keepChanges();
    loading += 1;
    try {
      const exports = await load(id);
      known.set(id, { exports, hooks, isOwn: isProjectFile(id.startsWith('file:') ? fileURLToPath(id) : id, root) });
    } finally {
      loading -= 1;
      keep();
      suite.on = on;
    }
  }

  const tracking = (load: (id: string) => Promise<unknown>) => async (id: string) => {
    if (!known.has(id)) await loadNotingHooks(id, load);
    else if (!imported.has(id)) for (const hook of known.get(id)!.hooks) currentSuite().on(...hook);
    imported.add(id);
    const { exports, isOwn } = known.get(id)!;
    events()?.imported(id);
    if (isOwn) {
      probe.spoil();
      probe.inputs.usedAnything();
    }
    return exports;
  };
  if (runner.evaluator)
    runner.evaluator.runExternalModule = tracking(runner.evaluator.runExternalModule.bind(runner.evaluator));
  else runner.interopedImport = tracking(runner.interopedImport!.bind(runner));

  return {
    get loading() {
      return loading > 0;
    },
    reset: () => imported.clear(),
  };
}
