// Reads the project's Vitest configuration and runs its Vite server, which transforms each module once for all workers.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import type { Unit } from '../../model/trial.ts';
import { serveRequests } from '../../host/requests.ts';
import { moveToLane } from '../lanes.ts';
import type { Config, FileSpecification, Methods, NodeApi, Specification, Vitest } from './api.ts';
import { findVitest } from './installation.ts';
import { asLaterApi } from './older-api.ts';
import { type Group, groupsOf, nodeArgsFor } from './plan.ts';
import { type Call, receive, send, socketAt } from './wire.ts';

export interface Opening {
  args: string[];
  lane: string;
  address: string;
}

/** Paths are absolute. */
export interface Survey {
  units: Unit[];
  supportFiles: string[];
  configFiles: string[];
  checksTypes: boolean;
  hasGlobalSetup: boolean;
  /** Why the tests cannot run in redcheck's workers. */
  unsupported?: string;
}

export type Launches = Record<string, { env: Record<string, string | undefined>; nodeArgs: string[] }>;

/** What a worker needs to act as one of Vitest's own. */
export interface Context {
  config: Config;
  projectName: string;
  environment: Group['environment'];
  providedContext: unknown;
  files: Record<string, FileSpecification>;
}

let vitest: Vitest;
let specifications: Specification[];
let groups: Map<string, Group>;

function whyUnsupported({ config }: Group['project']): string | undefined {
  if (config.browser?.enabled) return 'its tests run in a browser';
  if (config.runner) return 'the configuration replaces the test runner';
  return config.experimental?.viteModuleRunner === false ? "Vite's module runner is off" : undefined;
}

/** Vitest 5 stores a module's source map after its code. Tests get their lines from it. */
function readTransformed(file: string): { code: string; sourceMap?: string } {
  const [code = '', sourceMap] = fs.readFileSync(file, 'utf8').split(/\n\/\/# vitestSourceMap=(?=[^\n]*$)/);
  return sourceMap ? { code, sourceMap } : { code };
}

function methodsFor(api: NodeApi, { project, environment, files }: Group): Methods {
  const own = api.createMethodsRPC(project);
  return {
    ...own,
    context: (): Context => {
      const providedContext = project.getProvidedContext();
      return { config: project.serializedConfig, projectName: project.name, environment, providedContext, files };
    },
    async fetch(...values) {
      const { cached, tmp, map: _map, ...result } = (await own.fetch!(...values)) as Record<string, unknown>;
      // The cache of transformed files lies in this lane, not the worker's.
      return cached && typeof tmp === 'string' ? { ...readTransformed(tmp), ...result } : result;
    },
    counts: (error) =>
      !vitest.config.dangerouslyIgnoreUnhandledErrors && vitest.config.onUnhandledError?.(error) !== false,
  };
}

async function listen(api: NodeApi, { address, lane: ownLane }: Opening): Promise<void> {
  const methods = new Map([...groups].map(([key, group]) => [key, methodsFor(api, group)]));
  const server = net.createServer((socket) => {
    socket.on('error', () => {});
    receive<Call>(socket, async ({ id, lane, group, method, values }) => {
      try {
        const result = await methods.get(group)![method]!(...moveToLane(values, lane, ownLane));
        send(socket, { id, result: moveToLane(result, ownLane, lane) });
      } catch (error) {
        const { message, code } = error as NodeJS.ErrnoException;
        send(socket, { id, error: { message: moveToLane(String(message), ownLane, lane), code } });
      }
    });
  });
  await once(server.listen(socketAt(address)), 'listening');
}

serveRequests({
  async open(opening: Opening): Promise<Survey> {
    const { major, load } = findVitest(process.cwd());
    const api = major > 2 ? await load<NodeApi>('node.js') : asLaterApi(await load('node.js'));
    const { filter, options } = api.parseCLI(['vitest', ...opening.args]);
    const quiet = {
      watch: false,
      run: true,
      ui: false,
      api: false,
      update: false,
      reporters: [{}],
      coverage: { enabled: false },
    };
    vitest = await api.createVitest('test', { ...options, ...quiet }, { logLevel: 'error', server: { ws: false } });
    const all = await vitest.getRelevantTestSpecifications(filter);
    specifications = all.filter(({ pool }) => pool !== 'typescript');
    groups = groupsOf(specifications);
    await listen(api, opening);

    const projects = [...new Set(specifications.map(({ project }) => project))];
    const configs = [vitest.config, ...projects.map(({ config }) => config)];
    const globalSetup = configs.flatMap((config) => config.globalSetup ?? []);
    return {
      units: [...groups].flatMap(([group, { files }]) =>
        Object.entries(files).map(([id, { filepath }]) => ({ id, files: [filepath], group })),
      ),
      supportFiles: [
        ...globalSetup,
        ...configs.flatMap((config) => [...config.setupFiles, ...(config.snapshotSerializers ?? [])]),
      ],
      configFiles: [vitest, ...projects].flatMap(({ vite }) => vite.config.configFileDependencies),
      checksTypes: all.some(
        ({ pool, project }) => pool === 'typescript' && !project.config.typecheck?.ignoreSourceErrors,
      ),
      hasGlobalSetup: globalSetup.length > 0,
      unsupported: projects.map(whyUnsupported).find(Boolean),
    };
  },

  async prepare(): Promise<Launches> {
    await vitest.initializeGlobalSetup(specifications);
    return Object.fromEntries(
      [...groups].map(([key, { project }]) => {
        const env = { VITEST_MODE: 'RUN', ...process.env, ...vitest.config.env, ...project.config.env };
        return [key, { env, nodeArgs: nodeArgsFor(project) }];
      }),
    );
  },

  close: () => vitest.close(),
});
