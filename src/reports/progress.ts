import type { Progress } from '../model/result.ts';
import { duration, harmless } from './text.ts';

const BAR_WIDTH = 20;
/** Sooner than this, an estimate would be noise. */
const ESTIMATE_AFTER_MILLISECONDS = 1000;

/** One line that says how far a run is. `elapsed` is the time spent in the present phase. */
export function progressLine(progress: Progress, elapsed: number, withBar: boolean): string {
  if (progress.phase === 'preparing') return 'Preparing a scratch copy';
  if (progress.phase === 'step') return `Checking: ${harmless(progress.name)}`;
  const { done, total } = progress;
  if (progress.phase === 'baseline') return `Running the tests with no mutant on: ${done}/${total}`;
  if (progress.phase === 'causes') return `Finding out why mutants survived: ${done}/${total}`;
  const filled = Math.floor((BAR_WIDTH * Math.min(done, total)) / Math.max(1, total));
  const bar = withBar ? `${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ` : '';
  const canEstimate = done > 0 && done < total && elapsed >= ESTIMATE_AFTER_MILLISECONDS;
  const left = canEstimate ? `, about ${duration((elapsed * (total - done)) / done)} left` : '';
  if (progress.phase === 'analysis') return `Running the build's analysers on mutants: ${done}/${total}${left}`;
  const what = progress.phase === 'mutants' ? `mutants, ${progress.survived} survived` : progress.phase;
  return `${bar}${done}/${total} ${what}${left}`;
}
