import { createRequire } from 'node:module';
import path from 'node:path';
import { serveRequests } from '../../host/requests.ts';
import { findJest, type Installation } from './installation.ts';
import type { Plan } from './plan.ts';
import { runGlobalHooks, survey } from './survey.ts';
import { transformedSoFar } from './transforms.ts';
import { mayCheckTypes, typeRules, usesTsJest, withoutDiagnostics } from './ts-jest.ts';

export interface OpenRequest {
  args: string[];
  /** A folder for this session alone. */
  cache: string;
  instrumented: boolean;
}

/** Environment variables that the configuration or the global set-up has set for the tests. */
export type Variables = Record<string, string>;

export interface Opened {
  plan: Plan;
  /** Absolute. */
  supportFiles: string[];
  /** What the configuration has loaded. Absolute. */
  configFiles: string[];
  checksTypes: boolean;
  variables: Variables;
}

const inherited = { ...process.env };
const variables = () =>
  Object.fromEntries(Object.entries(process.env).filter(([name, value]) => value !== inherited[name]));

let jest: Installation;
/** As the project has it, and as the workers get it. */
let found: Plan;
let plan: Plan;
let isSetUp = false;

// Stands in for Jest's main process, in which the configuration and the global hooks run.
serveRequests({
  async open({ args, cache, instrumented }: OpenRequest): Promise<Opened> {
    jest = findJest(process.cwd());
    const surveyed = await survey(jest, args, path.join(cache, 'own'));
    found = surveyed.plan;
    const projects = found.projects.map(({ config, moduleMap }, index) => ({
      config: instrumented ? withoutDiagnostics(config) : config,
      moduleMap,
      // A patch to one file can change what ts-jest says of another.
      sharedTransforms: instrumented || !usesTsJest(config) ? path.join(cache, `shared-${index}`) : undefined,
    }));
    plan = { ...found, projects };
    const checksTypes = found.projects.some(({ config }) => mayCheckTypes(config));
    const configFiles = Object.keys(createRequire(import.meta.url).cache);
    return { plan, supportFiles: surveyed.supportFiles, configFiles, checksTypes, variables: variables() as Variables };
  },
  async setUp() {
    await runGlobalHooks(jest, plan, 'globalSetup');
    isSetUp = true;
    return variables();
  },
  tearDown: () => isSetUp && runGlobalHooks(jest, plan, 'globalTeardown'),
  typeRules: (laneFolder: string) =>
    plan.projects.flatMap(({ sharedTransforms }, index) =>
      sharedTransforms ? typeRules(found.projects[index]!.config, transformedSoFar(sharedTransforms, laneFolder)) : [],
    ),
});
