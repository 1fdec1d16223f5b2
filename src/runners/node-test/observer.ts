import type { Failure, Position } from '../../model/trial.ts';
import type { TrialEvents } from '../../probe/adapter.ts';
import { internal } from '../../probe/loader/internals.ts';
import type { Loader } from '../../probe/loader/loader.ts';
import type { Test, TestError } from './harness.ts';

/** One trial's tree of tests, as far as it has been declared. */
export interface Watch {
  events: TrialEvents;
  /** The test file that is being loaded, or was last. */
  file: string;
  top: Entry[];
  failed: boolean;
  /** Called whenever every test declared so far has run, and the root's hooks too. */
  caughtUp(): void;
}

interface Entry {
  watch: Watch;
  position: Position;
  children: Entry[];
  file: string;
  line?: number;
  test?: Test;
  started?: boolean;
  blamed?: boolean;
}

const WRAPPERS = ['testCodeFailure', 'hookFailed', 'uncaughtException', 'unhandledRejection'];

const isSuite = (test: Test) => test.reportedType === 'suite';

export function report(watch: Watch, error: TestError | null, position?: Position): void {
  const isWrapper = WRAPPERS.includes(error?.failureType ?? '') && error?.cause !== undefined;
  const cause = isWrapper ? error?.cause : error;
  const message = String(Reflect.get(Object(cause), 'message'));
  let kind: Failure['kind'] | undefined;
  if (/^(test timed out after|Promise resolution is still pending)/.test(message)) kind = 'timeout';
  if (/^plan (expected|timed out)/.test(message)) kind = 'assertion';
  watch.failed = true;
  watch.events.failed(cause, position, kind);
}

const anyBlamed = ({ blamed, children }: Entry): boolean => blamed || children.some(anyBlamed);

function blame(entry: Entry, test: Test): void {
  if (entry.blamed || (test.error?.failureType === 'subtestsFailed' && anyBlamed(entry))) return;
  entry.blamed = true;
  report(entry.watch, test.error, isSuite(test) ? undefined : entry.position);
}

export function listTests(entries: Entry[], suites: string[] = []): void {
  for (const { watch, position, file, line, test, children } of entries) {
    if (!test) continue;
    const titles = [...suites, test.name];
    if (!isSuite(test)) watch.events.testFound({ position, titles, file, line });
    listTests(children, titles);
  }
}

/** Follows Node's own objects, since a reporter hears of tests too late to tell what each one reached. */
export function observeTests(loader: Loader, current: () => Watch | undefined): void {
  const { prototype } = internal<{ Test: { prototype: Test } }>('test_runner/test').Test;
  const { createSubtest, createHook, run, addReadySubtest, diagnostic } = prototype;
  const entries = new WeakMap<Test, Entry>();
  // A suite's body declares its tests before the suite has been returned.
  let underConstruction: Entry | undefined;

  prototype.createSubtest = function (...parameters) {
    const watch = current();
    const unborn = { root: this.root, start: async () => {} };
    if (!watch) return unborn;
    loader.declared();
    if (this.parent && underConstruction && !entries.has(this)) entries.set(this, underConstruction);
    const parent = entries.get(this);
    const siblings = parent?.children ?? watch.top;
    const position = parent ? `${parent.position}.${siblings.length}` : `${siblings.length}`;
    const entry: Entry = { watch, position, children: [], file: parent?.file ?? watch.file };
    siblings.push(entry);
    if (!watch.events.selects(position)) return unborn;
    if (watch.events.recording) entry.line = loader.lineOfCall(entry.file);
    const outer = underConstruction;
    underConstruction = entry;
    try {
      entry.test = createSubtest.apply(this, parameters) as Test;
    } finally {
      underConstruction = outer;
    }
    entries.set(entry.test, entry);
    return entry.test;
  };

  prototype.createHook = function (...parameters) {
    loader.declared();
    return createHook.apply(this, parameters);
  };

  async function passOver(test: Test): Promise<void> {
    test.parent!.activeSubtests++;
    // Each test starts the next as it ends, which without this turn would overflow the stack.
    await undefined;
    test.skipped = true;
    test.pass();
    test.postRun();
  }

  prototype.run = function () {
    if (!this.parent && !this.hookType) return run.call(this).then(current()?.caughtUp);
    const entry = entries.get(this);
    if (entry && !this.skipped) {
      if (entry.watch.events.settled) return passOver(this);
      entry.started = true;
      entry.watch.events.testStarted(entry.position);
    }
    return run.call(this);
  };

  // The last call with a test that has ended, before the next one starts.
  prototype.addReadySubtest = function (test) {
    const entry = entries.get(test);
    if (entry && entry.watch === current()) {
      // The exit code tells whether a test that skips itself and then throws fails the run.
      if (!test.passed && !test.isTodo && !test.skipped) {
        const parent = entries.get(this);
        if (parent && this.error && !this.isTodo && test.error?.failureType === 'cancelledByParent')
          blame(parent, this);
        blame(entry, test);
      }
      if (entry.started) entry.watch.events.testEnded(entry.position);
      entry.started = false;
    }
    addReadySubtest.call(this, test);
  };

  // An error that comes after its test has ended shows only as a note on the root, and in the exit code.
  prototype.diagnostic = function (message) {
    const watch = current();
    if (watch && !this.parent && /^(Error|Warning): .*asynchronous activity/s.test(message))
      report(watch, new Error(message));
    diagnostic.call(this, message);
  };
}
