import { extname } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { TrialEvents } from '../../probe/adapter.ts';
import { CommonJs, isProjectFile } from '../../probe/modules.ts';
import { isLightAndStateful, pinSeed } from '../../probe/packages.ts';
import type { Probe } from '../../probe/probe.ts';
import type { Collector, ModuleRunner } from './api.ts';

const { _cache: cache, _resolveFilename: resolveFilename, prototype } = CommonJs;

const fileOf = (id: string) => (id.startsWith('file:') ? fileURLToPath(id) : id);

/** Returns a function that evicts the project's files which were loaded with `require`, past Vite. */
export function trackRequired(events: () => TrialEvents | undefined): () => void {
  const { load, require } = prototype;
  const loaded = new Set<string>();
  prototype.load = function (file) {
    if (isProjectFile(file)) loaded.add(file);
    return load.call(this, file);
  };
  prototype.require = function (id) {
    if (id.startsWith('.') || !isProjectFile(this.filename ?? '')) return require.call(this, id);
    events()?.imported(id);
    const exports = require.call(this, id);
    const file = resolveFilename(id, this);
    if (isLightAndStateful(file)) loaded.add(file);
    return exports;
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
  events(): TrialEvents | undefined;
  currentSuite(): Collector;
}

/** Follows the imports that Vitest leaves to Node, which evaluates them only once. */
export function trackExternals(runner: ModuleRunner, { probe, events, currentSuite }: ExternalOptions): Externals {
  type Hook = Parameters<Collector['on']>;
  const known = new Map<string, { exports: unknown; hooks: Hook[]; isOwn: boolean }>();
  const imported = new Set<string>();
  let loading = 0;
  let renewals = 0;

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
      known.set(id, { exports, hooks, isOwn: isProjectFile(fileOf(id)) });
    } finally {
      loading -= 1;
      keep();
      suite.on = on;
    }
  }

  async function renew(id: string, load: (id: string) => Promise<unknown>) {
    const [entry, file] = [known.get(id)!, fileOf(id)];
    if (!isLightAndStateful(file)) return entry.hooks.forEach((hook) => currentSuite().on(...hook));
    delete cache[file];
    // Node evaluates a module again only under another URL. Vitest tells a true ES module by the URL's ending.
    entry.exports = await load(`${pathToFileURL(file).href}?${++renewals}${extname(file)}`);
  }

  const tracking = (load: (id: string) => Promise<unknown>) => async (id: string) => {
    if (!known.has(id)) await loadNotingHooks(id, load);
    else if (!imported.has(id)) await renew(id, load);
    const { exports, isOwn } = known.get(id)!;
    if (!imported.has(id)) pinSeed(id, exports);
    imported.add(id);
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
