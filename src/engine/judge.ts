import type { Mutant } from '../model/mutant.ts';
import type { Verdict } from '../model/result.ts';
import type { Position } from '../model/trial.ts';
import type { Controls } from './controls.ts';
import type { Adjourn } from './docket.ts';
import { hasEvidence } from './patches.ts';
import type { Guide, Killer } from './plan.ts';
import type { Conditions, Result, Station } from './station.ts';
import { excusedIn, type KnownTest, mayWait, positionsOf, type Suite } from './suite.ts';
import { isDoubtful, passed, sameFailure, verdictOf } from './verdict.ts';

export interface Court {
  station: Station;
  controls: Controls;
  guide: Guide;
  /** Called before a trial that must run alone. Other mutants may be judged in the same worker meanwhile. */
  adjourn?: Adjourn;
}

export interface Detection extends Killer {
  verdict: Verdict;
}

interface Case extends Court {
  mutant: Mutant;
  suite: Suite;
}

const SLOW_MILLISECONDS = 500;
const FRESH = { cold: true, alone: true };

/**
 * Switches a mutant on in each suite that reaches it, until one notices. Nothing if none does.
 * A mutant whose earlier kill fell into doubt is `retried`, and gets a control of its own.
 */
export async function judge(mutant: Mutant, court: Court, retried: boolean): Promise<Detection | undefined> {
  for (const suite of court.guide.suitesFor(mutant)) {
    if (!hasEvidence(suite)) continue;
    const hearing = { ...court, mutant, suite };
    if (retried && suite.suspect) await court.station.retire(suite);
    const result = (await byShortcut(hearing)) ?? (await inFull(hearing));
    if (!result) continue;
    if (wasSlow(suite, result)) {
      suite.slowUnder.add(mutant.id);
      continue;
    }
    const verdict = verdictOf(result, suite);
    if (!verdict) {
      court.controls.sawPass(suite, result);
      continue;
    }
    await court.controls.sawKill(suite, mutant, result, retried);
    return { suite, position: result.failures[0]?.test, verdict };
  }
  return undefined;
}

async function trial(hearing: Case, only?: Position[], conditions?: Conditions): Promise<Result> {
  const { station, mutant, suite, guide } = hearing;
  if (conditions?.alone) await hearing.adjourn?.();
  const request = { switch: mutant.switch, only, excused: excusedIn(suite), usual: suite.usual };
  const result = await station.run(suite, request, conditions);
  // The mutant's neighbours may be judged before this failure is confirmed.
  if (!passed(result)) guide.killed(mutant, { suite, position: result.failures[0]?.test });
  return result;
}

/** A test ran into its runner's limit by computing, not by waiting. Only a real patch shows whether it really would. */
function wasSlow(suite: Suite, { end, failures, milliseconds, effects }: Result): boolean {
  const waitsInRealTime = suite.depth !== 'reload' || mayWait(effects);
  return (
    end === 'finished' &&
    failures[0]?.kind === 'timeout' &&
    !waitsInRealTime &&
    milliseconds > suite.milliseconds + SLOW_MILLISECONDS
  );
}

/** Nothing but the mutant can explain a failure in a run that touched only what a reload makes fresh. */
function isSealed(suite: Suite, result: Result): boolean {
  return result.effects.length === 0 && !suite.suspect && result.failures[0]?.kind !== 'timeout';
}

/** The whole suite, in order, up to its first failure. Nothing if the suite has meanwhile been set aside. */
async function inFull(hearing: Case): Promise<Result | undefined> {
  const { mutant, suite, station } = hearing;
  const result = await trial(hearing);
  if (isDoubtful(result)) return decidedAfresh(hearing, result);
  if (!result.hit) {
    // The baseline reached the mutant, so something that outlived an earlier trial has changed the run.
    if (passed(result)) return result.pristine ? result : decidedAfresh(hearing, result);
    await station.retire(suite);
    await hearing.controls.investigate(suite);
    return decidedAfresh(hearing, result);
  }
  const mayBeHidden = mutant.setsUpPackage && suite.loadSites.has(mutant.switch!.site) && !result.pristine;
  if (passed(result) && mayBeHidden) return decidedAfresh(hearing, result);
  if (passed(result) || wasSlow(suite, result)) return result;
  const alone = suite.effects.has('process') || result.effects.includes('process');
  if (result.spoiled && !result.pristine) {
    // No control can vouch for a worker that is gone, but the one in its place has run nothing yet.
    const again = await trial(hearing, undefined, { alone });
    if (again.hit && sameFailure(result, again)) return again;
  }
  if (result.end === 'runaway' || result.end === 'unbuildable' || isSealed(suite, result)) return result;

  // What an earlier mutant left behind, chance or another worker would not cause the same failure again.
  const [{ test, message } = { test: undefined, message: '' }] = result.failures;
  if (
    test !== undefined &&
    result.ran > 1 &&
    suite.depth === 'reload' &&
    suite.tests.get(test)?.standsAlone !== false
  ) {
    const single = await trial(hearing, [test], { alone });
    if (sameFailure(result, single) && (single.pristine || single.failures[0]!.message === message)) return result;
  }
  if (sameFailure(result, await trial(hearing, undefined, { alone }))) return result;
  if (!alone) await hearing.controls.investigate(suite);
  return decidedAfresh(hearing, result);
}

/** Leaves the decision to new processes, with no other worker in the way. A failure must come twice. */
async function decidedAfresh(hearing: Case, first: Result): Promise<Result | undefined> {
  const { suite, controls } = hearing;
  if (!hasEvidence(suite)) return undefined;
  const second = await trial(hearing, undefined, FRESH);
  // A worker also dies when it cannot start at all.
  if (second.end === 'died') await controls.vet(suite);
  if (passed(second) || second.end === 'runaway' || (second.hit && sameFailure(first, second))) return second;
  const third = await trial(hearing, undefined, FRESH);
  if (passed(third) || !sameFailure(second, third)) await controls.investigate(suite);
  return third;
}

/** A kill by one test on its own, where the same test on its own passes with no mutant on. */
async function byShortcut(hearing: Case): Promise<Result | undefined> {
  const { guide, mutant, suite } = hearing;
  const alone = suite.effects.has('process');
  if (suite.suspect || (alone && !suite.fresh)) return undefined;
  for (const only of guide.shortcuts(mutant, suite)) {
    const result = await trial(hearing, only);
    if (passed(result)) continue;
    if (result.end === 'runaway') return result;
    const test = result.failures[0]?.test;
    if (result.end !== 'finished' || !result.hit || test === undefined || !(await standsAlone(hearing, test))) break;
    if (result.ran === 1 && isSealed(suite, result)) return result;
    return sameFailure(result, await trial(hearing, [test], { alone })) ? result : undefined;
  }
  return undefined;
}

async function standsAlone({ station, suite }: Case, position: Position): Promise<boolean> {
  const known = suite.tests.get(position);
  if (!known) return false;
  return (known.standsAlone ??= await standAlone(station, suite, [known]));
}

/** Whether some tests, with no others, pass and make the same calls as in their places. */
export async function standAlone(station: Station, suite: Suite, tests: KnownTest[]): Promise<boolean> {
  const result = await station.run(suite, { only: positionsOf(tests), record: true, usual: suite.usual });
  const records = new Map(result.recording?.tests.map((record) => [record.position, record]));
  const isAlike = ({ record: { position, calls } }: KnownTest) =>
    records.get(position)?.state === 'passed' && records.get(position)!.calls === calls;
  return passed(result) && tests.every(isAlike);
}
