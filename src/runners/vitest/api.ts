// The parts of Vitest 2 to 5 that the adapter uses. The project's own copy is loaded, so its types cannot be.

export type Methods = Record<string, (...values: unknown[]) => unknown>;

export interface Config {
  root: string;
  name?: string;
  env?: Record<string, string>;
  environment: string;
  environmentOptions?: object;
  environmentMatchGlobs?: [glob: string, environment: string][];
  execArgv?: string[];
  poolOptions?: Record<string, { execArgv?: string[] } | undefined>;
  setupFiles: string[];
  globalSetup?: string[];
  snapshotSerializers?: string[];
  runner?: string;
  browser?: { enabled?: boolean };
  typecheck?: { ignoreSourceErrors?: boolean };
  experimental?: { viteModuleRunner?: boolean };
  includeTaskLocation?: boolean;
  dangerouslyIgnoreUnhandledErrors?: boolean;
  onUnhandledError?(error: unknown): boolean | undefined;
}

export interface TestProject {
  name: string;
  config: Config;
  serializedConfig: Config;
  vite: {
    config: { isProduction: boolean; configFileDependencies: string[]; ssr: { resolve?: { conditions?: string[] } } };
  };
  getProvidedContext(): unknown;
}

export interface Specification {
  project: TestProject;
  moduleId: string;
  pool: string;
  testLines?: number[];
}

export interface Vitest {
  config: Config;
  vite: TestProject['vite'];
  getRelevantTestSpecifications(filters: string[]): Promise<Specification[]>;
  initializeGlobalSetup(specifications: Specification[]): Promise<void>;
  close(): Promise<void>;
}

export interface NodeApi {
  parseCLI(words: string[]): { filter: string[]; options: object };
  createVitest(mode: 'test', options: object, overrides: object): Promise<Vitest>;
  createMethodsRPC(project: TestProject): Methods;
}

export interface FileSpecification {
  filepath: string;
  fileTags?: string[];
  testLocations?: number[];
}

export interface Task {
  type: 'test' | 'suite';
  name: string;
  mode: string;
  tasks?: Task[];
  location?: { line: number };
  result?: { state: string; errors?: unknown[] };
}

/** The hooks of Vitest's test runner. */
export interface TestRunner {
  config: Config;
  moduleRunner?: ModuleRunner;
  __vitest_executor?: ModuleRunner;
  onBeforeCollect?(paths: string[]): unknown;
  onCollectStart?(file: Task): unknown;
  onCollected?(files: Task[]): unknown;
  onBeforeRunSuite(suite: Task): unknown;
  onAfterRunSuite(suite: Task): unknown;
  onBeforeRunTask(test: Task): unknown;
  onAfterRunTask(test: Task): unknown;
  onAfterRunFiles(): unknown;
  onTaskUpdate?: unknown;
  getImportDurations?: unknown;
  onCleanupWorkerContext?(listener: () => Promise<void>): void;
}

type Importer = (id: string) => Promise<unknown>;

/** Vite's module runner, or before Vitest 4 vite-node. */
export interface ModuleRunner {
  evaluator?: { runExternalModule: Importer };
  interopedImport?: Importer;
}

export interface ModuleNode {
  meta?: object;
  imports: Set<string>;
}

export interface WorkerState {
  filepath: string;
  rpc: Methods;
  evaluatedModules?: {
    idToModuleMap: Map<string, ModuleNode>;
    urlToIdModuleMap: Map<string, ModuleNode>;
    fileToModulesMap: Map<string, Set<ModuleNode>>;
  };
}

export interface Collector {
  on(hook: string, ...callbacks: unknown[]): void;
}

/** What tests import from `vitest`. */
export interface TestApi {
  vi: Record<'fn' | 'useRealTimers' | 'unstubAllGlobals' | 'unstubAllEnvs', () => unknown>;
  expect: { addSnapshotSerializer(plugin: { test(value: unknown): boolean }): void };
  chai: { Assertion: { prototype: object }; config: object };
  TestRunner?: { prototype: TestRunner; getCurrentSuite(): Collector };
}
