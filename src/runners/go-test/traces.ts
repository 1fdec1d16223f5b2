import type { Trace } from '../../model/trace.ts';
import type { Failure, Position, Trial } from '../../model/trial.ts';
import type { Transcript } from './output.ts';
import type { Events } from './recording.ts';
import { nameAt, positionOf } from './selection.ts';

/** The lines of a trial's file that tell the witness what to nudge. */
export function nudgeOrders({ nudges = {} }: Trial): string[] {
  return Object.entries(nudges).map(
    ([position, nudge]) => `nudge ${JSON.stringify({ ...nudge, test: nameAt(position) })}`,
  );
}

/**
 * A test sends its trace when it ends. One that ended the process has an empty one, and one that only happened to be
 * running then has none.
 */
export function tracesOf({ tests, runaway }: Events, failures: Failure[]): Record<Position, Trace> {
  return Object.fromEntries(
    [...tests.values()].flatMap(({ name, trace }) => {
      const position = positionOf(name);
      const isHeard = trace || runaway || failures.some(({ test }) => test === position);
      return isHeard ? [[position, trace ?? { sightings: [], faked: [] }]] : [];
    }),
  );
}

/**
 * Go's own output cannot tell a test's complaints from its logs, nor say whether a test whose subtest failed has
 * failed for itself too. The traces show both.
 */
export function tracedFailures(failures: Failure[], { tests, crash }: Transcript, events: Events): Failure[] {
  const parents = [...events.tests.values()].flatMap(({ name, trace }): Failure[] => {
    const [test, outcome] = [positionOf(name), tests.get(name)];
    const hasObjected = outcome?.state === 'failed' && trace?.sightings.some(({ state }) => state !== 'passed');
    const isListed = failures.some((failure) => failure.test === test);
    return hasObjected && !isListed ? [{ test, kind: 'assertion', message: outcome.lines.join('\n') }] : [];
  });
  const last = failures.at(-1);
  const crashed = (failure: Failure): Failure =>
    crash !== undefined && failure === last && failure.kind === 'assertion' ? { ...failure, kind: 'crash' } : failure;
  return [...failures.map(crashed), ...parents];
}
