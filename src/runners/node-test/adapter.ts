import { resolve } from 'node:path';
import type { Adapter, TrialEvents } from '../../probe/adapter.ts';
import { internal } from '../../probe/loader/internals.ts';
import { createLoader, type Loader } from '../../probe/loader/loader.ts';
import { type NodeSetup, preload, reportLoadError } from '../../probe/loader/preloads.ts';
import { openHarness } from './harness.ts';
import { listTests, observeTests, report, type Watch } from './observer.ts';

export interface NodeTestSetup extends NodeSetup {
  /** The files of each unit, relative to the package. */
  units: Record<string, string[]>;
}

/** `mock.module` works through hooks that a reload does not pass. */
function noticeModuleMocks(loader: Loader): void {
  const { prototype } = internal<{ MockTracker: { prototype: { module?(...parameters: unknown[]): unknown } } }>(
    'test_runner/mock/mock',
  ).MockTracker;
  const { module } = prototype;
  if (!module) return;
  prototype.module = function (...parameters) {
    loader.cannotRepeat('they mock a module');
    return module.apply(this, parameters);
  };
}

export function nodeTestAdapter(setup: NodeTestSetup): Adapter {
  const asImport = setup.execArgv.some((word) => /^--(import|loader)=/.test(word));
  process.execArgv = setup.execArgv;
  const harness = openHarness();
  const loader = createLoader(setup.warm);
  let watch: Watch | undefined;
  observeTests(loader, () => watch);
  noticeModuleMocks(loader);

  async function load(files: string[], current: Watch): Promise<void> {
    await preload(setup, loader);
    for (const file of files) await loader.runMain((current.file = file), asImport);
  }

  return {
    async run(unit: string, events: TrialEvents) {
      const files = setup.units[unit]!.map((file) => resolve(setup.folder, file));
      const current: Watch = (watch = { events, file: files[0]!, top: [], failed: false });
      process.argv = [process.execPath, current.file];
      loader.begin(events.imported);
      let loading = true;
      load(files, current)
        .catch((error) => reportLoadError(error, events))
        .finally(() => (loading = false));
      await events.drained();
      process.emit('beforeExit', 0);
      await events.drained();
      if (loading) events.failed(new Error('A top-level await never settles.'));
      for (const hook of harness.root()?.hooks.after ?? []) if (hook.error) report(current, hook.error);
      if (events.recording) listTests(current.top);
      watch = undefined;
      harness.reset();
      loader.end();
    },
  };
}
