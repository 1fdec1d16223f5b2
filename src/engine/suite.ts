import type { Test } from '../model/result.ts';
import type { Effect, Effort, Observation, Position, TestRecord, Unit } from '../model/trial.ts';

/** A test, with what the baseline learnt about it. */
export interface KnownTest {
  test: Test;
  record: TestRecord;
  /** Whether it does the same on its own as in its place. Found out when first needed. */
  standsAlone?: boolean;
}

export const positionsOf = (tests: KnownTest[]) => tests.map(({ record }) => record.position);
export const timeOf = (tests: KnownTest[]) => tests.reduce((sum, { record }) => sum + record.milliseconds, 0);

/** A unit, with all that the run has learnt about it. */
export interface Suite {
  unit: Unit;
  /** The index of its runner in the project. */
  runner: number;
  /** How its mutants are switched on: in a warm worker, in a new process each time, or not at all. */
  depth: 'reload' | 'restart' | 'none';
  /** In the order in which they run. */
  tests: Map<Position, KnownTest>;
  /** Tests that are red or flaky with no mutant on. */
  unreliable: Set<Position>;
  /** Tests that fail on instrumented code only. */
  sensitive: Set<Position>;
  /** Why it is set aside as a whole. */
  broken?: string;
  /** The sources, or all of them, whose changes it may notice only when they are really written. */
  needsPatchesOf?: Set<string> | 'all';
  /** Ids of mutants under which a test was too slow, perhaps only because the code is instrumented. */
  slowUnder: Set<string>;
  /** For each site that it reaches, the tests that do. */
  reach: Map<number, KnownTest[]>;
  loadSites: Set<number>;
  kinds: [site: number, kinds: number][];
  effects: Set<Effect>;
  /** Each of its trials has a process of its own, so none leaves a server or a thread to the next. */
  fresh?: boolean | undefined;
  /**
   * All that its trials so far have loaded, read or looked for, with or without a mutant on, and its runner's set-up
   * files and configuration. See `Inputs`. Settings that no test loads are not among them: see `settingsFinder`.
   */
  inputs: Set<string> | 'all';
  /** It has read a file outside the copy, or used the network, so its inputs are not all that it depends on. */
  leansOutside?: boolean;
  usual: Effort;
  /** Real time. */
  milliseconds: number;
  /** It has failed with no mutant on, so each of its kills gets a control of its own. */
  suspect: boolean;
}

export function newSuite(unit: Unit, runner: number): Suite {
  return {
    unit,
    runner,
    depth: 'reload',
    tests: new Map(),
    unreliable: new Set(),
    sensitive: new Set(),
    slowUnder: new Set(),
    reach: new Map(),
    loadSites: new Set(),
    kinds: [],
    effects: new Set(),
    inputs: new Set(unit.files),
    usual: { calls: 0, turns: 0, milliseconds: 0 },
    milliseconds: 0,
    suspect: false,
  };
}

export function noteInputs(suite: Suite, { inputs, readsOutside }: Pick<Observation, 'inputs' | 'readsOutside'>): void {
  if (readsOutside) suite.leansOutside = true;
  if (inputs === 'all') suite.inputs = inputs;
  else if (inputs && suite.inputs !== 'all') for (const file of inputs) suite.inputs.add(file);
}

/** Whether a run with these effects can have waits that a warm worker does not skip. */
export function mayWait(effects: Effect[]): boolean {
  return effects.includes('process') || effects.includes('loopback');
}

/** The tests whose failures do not count on instrumented code. */
export function excusedIn({ unreliable, sensitive }: Suite): Position[] | undefined {
  return unreliable.size + sensitive.size > 0 ? [...unreliable, ...sensitive] : undefined;
}

/** Takes a test that failed with no mutant on, or a whole suite that did, out of the evidence. */
export function distrust(
  suite: Suite,
  position: Position | undefined,
  state: 'failing' | 'flaky',
  message: string,
): void {
  const known = position === undefined ? undefined : suite.tests.get(position);
  if (!known) return void (suite.broken ??= message);
  suite.unreliable.add(known.record.position);
  suite.sensitive.delete(known.record.position);
  Object.assign(known.test, { state, message });
}
