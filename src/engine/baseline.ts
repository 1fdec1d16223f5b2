import type { Observation } from '../model/trial.ts';
import type { Lab } from './lab.ts';
import type { PatchBench } from './patches.ts';
import type { Station } from './station.ts';
import { distrust, noteInputs, type KnownTest, type Suite } from './suite.ts';
import { complaintOf, passed } from './verdict.ts';

export const BASELINE = { record: true, exhaustive: true };

const PROCESS_START_MILLISECONDS = 150;

export interface Surveyor {
  lab: Lab;
  station: Station;
  bench: PatchBench;
  mutated: ReadonlySet<string>;
}

/** Takes in a recorded run with no mutant on. */
export function learn(lab: Lab, suite: Suite, observation: Observation): void {
  const { tests = [], loadSites = [], kinds = [] } = observation.recording ?? {};
  suite.tests = new Map();
  suite.reach = new Map(loadSites.map((site) => [site, []]));
  for (const record of tests) {
    const { position, file, titles, line, state, sites } = record;
    const id = `${suite.runner}:${suite.unit.id}#${position}`;
    const known: KnownTest = {
      record: { ...record, sites: [] },
      test: { id, file: lab.inProject(file), titles, line, state: state === 'skipped' ? 'skipped' : 'passing' },
    };
    suite.tests.set(position, known);
    for (const site of sites) suite.reach.getOrInsert(site, []).push(known);
  }
  suite.loadSites = new Set(loadSites);
  suite.kinds = kinds;
  lab.plainMilliseconds += observation.effort.milliseconds + PROCESS_START_MILLISECONDS;
  suite.usual = observation.effort;
  suite.fresh = observation.fresh;
  suite.milliseconds = observation.milliseconds;
  for (const effect of observation.effects) suite.effects.add(effect);
}

/** Sets aside whatever failed in a run with no mutant on. */
export function distrustFailures(suite: Suite, observation: Observation, state: 'failing' | 'flaky'): void {
  if (observation.end !== 'finished') distrust(suite, undefined, state, complaintOf(observation));
  for (const { test, message } of observation.failures) distrust(suite, test, state, message);
}

/** Runs a suite with no mutant on, and finds the cheapest way of running it in which it behaves as it should. */
export async function survey(suite: Suite, surveyor: Surveyor): Promise<void> {
  const { lab, station, bench } = surveyor;
  const plainly = () => bench.with(undefined, (run) => run(suite, BASELINE, { cold: true, alone: true }));
  if (suite.depth === 'none') {
    const plain = await plainly();
    learn(lab, suite, plain);
    distrustFailures(suite, plain, 'failing');
    suite.needsPatchesOf = 'all';
    return;
  }

  let seen: Observation = await station.run(suite, BASELINE);
  // Another process would look for a server on its real port, and so may whatever has failed.
  if (seen.effects.includes('port') && (seen.effects.includes('process') || !passed(seen)))
    seen = await station.run(suite, BASELINE, { alone: true });
  const plain = passed(seen) ? undefined : await plainly();
  if (plain && failing(plain) !== failing(seen)) seen = await lookAgain(suite, seen, station);
  learn(lab, suite, seen);
  const read = sourcesRead(seen, surveyor);
  if (read.length > 0) suite.needsPatchesOf = new Set(read);
  if (!plain) return;

  const failsWhole = seen.end !== 'finished' || seen.failures.some(({ test }) => test === undefined);
  if (failsWhole) {
    learn(lab, suite, plain);
    Object.assign(suite, { depth: 'none', needsPatchesOf: 'all' });
  } else for (const { test } of seen.failures) suite.sensitive.add(test!);
  distrustFailures(suite, plain, 'failing');
  if (suite.sensitive.size > 0) {
    // A test that fails early never shows all that it would have reached.
    noteInputs(suite, plain);
    const { inputs } = suite;
    suite.needsPatchesOf = inputs === 'all' ? inputs : new Set([...inputs].map((file) => lab.inProject(file)));
  }
}

const failing = ({ end, failures }: Observation) => JSON.stringify([end, failures.map(({ test }) => test)]);

/** For failures that the project's own run lacks. Gives what the instrumented suite does when nothing disturbs it. */
async function lookAgain(suite: Suite, first: Observation, station: Station): Promise<Observation> {
  // Another suite may have left something in the worker, or have been using the same port.
  await station.retire(suite);
  const warm = await station.run(suite, BASELINE, { alone: true });
  const cold = passed(warm) ? warm : await station.run(suite, BASELINE, { cold: true, alone: true });
  suite.suspect = failing(first) !== failing(cold);
  if (failing(warm) !== failing(cold)) suite.depth = 'restart';
  return cold;
}

function sourcesRead({ recording }: Observation, { lab, mutated }: Surveyor): string[] {
  return (recording?.reads ?? []).map((file) => lab.inProject(file)).filter((file) => mutated.has(file));
}
