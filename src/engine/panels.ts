import type { Mutant } from '../model/mutant.ts';
import type { Failure, Observation, Trial } from '../model/trial.ts';
import { Unready, type Change } from './patches.ts';
import type { Post, Prepared } from './preparation.ts';
import type { KnownTest, Suite } from './suite.ts';
import { complaintOf, passed } from './verdict.ts';

/** Some tests of one suite. No other test's result counts. */
export interface Seat {
  suite: Suite;
  tests: KnownTest[];
  /** They pass only after the tests before them, so the whole suite must run. */
  needsOthers?: boolean;
}

/** The tests that judge a change. */
export type Panel = Seat[];

export interface Objection extends Omit<Failure, 'test'> {
  /** Absent if an import, a hook or the whole process failed. */
  test?: KnownTest | undefined;
}

/** What a panel made of the code. */
export interface Hearing {
  /** `unsteady`: a failure did not repeat, or went on with the change taken back. */
  end: Observation['end'] | 'unsteady';
  objections: Objection[];
}

type Run = (suite: Suite, trial: Omit<Trial, 'unit'>) => Promise<Observation>;

const isQuiet = ({ end, objections }: Hearing) => end === 'finished' && objections.length === 0;
const cutOff = (end: Hearing['end'], message: string): Hearing => ({ end, objections: [{ kind: 'crash', message }] });

async function hear(panel: Panel, run: Run): Promise<Hearing> {
  const objections: Objection[] = [];
  for (const { suite, tests, needsOthers } of panel) {
    const only = tests.map(({ record }) => record.position);
    const seen = await run(suite, { ...(!needsOthers && { only }), exhaustive: true, usual: suite.usual });
    if (seen.end !== 'finished')
      return cutOff(seen.end, complaintOf(seen.end === 'unbuildable' ? seen : { ...seen, failures: [] }));
    if (passed(seen) && seen.ran === 0) return cutOff('died', 'No test ran.');
    for (const { test: position, kind, message } of seen.failures) {
      const test = tests.find(({ record }) => record.position === position);
      if (test || position === undefined) objections.push({ test, kind, message });
    }
  }
  return { end: 'finished', objections };
}

const isFickle = (panel: Panel) => panel.some(({ suite }) => suite.suspect || suite.effects.size > 0);

function agree(one: Hearing, other: Hearing): boolean {
  const outline = ({ end, objections }: Hearing) =>
    JSON.stringify([end, objections.map(({ test, kind }) => [test?.test.id, kind])]);
  return outline(one) === outline(other);
}

/** Runs each panel on the sources as the user has them. */
export function hearAsWritten(panels: Panel[], { bench }: Post): Promise<Hearing[]> {
  return bench.with(undefined, async (run) => {
    const hearings: Hearing[] = [];
    for (const panel of panels) {
      let hearing = await hear(panel, run);
      if (!isQuiet(hearing)) {
        for (const seat of panel) seat.needsOthers = true;
        hearing = await hear(panel, run);
      }
      hearings.push(hearing);
    }
    return hearings;
  });
}

/** The mutant that makes this very change, if the panel's tests are sure to feel its switch. */
export function switchFor(change: Change, panel: Panel, { mutants, outOfReach }: Prepared): Mutant | undefined {
  const feelsSwitches = ({ suite }: Seat) =>
    suite.depth !== 'none' && !suite.needsPatchesOf && suite.sensitive.size === 0;
  if (outOfReach.has(change.file) || !panel.every(feelsSwitches)) return undefined;
  return mutants.find(
    ({ file, start, end, replacement, switch: on }) =>
      on && start === change.start && end === change.end && file === change.file && replacement === change.replacement,
  );
}

/** Nothing if the result is in any doubt: a real patch must then decide. */
export async function hearSwitched(mutant: Mutant, panel: Panel, { station }: Post): Promise<Hearing | undefined> {
  let missed = false;
  const switched: Run = async (suite, trial) => {
    const seen = await station.run(suite, { ...trial, switch: mutant.switch });
    const reaching = suite.reach.get(mutant.switch!.site) ?? [];
    missed ||= !seen.hit && panel.some(({ tests }) => tests.some((test) => reaching.includes(test)));
    return seen;
  };
  const hearing = await hear(panel, switched);
  if (missed || (hearing.end !== 'finished' && hearing.end !== 'runaway')) return undefined;
  if (isQuiet(hearing)) return hearing;
  if (!isQuiet(await hear(panel, (suite, trial) => station.run(suite, trial)))) return undefined;
  return !isFickle(panel) || agree(hearing, await hear(panel, switched)) ? hearing : undefined;
}

/** Writes the change into a copy, builds it, and runs the panel in new processes. */
export async function hearPatched(change: Change, panel: Panel, { bench }: Post): Promise<Hearing> {
  try {
    return await bench.with(change, async (run) => {
      const hearing = await hear(panel, run);
      if (isQuiet(hearing) || hearing.end !== 'finished' || !isFickle(panel)) return hearing;
      const again = await hear(panel, (suite, trial) => run(suite, trial, { alone: true }));
      return agree(hearing, again) ? hearing : cutOff('unsteady', 'The tests did not fail in the same way twice.');
    });
  } catch (error) {
    if (!(error instanceof Unready)) throw error;
    return cutOff(error.verdict.status === 'CompileError' ? 'unbuildable' : 'died', error.message);
  }
}
