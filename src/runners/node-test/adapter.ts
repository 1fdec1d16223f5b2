import type { Adapter, TrialEvents } from '../../probe/adapter.ts';
import { announceExit, runOut } from '../../probe/loader/ending.ts';
import { internal } from '../../probe/loader/internals.ts';
import { createLoader, type Loader } from '../../probe/loader/loader.ts';
import { type NodeSetup, preload, reportLoadError } from '../../probe/loader/preloads.ts';
import type { Probe } from '../../probe/probe.ts';
import { openHarness } from './harness.ts';
import { listTests, observeTests, report, type Watch } from './observer.ts';

export interface NodeTestSetup extends NodeSetup {
  forceExit: boolean;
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

export function nodeTestAdapter(setup: NodeTestSetup, probe: Probe): Adapter {
  const asImport = setup.execArgv.some((word) => /^--(import|loader)=/.test(word));
  process.execArgv = setup.execArgv;
  const harness = openHarness();
  const loader = createLoader(probe);
  let watch: Watch | undefined;
  observeTests(loader, () => watch);
  noticeModuleMocks(loader);

  async function load(files: string[], current: Watch): Promise<void> {
    await preload(setup, loader);
    for (const file of files) await loader.runMain((current.file = file), asImport);
  }

  /** Resolves when the process would exit, or sooner if no more can come of waiting. */
  async function runFiles(files: string[], current: Watch): Promise<void> {
    const { events } = current;
    let loading = true;
    const cutShort = await new Promise<boolean>((resolve) => {
      current.caughtUp = () => {
        const root = harness.root();
        const busy = loading || (root && root.activeSubtests + root.pendingSubtests.length > 0);
        if (busy) return;
        if (events.settled || (setup.forceExit && root)) resolve(true);
        else probe.testsAreOver();
      };
      load(files, current)
        .catch((error) => reportLoadError(error, events))
        .finally(() => {
          loading = false;
          if (current.top.length === 0) current.caughtUp();
        });
      events.drained().then(() => resolve(false));
    });
    if (cutShort) return;
    await runOut(probe, events);
    if (loading) report(current, new Error('A top-level await never settles.'));
  }

  return {
    async run(unit: string, events: TrialEvents) {
      const files = setup.files[unit]!;
      // Work left over from the last trial may have declared a test.
      if (harness.root()) harness.reset();
      const current: Watch = (watch = { events, file: files[0]!, top: [], failed: false, caughtUp() {} });
      process.argv = [process.execPath, current.file];
      loader.begin(events.imported);
      await runFiles(files, current);
      for (const hook of harness.root()?.hooks.after ?? []) if (hook.error) report(current, hook.error);
      if (current.top.length === 0) {
        // Node counts a file with no tests as one test.
        events.testStarted('0');
        events.testEnded('0');
      }
      announceExit(probe, events);
      if (Number(process.exitCode ?? 0) !== 0 && !current.failed) {
        events.failed(new Error(`The process exits with code ${process.exitCode}.`));
      }
      if (events.recording) listTests(current.top);
      watch = undefined;
      harness.reset();
      loader.end();
    },
  };
}
