import type { Failure, Position, TestRecord } from '../model/trial.ts';

export type TestIdentity = Pick<TestRecord, 'position' | 'titles' | 'line'> & {
  /** Absolute. */
  file: string;
};

/** What an adapter asks and tells while it runs a unit. */
export interface TrialEvents {
  /** Titles and lines are wanted only when this is true; an adapter may save the work otherwise. */
  readonly recording: boolean;
  /** True once the outcome is known. Remaining tests are skipped; hooks that clean up should still run. */
  readonly settled: boolean;
  /** Asked before each test and its hooks. A selected test's suites and subtests are selected with it. */
  selects(position: Position): boolean;
  /** Before the test's own hooks. Tests may overlap and nest. */
  testStarted(position: Position): void;
  /** After the test's own hooks, and after `failed` if it failed. */
  testEnded(position: Position): void;
  /** While recording: once for each test of the unit, skipped ones too, in order, at any time before the end. */
  testFound(test: TestIdentity): void;
  /** Anything for which the project's own command would fail. `kind` is worked out from the error unless given. */
  failed(error: unknown, position?: Position, kind?: Failure['kind']): void;
  /** The project's compiler rejected a file. */
  unbuildable(message: string): void;
  /** The project's code or tests imported a module that stays loaded: a built-in or a package, by name or path. */
  imported(specifier: string): void;
  /**
   * Resolves when the process would exit by itself, for runners that wait for that: nothing is pending, timers
   * included. If something would hold the process for ever, the trial ends as `stuck`.
   */
  drained(): Promise<void>;
}

/** The part of a worker that knows one runner. */
export interface Adapter {
  /** Evaluates the unit afresh, runs it as the runner would, and leaves the runner ready for the next trial. */
  run(unit: string, events: TrialEvents): Promise<void>;
}
