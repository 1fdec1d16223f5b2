import type { Project } from '../engine/job.ts';
import { Problem } from '../model/problem.ts';
import type { Runner } from '../model/runner.ts';
import { command as commandRunner } from '../runners/command/runner.ts';
import { loadConfig, type Loaded } from './config/load.ts';
import { planTests, type Suite, type TestSettings } from './detect/project.ts';
import type { Place } from './detect/place.ts';
import { enter } from './languages.ts';
import { NATIVE_RUNNERS } from './runners.ts';

/** What every operation accepts. Options win over the configuration file. */
export interface ProjectOptions extends TestSettings {
  /** A folder in the project. The default is the process's working folder. */
  cwd?: string;
  /** Aborting ends every process and removes the scratch copies before the operation rejects. */
  signal?: AbortSignal;
}

export interface OpenProject extends Loaded {
  place: Place;
  project: Project;
}

/** Finds the project, reads its configuration and works out how its tests run. `given` stands in for the file. */
export async function openProject(options: ProjectOptions, given?: Loaded): Promise<OpenProject> {
  const place = await enter(options.cwd);
  const loaded = given ?? (await loadConfig(place.folder, place.cwd));
  const { runner, command } = options.runner || options.command ? options : loaded.config;
  if (runner && command) {
    throw new Problem('usage', 'Both "runner" and "command" say how to run the tests.', 'Keep one of them.');
  }
  const plan = await planTests(place, { runner, command, build: options.build ?? loaded.config.build });
  const runners = await Promise.all(plan.suites.map(runnerOf));
  const project = { folder: place.folder, root: place.root, runners, build: plan.build, plan: JSON.stringify(plan) };
  return { ...loaded, place, project, notices: [...loaded.notices, ...plan.notices] };
}

async function runnerOf(suite: Suite): Promise<Runner> {
  if (suite.runner !== 'command') return NATIVE_RUNNERS[suite.runner](suite.invocation);
  return commandRunner(suite.line, suite.folder);
}
