import type { Position } from '../../model/trial.ts';
import type { TrialEvents } from '../../probe/adapter.ts';
import type { MochaRunner, Runnable, Suite } from './installation.ts';

export interface Watch {
  events: TrialEvents;
  /** All of the unit's files. A position starts with the index of one, so that it holds when others are left out. */
  files: string[];
  lines: WeakMap<Runnable, number | undefined>;
}

export interface Observer {
  failed: boolean;
  listTests(): void;
}

/** Tells what a Mocha runner does, and keeps it to the selected tests. */
export function observe(runner: MochaRunner, { events, files, lines }: Watch): Observer {
  const root = runner.suite;
  const positions = new Map<Runnable | Suite, Position>();
  const counts = new Map<Position, number>();
  const indexOfFile = new Map(files.map((file, index) => [file, `${index}`]));
  let running: Position | undefined;

  // A hook may add tests as the run goes on, so positions are given out on first sight.
  function positionOf(item: Runnable | Suite, parent = (item as Runnable).parent): Position {
    let position = positions.get(item);
    if (position === undefined) {
      const within =
        !parent || parent.root ? (indexOfFile.get(item.file ?? '') ?? `${files.length}`) : positionOf(parent);
      const index = counts.get(within) ?? 0;
      counts.set(within, index + 1);
      positions.set(item, (position = `${within}.${index}`));
    }
    return position;
  }

  function select(suite: Suite): void {
    const isSelected = (item: Runnable | Suite) => events.selects(positionOf(item, suite));
    suite.tests = suite.tests.filter(isSelected);
    suite.suites = suite.suites.filter(isSelected);
    suite.suites.forEach(select);
  }

  const positionOfTest = (test: Runnable) => positionOf(test.retriedTest?.() ?? test);

  // Mocha announces a test's end before its afterEach hooks, so it ends only when something else begins.
  function endTest(): void {
    if (running !== undefined) events.testEnded(running);
    running = undefined;
    if (events.settled) runner.abort();
  }

  const observer: Observer = {
    failed: false,
    listTests() {
      for (const [item, position] of positions) {
        if (!('type' in item)) continue;
        events.testFound({ position, titles: item.titlePath(), file: item.file ?? files[0]!, line: lines.get(item) });
      }
    },
  };

  runner.on('start', () => select(root));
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
