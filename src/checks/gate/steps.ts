import { Problem } from '../../model/problem.ts';
import type { RunResult } from '../../model/result.ts';
import type { Outcome } from '../survivors/outcome.ts';

/** What one step of a gate found. `SKIPPED`: the project has nothing for it to check. */
export interface Finding<Result> {
  verdict: Outcome | 'SKIPPED';
  /** One line of plain text. */
  message: string;
  /** Plain text that backs it, such as the end of a command's output. */
  details?: string;
  /** The tests that fail it, and the files that fail outside any test. */
  red?: Pick<RunResult, 'tests' | 'brokenFiles'>;
  /** The whole answer, where the step is one of redcheck's own commands. */
  result?: Result;
}

export interface StepResult<Result> extends Omit<Finding<Result>, 'verdict'> {
  name: string;
  verdict: Finding<Result>['verdict'] | 'NOT RUN';
  milliseconds: number;
}

export interface ReadyStep<Result> {
  name: string;
  check(): Promise<Finding<Result>>;
}

/** Stops at the first step that fails or cannot be judged. A gate in which every step was skipped has shown nothing. */
export async function runSteps<Result>(
  ready: ReadyStep<Result>[],
): Promise<{ verdict: Outcome; steps: StepResult<Result>[] }> {
  const steps: StepResult<Result>[] = [];
  let stopped: Outcome | undefined;
  for (const { name, check } of ready) {
    if (stopped) {
      steps.push({ name, verdict: 'NOT RUN', message: '', milliseconds: 0 });
      continue;
    }
    const began = performance.now();
    const finding = await check().catch(asFinding<Result>);
    steps.push({ name, ...finding, milliseconds: performance.now() - began });
    if (finding.verdict === 'FAIL' || finding.verdict === 'UNJUDGED') stopped = finding.verdict;
  }
  return { verdict: stopped ?? (steps.some(({ verdict }) => verdict === 'PASS') ? 'PASS' : 'UNJUDGED'), steps };
}

function asFinding<Result>(error: unknown): Finding<Result> {
  if (!(error instanceof Problem) || error.kind === 'usage') throw error;
  const [message = '', ...rest] = error.message.split('\n');
  return { verdict: 'UNJUDGED', message, details: [...rest, error.remedy].join('\n') };
}
