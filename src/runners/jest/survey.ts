import fs from 'node:fs';
import { relativePath } from '../../host/paths.ts';
import { Problem } from '../../model/problem.ts';
import type { GlobalConfig, ProjectConfig, RuntimeClass } from './api.ts';
import { chooseEnvironment } from './environments.ts';
import type { Installation } from './installation.ts';
import type { Plan, PlannedProject, PlannedUnit } from './plan.ts';
import { createTransformer } from './project.ts';

/** Flags that would change what is reported, or which files run, by the state of the working tree. */
const OVERRIDES = {
  collectCoverage: false,
  coverage: false,
  watch: false,
  watchAll: false,
  watchman: false,
  onlyChanged: false,
  onlyFailures: false,
  lastCommit: false,
  changedSince: undefined,
  changedFilesWithAncestor: false,
  detectLeaks: false,
};

/** Runners that check the sources' text or types. Their projects hold no tests. */
const LINT_RUNNER = /[\\/]jest-runner-(eslint|prettier|stylelint|tsc|tsd)[\\/]/;

type Argv = Record<string, unknown> & { projects?: string[]; selectProjects?: string[]; ignoreProjects?: string[] };

interface SearchSourceClass {
  new (context: object): { getTestPaths(...configs: unknown[]): Promise<{ tests: { path: string }[] }> };
}

export interface Survey {
  plan: Plan;
  /** Absolute. */
  supportFiles: string[];
}

/** Reads the configuration and lists the test files, as `jest` does when given these arguments here. */
export async function survey(jest: Installation, args: string[], cacheDirectory: string): Promise<Survey> {
  const argv: Argv = { ...(await parseArguments(jest, args)), ...OVERRIDES, cacheDirectory };
  const { readConfigs } = jest.load<{
    readConfigs(argv: Argv, folders: string[]): Promise<{ globalConfig: GlobalConfig; configs: ProjectConfig[] }>;
  }>('jest-config');
  const { globalConfig, configs } = await readConfigs(argv, argv.projects?.length ? argv.projects : [process.cwd()]);

  const projects: PlannedProject[] = [];
  const units: Record<string, PlannedUnit> = {};
  const supportFiles = [globalConfig.globalSetup, globalConfig.globalTeardown];
  for (const found of configs.filter((config) => isSelected(config, argv) && !LINT_RUNNER.test(config.runner))) {
    const config = { ...found, cacheDirectory };
    await checkRunners(jest, config);
    const Runtime = jest.load<{ default: RuntimeClass }>('jest-runtime').default;
    const context = await Runtime.createContext(config, { maxWorkers: 1, watchman: false });
    const project = projects.push({ config, moduleMap: context.moduleMap.toJSON() }) - 1;
    for (const file of await testFiles(jest, context, globalConfig, config)) {
      units[`${project}:${relativePath(process.cwd(), file)}`] = { project, file };
      supportFiles.push(environmentOf(jest, config, file));
    }
    supportFiles.push(...supportOf(config));
  }

  const inBand = globalConfig.maxWorkers <= 1 || Object.keys(units).length <= 1 || globalConfig.detectOpenHandles;
  const tearsDown = globalConfig.globalTeardown ?? projects.some(({ config }) => config.globalTeardown);
  const waitsForLeftovers = inBand && !globalConfig.workerIdleMemoryLimit && !globalConfig.forceExit && !tearsDown;
  return {
    plan: { globalConfig, projects, units, waitsForLeftovers },
    supportFiles: [...new Set(supportFiles)].filter((file) => file !== undefined),
  };
}

function parseArguments(jest: Installation, args: string[]): Promise<Argv> {
  type Cli = { buildArgv?(args: string[]): Promise<Argv> };
  // Jest 29 does not export the function from its entry.
  const { buildArgv } = jest.major > 29 ? jest.load<Cli>('jest-cli') : jest.loadFile<Cli>('jest-cli', 'run.js');
  return buildArgv!(args);
}

function isSelected({ displayName }: ProjectConfig, { selectProjects, ignoreProjects }: Argv): boolean {
  const name = displayName?.name ?? '';
  return (selectProjects?.includes(name) ?? true) && !ignoreProjects?.includes(name);
}

async function checkRunners(jest: Installation, config: ProjectConfig): Promise<void> {
  const remedy = "Run the tests through --command, such as --command 'npx jest'.";
  if (!/[\\/]jest-circus[\\/]/.test(config.testRunner)) {
    throw new Problem('usage', `Jest's testRunner is ${config.testRunner}, and only jest-circus is known.`, remedy);
  }
  if (config.runner === jest.resolve('jest-runner')) return;
  const Runner = await (await createTransformer(jest, config)).requireAndTranspileModule<object>(config.runner);
  for (let ancestor = Runner; ancestor; ancestor = Object.getPrototypeOf(ancestor)) {
    if (Reflect.get(ancestor, 'name') === 'TestRunner') return;
  }
  throw new Problem('usage', `Jest's runner is ${config.runner}, which is not built on jest-runner.`, remedy);
}

async function testFiles(jest: Installation, context: object, globalConfig: GlobalConfig, config: ProjectConfig) {
  const { SearchSource } = jest.load<{ SearchSource: SearchSourceClass }>('@jest/core');
  const filter =
    globalConfig.filter &&
    (await (await createTransformer(jest, config)).requireAndTranspileModule(globalConfig.filter));
  const configs = jest.major > 29 ? [globalConfig, config] : [globalConfig];
  const { tests } = await new SearchSource(context).getTestPaths(...configs, undefined, filter);
  return tests.map((test) => test.path).sort();
}

function environmentOf(jest: Installation, config: ProjectConfig, file: string): string | undefined {
  try {
    return fs.realpathSync(chooseEnvironment(jest, config, file).module);
  } catch {
    // The file's first run reports it.
    return undefined;
  }
}

function supportOf(config: ProjectConfig): (string | undefined)[] {
  return [
    ...config.setupFiles,
    ...config.setupFilesAfterEnv,
    ...config.snapshotSerializers,
    ...config.transform.map(([, transformer]) => transformer),
    config.snapshotResolver,
    config.resolver,
    config.runner,
    config.globalSetup,
    config.globalTeardown,
  ];
}

/** Runs each project's global set-up or teardown once. */
export async function runGlobalHooks(jest: Installation, plan: Plan, name: 'globalSetup' | 'globalTeardown') {
  const used = new Set(Object.values(plan.units).map((unit) => plan.projects[unit.project]!.config));
  const hooks = new Map<string | undefined, ProjectConfig>();
  for (const config of used) if (!hooks.has(config[name])) hooks.set(config[name], config);
  for (const config of used) if (!hooks.has(plan.globalConfig[name])) hooks.set(plan.globalConfig[name], config);
  for (const [file, config] of hooks) {
    if (!file) continue;
    const transformer = await createTransformer(jest, config);
    await transformer.requireAndTranspileModule<(...configs: object[]) => Promise<void>>(file, (hook) =>
      hook(plan.globalConfig, config),
    );
  }
}
