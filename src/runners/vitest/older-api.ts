import type { Config, Methods, NodeApi, Specification, TestProject } from './api.ts';

interface OlderProject extends Pick<TestProject, 'config' | 'getProvidedContext'> {
  server: TestProject['vite'];
  getName(): string;
  getSerializableConfig(): Config;
}

type OlderSpecification = [project: OlderProject, file: string, options?: { pool: string }];

interface OlderVitest {
  config: Config;
  server: TestProject['vite'];
  globTestFiles(filters: string[]): Promise<OlderSpecification[]>;
  filterTestsBySource(specifications: OlderSpecification[]): Promise<OlderSpecification[]>;
  initializeGlobalSetup(specifications: OlderSpecification[]): Promise<void>;
  close(): Promise<void>;
}

interface OlderApi extends Pick<NodeApi, 'parseCLI'> {
  createVitest(...values: Parameters<NodeApi['createVitest']>): Promise<OlderVitest>;
  createMethodsRPC(project: OlderProject): Methods;
  getFilePoolName(project: OlderProject, file: string): string;
}

/** Gives Vitest 2's API the names and shapes that it has had since version 3. */
export function asLaterApi(api: OlderApi): NodeApi {
  const projects = new Map<OlderProject, TestProject>();
  const olderOf = (project: TestProject) => [...projects].find(([, later]) => later === project)![0];

  function laterSpecification([older, moduleId, options]: OlderSpecification): Specification {
    const project = projects.get(older) ?? {
      name: older.getName(),
      config: older.config,
      vite: older.server,
      get serializedConfig() {
        return older.getSerializableConfig();
      },
      getProvidedContext: () => older.getProvidedContext(),
    };
    projects.set(older, project);
    return { project, moduleId, pool: options?.pool ?? api.getFilePoolName(older, moduleId) };
  }

  return {
    parseCLI: api.parseCLI,
    createMethodsRPC: (project) => api.createMethodsRPC(olderOf(project)),
    async createVitest(...values) {
      const vitest = await api.createVitest(...values);
      let found: OlderSpecification[] = [];
      return {
        config: vitest.config,
        vite: vitest.server,
        async getRelevantTestSpecifications(filters) {
          found = await vitest.filterTestsBySource(await vitest.globTestFiles(filters));
          return found.map(laterSpecification);
        },
        initializeGlobalSetup: () => vitest.initializeGlobalSetup(found),
        close: () => vitest.close(),
      };
    },
  };
}
