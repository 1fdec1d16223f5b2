import type { Judged, Status } from '../../model/result.ts';

export interface Tally {
  killed: number;
  timedOut: number;
  survived: number;
  unreached: number;
  /** The project's compiler rejects them, so they are neither caught nor missed. */
  rejected: number;
  unjudged: number;
  setAside: number;
  /** The percentage of mutants with a verdict that were killed or timed out. `null` if none has a verdict. */
  score: number | null;
}

const COLUMN: Record<Status, Exclude<keyof Tally, 'score'>> = {
  Killed: 'killed',
  Timeout: 'timedOut',
  Survived: 'survived',
  NoCoverage: 'unreached',
  CompileError: 'rejected',
  RuntimeError: 'unjudged',
  Ignored: 'setAside',
};

export const isDetected = ({ status }: Judged) => status === 'Killed' || status === 'Timeout';
export const isSurvivor = ({ status }: Judged) => status === 'Survived' || status === 'NoCoverage';

export function tally(mutants: readonly Pick<Judged, 'status'>[]): Tally {
  const counts = { killed: 0, timedOut: 0, survived: 0, unreached: 0, rejected: 0, unjudged: 0, setAside: 0 };
  for (const { status } of mutants) counts[COLUMN[status]] += 1;
  const detected = counts.killed + counts.timedOut;
  const judged = detected + counts.survived + counts.unreached;
  return { ...counts, score: judged === 0 ? null : (100 * detected) / judged };
}
