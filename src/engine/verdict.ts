import type { Verdict } from '../model/result.ts';
import type { Observation } from '../model/trial.ts';
import type { Suite } from './suite.ts';

const TIMEOUTS = {
  runaway: 'A loop or recursion showed no sign of ending.',
  stuck: 'The run waits for something that never comes.',
  overtime: 'The run passed its time limit twice.',
  memory: 'The run passed its memory limit twice.',
};

export function passed({ end, failures }: Observation): boolean {
  return end === 'finished' && failures.length === 0;
}

/** It ended in a way that depends on the machine, or that left no account of itself. */
export function isDoubtful({ end }: Observation): boolean {
  return end === 'overtime' || end === 'memory' || end === 'died';
}

export function sameFailure(one: Observation, other: Observation): boolean {
  return one.end === other.end && !passed(other) && one.failures[0]?.test === other.failures[0]?.test;
}

/** Why a run that did not pass did not. */
export function complaintOf({ end, failures }: Observation): string {
  return failures[0]?.message ?? (end in TIMEOUTS ? TIMEOUTS[end as keyof typeof TIMEOUTS] : 'The run ended early.');
}

/** What a trial says about its mutant once it is trusted. Nothing if the suite passed, since another may not. */
export function verdictOf(observation: Observation, suite: Suite): Verdict | undefined {
  if (passed(observation)) return undefined;
  const { end, failures } = observation;
  if (end === 'unbuildable') return { status: 'CompileError', reason: complaintOf(observation) };
  const [first] = failures;
  if (end === 'runaway' || !first) return { status: 'Timeout', reason: complaintOf({ ...observation, failures: [] }) };
  const killedBy = first.test === undefined ? undefined : suite.tests.get(first.test)?.test.id;
  return {
    status: first.kind === 'timeout' ? 'Timeout' : 'Killed',
    reason: first.message,
    killedBy,
    killedHow: first.kind,
  };
}
