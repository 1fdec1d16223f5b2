import { createRequire } from 'node:module';
import type { Readable } from 'node:stream';
import { compileFunction } from 'node:vm';
import { internal } from '../../probe/loader/internals.ts';

export type TestError = Error & { failureType?: string };

/** Node's own record of a test, a suite, a hook or the root of them all. */
export interface Test {
  name: string;
  parent: Test | null;
  root: Test;
  reportedType?: string;
  hookType?: string;
  loc?: { file?: string; line: number; column: number };
  hooks: Record<'before' | 'after', Test[]>;
  reporter: Readable;
  harness: { snapshotManager?: { cache: Map<string, unknown> } };
  error: TestError | null;
  passed: boolean;
  skipped: boolean;
  isTodo?: boolean;
  filtered?: boolean;
  activeSubtests: number;
  pendingSubtests: unknown[];
  createSubtest(...parameters: unknown[]): Pick<Test, 'root' | 'start'>;
  createHook(...parameters: unknown[]): unknown;
  addReadySubtest(subtest: Test): void;
  diagnostic(message: string): void;
  start(): Promise<void>;
  run(): Promise<void>;
  pass(): void;
  postRun(): void;
}

/** node:test as one process runs it, which can be put back to before its first test. */
export interface Harness {
  root(): Test | undefined;
  reset(): void;
}

interface Binding {
  primordials: unknown;
  internalBinding(name: string): { natives: Record<string, string> };
}

interface Utilities {
  reporterScope: { reporters?: unknown[] };
  parseCommandLine(): object;
}

const require = createRequire(import.meta.url);

const HARNESS = 'internal/test_runner/harness';

/** Appended to Node's source, where the root of the tests is a private variable. */
const ACCESS = '\nreturn { root: () => globalRoot, forget: () => void (globalRoot = undefined) };';

const ignore = () => {};

function silenceReporters(): void {
  const utilities = internal<Utilities>('test_runner/utils');
  const discard = async (reporter: Readable) => {
    // Node itself listens only for failures and the summary.
    for (const event of ['enqueue', 'dequeue', 'start', 'complete', 'ok', 'plan', 'diagnostic']) {
      Reflect.set(reporter, event, ignore);
    }
    reporter.resume();
  };
  utilities.reporterScope.reporters = [];
  Object.assign(utilities.parseCommandLine(), { setup: discard });
}

function forgetSnapshots(manager: Test['harness']['snapshotManager']): void {
  if (!manager) return;
  const snapshots = internal<Record<string, (value: unknown) => void>>('test_runner/snapshot');
  manager.cache.clear();
  snapshots.setResolveSnapshotPath!(snapshots.defaultResolveSnapshotPath);
  snapshots.setDefaultSnapshotSerializers!(snapshots.defaultSerializers);
}

/** Evaluates Node's own harness with a way in to its root, and has `node:test` use that. Call before `node:test` loads. */
export function openHarness(): Harness {
  silenceReporters();
  const { primordials, internalBinding } = internal<Binding>('test/binding');
  const module = { exports: {} };
  const scope = { module, process, primordials, internalBinding, require };
  const source = internalBinding('builtins').natives[HARNESS] + ACCESS;
  const evaluate = compileFunction(source, Object.keys(scope), { filename: `node:${HARNESS}` });
  const { root, forget } = evaluate(...Object.values(scope)) as Pick<Harness, 'root'> & { forget(): void };
  Object.assign(require(HARNESS), module.exports);

  const { mock } = require('node:test') as typeof import('node:test');
  // Node binds `assert.snapshot` to the first manager for good.
  let snapshotManager: Test['harness']['snapshotManager'];
  return {
    root,
    reset() {
      snapshotManager ??= root()?.harness.snapshotManager;
      forgetSnapshots(snapshotManager);
      mock.reset();
      forget();
    },
  };
}
