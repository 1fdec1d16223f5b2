import type { Inquiry, Testimony } from './cause.ts';
import type { Switch } from './mutant.ts';
import type { Nudge, Trace } from './trace.ts';

/** What a runner isolates, and so what is loaded afresh for a trial: a test file, or the whole suite in Mocha. */
export interface Unit {
  /** Unique in its session. */
  id: string;
  /** Its test files, relative to the root of the copy, with forward slashes. */
  files: string[];
  /** Units of different groups never share a worker: they need another environment or configuration. */
  group: string;
  /** Those of the session's `sources` that it can run, if it is known not to run the others. */
  sources?: ReadonlySet<string>;
}

/** A test's place in its unit, such as `2.0.1`. Titles repeat and vary, so they identify nothing. */
export type Position = string;

/** What the unit needed with no mutant on. A trial that needs far more is stopped. */
export interface Effort {
  calls: number;
  /** The most turns of any one run of a loop. */
  turns: number;
  /** Time as the tests saw it, with any waits that a warm worker skipped. */
  milliseconds: number;
}

/** One run of one unit. */
export interface Trial {
  unit: string;
  /** The mutant that is on from the start. A control has none. */
  switch?: Switch;
  /** Record the tests and what each reaches. */
  record?: boolean;
  /** Run only these tests, with their hooks. */
  only?: Position[];
  /** Tests that fail with no mutant on. They run, since later tests may depend on them, but don't count. */
  excused?: Position[];
  /** Go on after the first failure. */
  exhaustive?: boolean;
  /** Report what the assertions of each test see, as a recording does. */
  trace?: boolean;
  nudges?: Record<Position, Nudge>;
  /** Absent for a baseline, which has no budget. */
  usual?: Effort;
  /** A run that would wait longer than this, as its tests see time, is taken never to end. */
  patience?: number;
  /** Other trials may be running, so a server that asks for a fixed port is to get a stand-in. Never in a cold worker. */
  movesPorts?: boolean;
  /** Asks why a mutant survived. The worker judges no mutant afterwards. */
  inquiry?: Inquiry;
}

export interface Failure {
  /** Absent for an import error, a suite's hook or an error that no test owns. */
  test?: Position;
  /** `timeout` is the runner's own limit on a test or hook. */
  kind: 'assertion' | 'crash' | 'timeout';
  message: string;
}

export interface TestRecord {
  position: Position;
  /** Relative to the root of the copy. */
  file: string;
  /** The titles of its suites, then its own. */
  titles: string[];
  line?: number;
  state: 'passed' | 'failed' | 'skipped';
  milliseconds: number;
  /** Sites reached while it ran, its own hooks included. */
  sites: number[];
  trace?: Trace;
  calls: number;
}

export interface Recording {
  tests: TestRecord[];
  /** Sites reached outside any test: on load, in a suite's body or in a suite's hook. */
  loadSites: number[];
  /** For each site that watches values, the `ValueKind` bits that it saw. */
  kinds: [site: number, kinds: number][];
  /** Files of the copy that the tests read as data, relative to its root. */
  reads: string[];
}

/**
 * Ways in which a run touched what a reload does not make fresh.
 * - `dependency`: it used a package that stays loaded.
 * - `chance`: it used random numbers, the clock or timers.
 * - `files`: it wrote inside its copy or home folder.
 * - `loopback`: it ran a server of its own on a port that the system chose, or talked to that.
 * - `port`: that server asked for a fixed port, and got a stand-in that no other process knows of.
 * - `process`: it started a process or thread, or used the network, with consequences unknown.
 * - `shared`: it used what another worker could be using, such as a fixed port that got no stand-in.
 */
export type Effect = 'dependency' | 'chance' | 'files' | 'loopback' | 'port' | 'process' | 'shared';

/**
 * The files that a run loaded, read or looked for, whether they exist or not, and the folders that it listed. They are
 * relative to the root of the copy. `all` where that cannot be known, as when a test starts a process.
 */
export type Inputs = string[] | 'all';

/** What happened in a trial. Runners report these; only the engine makes verdicts of them. */
export interface Observation {
  /**
   * - `finished`: the runner came to its end, with or without failures.
   * - `runaway`: a loop or recursion used up its step budget.
   * - `stuck`: the run can never end, as when it waits for nothing or a timer holds the process for ever.
   * - `overtime`, `memory`: a backstop ended the worker.
   * - `died`: the worker ended by itself.
   * - `unbuildable`: the project's compiler rejects the code.
   */
  end: 'finished' | 'runaway' | 'stuck' | 'overtime' | 'memory' | 'died' | 'unbuildable';
  failures: Failure[];
  /** How many tests ran. */
  ran: number;
  /** Whether the mutant's site was reached, or for a failed run, reached before the first failure. */
  hit: boolean;
  milliseconds: number;
  effort: Effort;
  effects: Effect[];
  /** Absolute paths that the worker itself wrote to or removed. Without them, `files` means any. */
  written?: string[];
  /** The trial had a process of its own, so no earlier one can have left anything in it. */
  fresh?: boolean;
  /** The worker could not be put back as it was, and must be replaced. */
  spoiled?: boolean;
  recording?: Recording;
  /** For each test that started, if the trial asked. */
  traces?: Record<Position, Trace>;
  testimony?: Testimony;
  /** Those that the worker has not yet reported for this unit. */
  inputs?: Inputs;
  /** The project's code read a file outside its copy, or asked a server that it had not started. */
  readsOutside?: boolean;
}

/** For a trial that ended with nothing to report but how. */
export function cutShort(end: Observation['end'], milliseconds: number, failures: Failure[] = []): Observation {
  const effort = { calls: 0, turns: 0, milliseconds };
  return { end, failures, ran: 0, hit: true, milliseconds, effort, effects: ['process'], spoiled: true, inputs: 'all' };
}
