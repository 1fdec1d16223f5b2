import { labelledSchema, scoresOn, type Scores } from '../../checks/evals/scoring.ts';
import { distFile } from '../../host/install.ts';
import { adviceOf, requireAdvisor, SAMPLES, type Advised, type ModelOptions } from '../advice.ts';
import { locate } from '../detect/workspace.ts';
import { readYamlFile } from '../yaml-file.ts';

export interface ScoreOptions extends ModelOptions {
  cwd?: string;
  /** A labelled set of one's own, from `cwd`. */
  file?: string;
}

/** Scores the configured model as a judge, on the labelled set that comes with redcheck or on another. */
export async function scoreModel(options: ScoreOptions = {}): Promise<Scores & Advised> {
  const { cwd, folder } = locate(options.cwd ?? process.cwd());
  const shape = 'Give each item an "id", a "label" of pass or fail, a "rubric", and a "test", "output" or "trace".';
  const set = readYamlFile(cwd, options.file ?? distFile('../labelled.yaml'), labelledSchema, shape).value;
  // Room for every sample, and for comparing their reasons.
  const maxCalls = options.maxCalls ?? Math.min(100_000, 3 * set.length * (options.samples ?? SAMPLES));
  const advisor = requireAdvisor(folder, { ...options, maxCalls }, 'Scoring');
  return { ...(await scoresOn(set, advisor)), ...adviceOf(advisor) };
}
