import type { Position } from '../../model/trial.ts';
import type { TrialEvents } from '../../probe/adapter.ts';
import type { MochaRunner, Runnable, Suite } from './installation.ts';
import type { Outline } from './outline.ts';

/** Tells what a Mocha runner does, and keeps it to the selected tests. */
export function observe(runner: MochaRunner, outline: Outline, events: TrialEvents): { failed: boolean } {
  const observer = { failed: false };
  let running: Position | undefined;

  function select(suite: Suite): void {
    const isSelected = (item: Runnable | Suite) => events.selects(outline.positionOf(item));
    suite.tests = suite.tests.filter(isSelected);
    suite.suites = suite.suites.filter(isSelected);
    suite.suites.forEach(select);
  }

  const positionOfTest = (test: Runnable) => outline.positionOf(test.retriedTest?.() ?? test);

  // Mocha announces a test's end before its afterEach hooks, so it ends only when something else begins.
  function endTest(): void {
    if (running !== undefined) events.testEnded(running);
    running = undefined;
    if (events.settled) runner.abort();
  }

  runner.on('start', () => select(runner.suite));
  runner.on('test', (test: Runnable) => {
    const position = positionOfTest(test);
    if (position === running) return;
    endTest();
    events.testStarted((running = position));
  });
  runner.on('hook', (hook: Runnable) => {
    if (hook.parent?.getHooks('afterAll').includes(hook)) endTest();
  });
  for (const name of ['suite', 'suite end', 'end']) runner.on(name, endTest);
  runner.on('fail', (runnable: Runnable | undefined, error: { code?: unknown; message?: unknown }) => {
    const isTimeout = error.code === 'ERR_MOCHA_TIMEOUT' || /^Timeout of \d+ms exceeded/.test(`${error.message}`);
    observer.failed = true;
    events.failed(
      error,
      runnable?.type === 'test' ? positionOfTest(runnable) : running,
      isTimeout ? 'timeout' : undefined,
    );
    if (events.settled) runner.abort();
  });
  return observer;
}
