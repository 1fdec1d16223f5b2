import { Writable } from 'node:stream';
import type {
  Environment,
  EnvironmentClass,
  Framework,
  GlobalConfig,
  JestConsole,
  ProjectConfig,
  Resolver,
  Runtime,
  RuntimeClass,
  Transformer,
} from './api.ts';
import type { Installation } from './installation.ts';
import type { PlannedProject, WorkerSetup } from './plan.ts';
import { remembering, sharing } from './transforms.ts';

/** What a worker needs to run any test file of one Jest project. */
export interface Project {
  config: ProjectConfig;
  globalConfig: GlobalConfig;
  resolver: Resolver;
  framework: Framework;
  environmentClass(module: string): Promise<EnvironmentClass>;
  createRuntime(environment: Environment, testFile: string): Runtime;
  /** What a runtime holds without owning it. */
  collaborators: unknown[];
}

export async function loadProject(
  jest: Installation,
  planned: PlannedProject,
  setup: WorkerSetup,
  onBuiltin: (name: string) => void,
  onUse: (file: string) => void,
): Promise<Project> {
  const { config, moduleMap, sharedTransforms } = planned;
  const { globalConfig, laneFolder } = setup;
  const sources = new Map<string, string>();
  const own = await createTransformer(jest, config, sources);
  const transformer = remembering(sharedTransforms ? sharing(own, sharedTransforms, laneFolder) : own, onUse);
  const StockRuntime = jest.load<{ default: RuntimeClass }>('jest-runtime').default;
  const ProjectRuntime = config.runtime
    ? await own.requireAndTranspileModule<RuntimeClass>(config.runtime)
    : StockRuntime;
  const hasteMap = jest.load<{ default: HasteMapClass }>('jest-haste-map').default.getStatic(config);
  const resolver = StockRuntime.createResolver(config, hasteMap.getModuleMapFromJSON(moduleMap));
  // Every kind of import asks this first.
  const isCoreModule = resolver.isCoreModule.bind(resolver);
  resolver.isCoreModule = (name) => isCoreModule(name) && (onBuiltin(name), true);
  const classes = new Map<string, EnvironmentClass>();
  const coverage = { collectCoverage: false, collectCoverageFrom: [], coverageProvider: 'babel' };
  return {
    config,
    globalConfig,
    resolver,
    framework: await own.requireAndTranspileModule(config.testRunner),
    async environmentClass(module) {
      if (!classes.has(module)) classes.set(module, await own.requireAndTranspileModule(module));
      return classes.get(module)!;
    },
    createRuntime: (environment, testFile) =>
      new ProjectRuntime(config, environment, resolver, transformer, sources, coverage, testFile, globalConfig),
    collaborators: [resolver, transformer],
  };
}

interface HasteMapClass {
  getStatic(config: ProjectConfig): { getModuleMapFromJSON(json: unknown): unknown };
}

export function createTransformer(jest: Installation, config: ProjectConfig, sources?: Map<string, string>) {
  type Create = (config: ProjectConfig, sources?: Map<string, string>) => Promise<Transformer>;
  return jest.load<{ createScriptTransformer: Create }>('@jest/transform').createScriptTransformer(config, sources);
}

/** Jest's own console, which formats its arguments as it does for the user, but with no stack and no output. */
export function createConsole(jest: Installation): JestConsole {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const { CustomConsole } = jest.load<{ CustomConsole: new (...streams: Writable[]) => JestConsole }>('@jest/console');
  return Object.assign(new CustomConsole(nowhere, nowhere), { _log() {}, _logError() {} });
}
