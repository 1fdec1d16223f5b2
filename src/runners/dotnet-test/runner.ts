import fs from 'node:fs';
import path from 'node:path';
import { digestOfPaths } from '../../host/digest.ts';
import type { Complaint } from '../../model/complaint.ts';
import type { Notice } from '../../model/result.ts';
import type { Invocation, Lane, Runner, Session, SessionOptions } from '../../model/runner.ts';
import { analysisOf } from './analysis.ts';
import { requestOf } from './arguments.ts';
import { type Build, buildFor, hooksFor, type Order, restore } from './build.ts';
import { complaintsIn, summaryOf } from './compiler.ts';
import { hasWarningsAsErrors, moved, type Project, projectsBeside } from './projects.ts';
import { rebuildInstrumented, rebuildPatched } from './rebuild.ts';
import { runSettingsOf } from './run-settings.ts';
import { HOST_FILE, hostAssembly } from './runtime.ts';
import { dotnet, type Printed } from './sdk.ts';
import { surveyOf } from './suites.ts';
import { hostCommand, hostEnvironment, type HostOptions, HostWorker } from './worker.ts';

/** How a session's test projects come to be ready. Each is given as the build has it, in the build's own lane. */
interface Supply extends Pick<Session, 'compile' | 'prepare'> {
  ready(project: Project, lane: Lane): ReturnType<HostOptions['ready']>;
}

export function dotnetTest({ folder, args, env }: Invocation): Runner {
  const order = { ...requestOf(args), folder, env };
  return { name: 'dotnet test', folder, open: (options) => open(order, options) };
}

async function open(order: Order, { lane, instrumented, patched }: SessionOptions): Promise<Session> {
  const build = await buildFor(order, lane);
  const { suites, ...survey } = surveyOf(build);
  const tests = build.projects.filter((_, index) => suites[index]);
  const settings = new Map(tests.map((project) => [project, runSettingsOf(project, order, build.lane)]));
  const hosts = new Map(tests.map((project) => [project, hostAssembly(build.sdk, build.lane, project)]));
  // They compile while the engine goes on, and a failure is met by whatever first needs them.
  for (const host of hosts.values()) host.catch(() => {});
  const supply = instrumented
    ? switched(build, hosts, lane, patched, survey.notices)
    : asWritten(build, hosts, patched);
  if (!instrumented) await Promise.all(hosts.values());
  const env = { ...(await hooksFor(build.sdk, lane)), ...order.env };
  return {
    ...survey,
    units: suites.filter((suite) => suite !== undefined),
    warningsAreErrors: build.projects.some(hasWarningsAsErrors),
    analysis: analysisOf(build),
    compile: supply.compile,
    prepare: supply.prepare,
    startWorker({ lane: own, group, warm }) {
      const index = suites.findIndex((suite) => suite?.group === group);
      const project = build.projects[index]!;
      const { filter, env: variables } = settings.get(project)!;
      const ready = () => supply.ready(project, own);
      return new HostWorker({ lane: own, suite: suites[index]!, warm, filter, env: { ...env, ...variables }, ready });
    },
    close: async () => {},
  };
}

type Hosts = Map<Project, Promise<string>>;

function install(host: string, project: Project): void {
  fs.copyFileSync(host, path.join(project.assembly, '..', HOST_FILE));
}

/** Instrumented sources are compiled and woven in the session's lane, of which the workers' lanes are copies. */
function switched(build: Build, hosts: Hosts, lane: Lane, patched: string | undefined, notices: Notice[]): Supply {
  const projects = lane.root === build.lane.root ? build.projects : restore(build, lane);
  const here = (original: Project) => projects[build.projects.indexOf(original)]!;
  const digestOf = (project: Project) => digestOfPaths(lane.root, project.sources);
  const compiled = new Map(projects.map((project) => [project, digestOf(project)]));
  let rejection: Printed | undefined;
  const woven = new Set<Project>();
  let failures = new Map<Project, Printed>();
  return {
    async compile(): Promise<Complaint[]> {
      if (patched !== undefined) rejection = await rebuildPatched(build, lane, projects, patched);
      if (rejection) return [];
      const changed = projects.filter(
        (project) => failures.has(project) || compiled.get(project) !== digestOf(project),
      );
      for (const project of changed) compiled.set(project, digestOf(project));
      failures = await rebuildInstrumented(build, lane, changed);
      return [...failures.values()].flatMap((printed) => complaintsIn(printed, lane));
    },
    async prepare() {
      const weave = async ([original, host]: [Project, Promise<string>]) => {
        const project = here(original);
        install(await host, project);
        const folder = path.dirname(project.assembly);
        const own = projectsBeside(project, projects).map(({ assembly }) => path.parse(assembly).name);
        const printed = await dotnet(lane, hostEnvironment(lane), folder, [
          ...hostCommand(project),
          'weave',
          folder,
          ...own,
        ]);
        if (printed.ok) woven.add(project);
        else {
          const [cause] = printed.text.split('\n');
          const name = path.basename(project.file);
          notices.push({ message: `Slower, since ${name} needs a new process for each mutant: ${cause}` });
        }
      };
      await Promise.all([...hosts].map(weave));
    },
    async ready(original, own) {
      const project = here(original);
      const failure = rejection ?? [...failures].find(([failed]) => !failed.isTests || failed === project)?.[1];
      if (failure) return { complaint: summaryOf(failure, lane) };
      return { project: moved(project, lane, own), isWoven: woven.has(project) };
    },
  };
}

/** The session has one lane, which gets the build and compiles its patch when the first trial comes. */
function asWritten(build: Build, hosts: Hosts, patched: string | undefined): Supply {
  let rebuilt: Promise<Printed | undefined> | undefined;
  async function rebuild(lane: Lane): Promise<Printed | undefined> {
    const projects = restore(build, lane);
    return patched === undefined ? undefined : rebuildPatched(build, lane, projects, patched);
  }
  return {
    async ready(original, lane) {
      const failure = await (rebuilt ??= rebuild(lane));
      if (failure) return { complaint: summaryOf(failure, lane) };
      const project = moved(original, build.lane, lane);
      install(await hosts.get(original)!, project);
      return { project, isWoven: false };
    },
  };
}
