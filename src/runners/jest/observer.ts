import type { Position } from '../../model/trial.ts';
import type { TrialEvents } from '../../probe/adapter.ts';
import type { CircusBlock, CircusEvent, CircusState, CircusTest, Expect, Realm } from './api.ts';

const RETRY_TIMES = Symbol.for('RETRY_TIMES');

export type Lines = Map<Position, number | undefined>;

/** Follows one test file through jest-circus. */
export interface Observer {
  handle(event: CircusEvent, state: CircusState): void;
  /** Reports what Jest counts only once the file has run. */
  finish(): void;
  /** Every test that Jest would run has run, and none has failed. */
  readonly whole: boolean;
}

/** `lines` holds those of the file's tests, and is filled by its first recording. */
export function observe(file: string, lines: Lines, realm: Realm, events: TrialEvents): Observer {
  const positions = new Map<CircusTest, Position>();
  const blocks: CircusBlock[] = [];
  /** Circus replaces some errors by their text, which no longer shows their kind. */
  const firstErrors = new Map<CircusTest, unknown>();
  const reported = new Set<CircusTest>();
  let unhandled: unknown[] = [];
  let expect: Expect | undefined;
  let whole = true;

  function fail(thrown: unknown, position?: Position) {
    events.failed(Array.isArray(thrown) ? (thrown[0] ?? thrown[1]) : thrown, position);
  }

  function report(test: CircusTest) {
    if (test.errors.length === 0 || reported.has(test)) return;
    reported.add(test);
    fail(firstErrors.get(test) ?? test.errors[0], positions.get(test));
  }

  function reportAll() {
    for (const test of positions.keys()) if (test.status === 'done') report(test);
  }

  /** Numbers the tests, and takes out those that are not wanted: to skip one costs nearly as much as to run it. */
  function select(block: CircusBlock, prefix: string, titles: string[]) {
    blocks.push(block);
    block.children = block.children.filter((child, index) => {
      const position = prefix + index;
      if (child.type === 'describeBlock') {
        const wasEmpty = child.children.length === 0;
        select(child, `${position}.`, [...titles, child.name]);
        return wasEmpty || child.children.length > 0;
      }
      positions.set(child, position);
      if (events.recording) {
        if (!lines.has(position)) lines.set(position, lineIn(file, child.asyncError));
        events.testFound({ position, file, titles: [...titles, child.name], line: lines.get(position) });
      }
      const selected = events.selects(position);
      whole &&= selected;
      return selected;
    });
  }

  /** Ends circus's loops over the suites. Their `afterAll` hooks are already chosen, and still run. */
  function dropTests() {
    for (const block of blocks) block.children.length = 0;
  }

  function mayRetry({ describeRetryOptions }: CircusState): boolean {
    return Boolean(realm[RETRY_TIMES]) || blocks.some((block) => describeRetryOptions?.has(block));
  }

  function handle({ name, test, hook, error, runtimeGlobals }: CircusEvent, state: CircusState) {
    switch (name) {
      case 'setup':
        expect = runtimeGlobals?.expect;
        unhandled = state.unhandledErrors;
        break;
      case 'run_start':
        expect!.getState().snapshotState.save = () => ({ deleted: false, saved: false });
        select(state.rootDescribeBlock, '', []);
        if (positions.size === 0) fail(new Error('Your test suite must contain at least one test.'));
        break;
      case 'test_start':
        if (!events.settled) break;
        whole = false;
        test!.mode = 'skip';
        dropTests();
        break;
      case 'test_started':
        events.testStarted(positions.get(test!)!);
        break;
      case 'hook_failure':
      case 'test_fn_failure':
        if (hook?.type === 'beforeAll') fail(error);
        else if (test && !firstErrors.has(test)) firstErrors.set(test, error);
        break;
      case 'test_retry':
        firstErrors.delete(test!);
        break;
      case 'test_done':
        if (test!.errors.length > 0 && !mayRetry(state)) report(test!);
        events.testEnded(positions.get(test!)!);
        break;
      case 'run_finish':
        reportAll();
        // Jest now formats a result for each test. Only its search for obsolete snapshots needs them.
        if (!whole || expect!.getState().snapshotState.getUncheckedCount() === 0) dropTests();
        break;
    }
  }

  return {
    handle,
    finish() {
      reportAll();
      for (const error of unhandled) fail(error);
    },
    get whole() {
      return whole && !events.settled;
    },
  };
}

function lineIn(file: string, error: Error): number | undefined {
  // A source map from another lane names the file there, so only the end of the path is compared.
  const name = file.slice(Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')));
  const [, after] = String(error.stack).split(`${name}:`, 2);
  return after ? Number.parseInt(after, 10) : undefined;
}
