import type { Started } from './process.ts';

export interface Limits {
  milliseconds: number;
  /** For each process of the family. A sum would count shared pages many times, and grow with a runner's workers. */
  bytes?: number | undefined;
}

/** Why a process was stopped. */
export type Excess = 'overtime' | 'memory';

/** What one process of a trial may hold. A baseline has no limit. */
export const MOST_BYTES = 4 * 2 ** 30;

/** Only Linux can tell of its processes without starting one. */
const INTERVAL = process.platform === 'linux' ? 200 : 1000;

/** Stops a process that passes a limit. The function that is returned ends the watch, and says whether that happened. */
export function holdTo(started: Started, { milliseconds, bytes }: Limits): () => Excess | undefined {
  let excess: Excess | undefined;
  let isOver = false;
  const stopFor = (reason: Excess) => {
    if (isOver || excess) return;
    excess = reason;
    void started.stop();
  };
  const weigh = async () => {
    if (bytes !== undefined && (await started.family()).some((row) => row.bytes > bytes)) stopFor('memory');
  };
  const timers = [setTimeout(stopFor, Math.min(milliseconds, 2 ** 31 - 1), 'overtime'), setInterval(weigh, INTERVAL)];
  // A watch that is never ended, as after an abort, must not keep redcheck from exiting.
  for (const timer of timers) timer.unref();
  return () => {
    isOver = true;
    timers.forEach(clearTimeout);
    return excess;
  };
}
