import type { Judged, Notice, RunResult } from '../../model/result.ts';
import type { Standing } from '../audit/accepted.ts';
import { tally } from './score.ts';

export type Outcome = 'PASS' | 'FAIL' | 'UNJUDGED';

/** A score that some files must reach. */
export interface Threshold {
  /** The path that the user gave. Absent for the whole run. */
  scope?: string;
  minimum: number;
  covers(file: string): boolean;
}

export interface ThresholdResult extends Omit<Threshold, 'covers'> {
  score: number | null;
  verdict: Outcome;
}

export interface Decision {
  verdict: Outcome;
  /** Why the run could not be judged. */
  obstacle?: Notice;
  thresholds: ThresholdResult[];
  /** Where the project keeps a list of accepted survivors. */
  accepted?: Standing;
}

/** Survivors alone fail no run: only a threshold or a list of accepted ones does, and only on evidence that is whole. */
export function decide(result: RunResult, thresholds: readonly Threshold[], accepted?: Standing): Decision {
  const decision = byThresholds(
    result,
    thresholds,
    obstacleTo(result, thresholds.length > 0 || accepted !== undefined),
  );
  if (!accepted) return decision;
  return { ...decision, accepted, ...(accepted.unlisted > 0 && !decision.obstacle && { verdict: 'FAIL' }) };
}

function byThresholds(result: RunResult, thresholds: readonly Threshold[], obstacle: Notice | undefined): Decision {
  const results = thresholds.map(({ covers, ...threshold }) => {
    const covered = result.mutants.filter(({ file }) => covers(file));
    const verdict = obstacle ? 'UNJUDGED' : meets(covered, threshold.minimum);
    return { ...threshold, score: tally(covered).score, verdict };
  });
  if (obstacle) return { verdict: 'UNJUDGED', obstacle, thresholds: results };
  if (results.some(({ verdict }) => verdict === 'FAIL')) return { verdict: 'FAIL', thresholds: results };

  const open = results.find(({ verdict }) => verdict === 'UNJUDGED');
  if (!open) return { verdict: 'PASS', thresholds: results };
  const subject = `The threshold of ${open.minimum}%${open.scope ? ` for ${open.scope}` : ''}`;
  return {
    verdict: 'UNJUDGED',
    obstacle:
      open.score === null
        ? { message: `${subject} covers no mutant with a verdict.`, remedy: 'Check its path against the sources.' }
        : {
            message: `${subject} hangs on mutants that could not be judged.`,
            remedy: 'Their reasons are listed above.',
          },
    thresholds: results,
  };
}

/** A mutant with no verdict could have gone either way, so the answer must hold both ways. */
function meets(mutants: readonly Judged[], minimum: number): Outcome {
  const { killed, timedOut, survived, unreached, unjudged, score } = tally(mutants);
  if (score === null) return 'UNJUDGED';
  const total = killed + timedOut + survived + unreached + unjudged;
  if ((100 * (killed + timedOut)) / total >= minimum) return 'PASS';
  return (100 * (killed + timedOut + unjudged)) / total < minimum ? 'FAIL' : 'UNJUDGED';
}

function obstacleTo({ tests, brokenFiles, mutants }: RunResult, canFail: boolean): Notice | undefined {
  const passing = tests.filter(({ state }) => state === 'passing');
  const red = tests.filter(({ state }) => state === 'failing' || state === 'flaky');
  const remedy = 'Get the tests green, then run redcheck again.';
  if (red.length > passing.length || brokenFiles.length > new Set(passing.map(({ file }) => file)).size) {
    return { message: 'Most of the tests are red with no mutant on, so the result says little.', remedy };
  }
  if (canFail && red.length + brokenFiles.length > 0) {
    return {
      message: 'Some tests are red with no mutant on, so the threshold would rest on those that are left.',
      remedy,
    };
  }
  if (tally(mutants).score === null) {
    return { message: 'No mutant got a verdict.', remedy: 'The reason for each is in .redcheck/report.json.' };
  }
  return undefined;
}
