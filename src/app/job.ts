// From a command's options and the configuration to what the engine is asked.
import os from 'node:os';
import type { Job } from '../engine/job.ts';
import { Problem } from '../model/problem.ts';
import type { Config } from './config/schema.ts';
import { sourcesRunBy } from './import-graph.ts';
import { familiesNamed } from './languages.ts';
import type { OpenProject } from './open.ts';
import type { RunOptions } from './run.ts';

export function familiesOf({ mutators = 'all', excludeMutators = [] }: Config): Set<string> {
  const families = familiesNamed([mutators].flat());
  for (const family of familiesNamed(excludeMutators)) families.delete(family);
  return families;
}

/** All of a job but what to mutate. */
export function meansOf({ project, config }: OpenProject, options: RunOptions): Omit<Job, 'targets'> {
  const concurrency = options.concurrency ?? config.concurrency ?? os.availableParallelism();
  const checkTypes = options.typecheck ?? config.typecheck ?? false;
  return {
    project,
    concurrency,
    checkTypes,
    causes: options.causes ?? true,
    mayRun: sourcesRunBy(project),
    typeCheck: async (lane, patches, rules) =>
      (await import('../languages/javascript/typecheck/typecheck.ts')).typeCheck(lane, patches, {
        rules,
        requested: checkTypes,
      }),
    onProgress: options.onProgress,
    signal: options.signal,
  };
}

export function checkNumbers({ concurrency = 1, breakAt = 0 }: RunOptions): void {
  if (!Number.isInteger(concurrency) || concurrency < 1) {
    throw new Problem('usage', 'The concurrency is not a number of workers.', 'Give a whole number, 1 or more.');
  }
  if (!(breakAt >= 0 && breakAt <= 100)) {
    throw new Problem('usage', 'The score to break at is not a percentage.', 'Give a number from 0 to 100.');
  }
}
