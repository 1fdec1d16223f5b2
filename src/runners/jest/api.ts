/** The parts of Jest 29 and 30 that are used here. Jest is the project's own, so its types cannot be imported. */

export type Realm = typeof globalThis & Record<PropertyKey, unknown>;

export type Transform = [pattern: string, path: string, options: Record<string, unknown>];

export interface ProjectConfig {
  rootDir: string;
  id: string;
  cacheDirectory: string;
  displayName?: { name: string };
  runner: string;
  runtime?: string;
  testRunner: string;
  testEnvironment: string;
  testEnvironmentOptions: Record<string, unknown>;
  globals: Record<string, unknown>;
  transform: Transform[];
  setupFiles: string[];
  setupFilesAfterEnv: string[];
  snapshotSerializers: string[];
  snapshotResolver?: string;
  resolver?: string;
  globalSetup?: string;
  globalTeardown?: string;
}

export interface GlobalConfig {
  rootDir: string;
  globalSetup?: string;
  globalTeardown?: string;
  filter?: string;
  forceExit: boolean;
  detectOpenHandles: boolean;
  maxWorkers: number;
  workerIdleMemoryLimit?: number;
  updateSnapshot: 'all' | 'new' | 'none';
}

export interface TransformOptions {
  supportsStaticESM: boolean;
  supportsDynamicImport: boolean;
}

export interface TransformResult {
  code: string;
  sourceMapPath: string | null;
}

export interface Transformer {
  transform(file: string, options: TransformOptions, source: string): TransformResult;
  transformJson(file: string, options: TransformOptions, source: string): string;
  transformAsync(file: string, options: TransformOptions, source: string): Promise<TransformResult>;
  requireAndTranspileModule<Exports>(file: string, use?: (exports: Exports) => Promise<void>): Promise<Exports>;
}

export interface Environment {
  global: Realm;
  moduleMocker: { restoreAllMocks(): void; resetAllMocks(): void };
  fakeTimers: { useRealTimers(): void; reset(): void } | null;
  fakeTimersModern: { useRealTimers(): void } | null;
  getVmContext(): object | null;
  exportConditions?(): string[];
  handleTestEvent?(event: CircusEvent, state: CircusState): unknown;
  setup(): Promise<void>;
  teardown(): Promise<void>;
}

export interface EnvironmentConfig {
  globalConfig: GlobalConfig;
  projectConfig: ProjectConfig;
}

export interface EnvironmentContext {
  console: JestConsole;
  docblockPragmas: Record<string, string | string[]>;
  testPath: string;
}

export type EnvironmentClass = new (config: EnvironmentConfig, context: EnvironmentContext) => Environment;

export interface JestConsole {
  _log(type: string, message: string): void;
}

export interface Resolver {
  getModuleID(virtualMocks: Map<string, boolean>, from: string, name?: string, options?: object): string;
  getMockModule(from: string, name: string, options: object): string | null;
  resolveModule(from: string, name: string, options: object): string;
  isCoreModule(name: string): boolean;
}

export interface Runtime {
  requireModule(from: string, name?: string, options?: { isInternalModule?: boolean }, actual?: boolean): unknown;
  requireModuleOrMock(from: string, name: string): unknown;
  requireInternalModule<Exports>(from: string, name?: string): Exports;
  unstable_shouldLoadAsEsm(file: string): boolean;
  unstable_importModule(file: string): Promise<unknown>;
  getSourceMaps(): Map<string, string>;
  resetModules(): void;
  teardown(): void;
}

export interface RuntimeClass {
  new (
    config: ProjectConfig,
    environment: Environment,
    resolver: Resolver,
    transformer: Transformer,
    sources: Map<string, string>,
    coverage: object,
    testPath: string,
    globalConfig: GlobalConfig,
  ): Runtime;
  createContext(config: ProjectConfig, options: object): Promise<{ moduleMap: { toJSON(): unknown } }>;
  createResolver(config: ProjectConfig, moduleMap: unknown): Resolver;
}

export type Framework = (
  globalConfig: GlobalConfig,
  config: ProjectConfig,
  environment: Environment,
  runtime: Runtime,
  testPath: string,
) => Promise<{ snapshot: { unchecked: number; uncheckedKeys: string[] } }>;

export interface CircusBlock {
  type: 'describeBlock';
  name: string;
  children: (CircusBlock | CircusTest)[];
}

export interface CircusTest {
  type: 'test';
  name: string;
  mode?: 'skip' | 'only' | 'todo';
  status: 'skip' | 'done' | 'todo' | null;
  concurrent: boolean;
  errors: unknown[];
  asyncError: Error;
}

export interface CircusState {
  rootDescribeBlock: CircusBlock;
  unhandledErrors: unknown[];
  describeRetryOptions?: WeakMap<CircusBlock, unknown>;
}

export interface CircusEvent {
  name: string;
  test?: CircusTest;
  hook?: { type: string };
  error?: unknown;
  concurrent?: boolean;
  runtimeGlobals?: { expect: Expect };
}

export interface SnapshotState {
  save(): { deleted: boolean; saved: boolean };
  getUncheckedCount(): number;
}

export interface Expect {
  (actual: unknown, ...rest: unknown[]): Record<string, unknown>;
  not: object;
  getState(): { snapshotState: SnapshotState };
}
