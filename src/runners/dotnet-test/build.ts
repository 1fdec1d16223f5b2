import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { runtimeFile } from '../../host/install.ts';
import { ancestry, isInside } from '../../host/paths.ts';
import { remove } from '../../host/tree.ts';
import { Problem } from '../../model/problem.ts';
import type { Invocation, Lane } from '../../model/runner.ts';
import type { Request } from './arguments.ts';
import { summaryOf } from './compiler.ts';
import { moved, outputsOf, readProjects, type Project } from './projects.ts';
import { switchAssembly } from './runtime.ts';
import { dotnet, type Printed, type Sdk, sdkFor } from './sdk.ts';
import { candidatesOf, closureOf } from './solutions.ts';

/** With fewer projects, starting more MSBuild nodes costs more than they save. */
const WORTH_MORE_NODES = 8;

export type Order = Request & Pick<Invocation, 'folder' | 'env'>;

/** The one build that MSBuild makes in a run: of the sources as the user has them. */
export interface Build {
  order: Order;
  sdk: Sdk;
  /** Where it was made. */
  lane: Lane;
  projects: Project[];
  /** The projects that were asked for and that no test project refers to. */
  unbuilt: string[];
  /** Holds a copy of its outputs. */
  stash: string;
}

/** For each run, which is known by its cache. */
const builds = new WeakMap<Order, Map<string, Promise<Build>>>();

/** The first lane to ask has no patch in it, and is built. */
export async function buildFor(order: Order, lane: Lane): Promise<Build> {
  const sdk = await sdkFor(lane, path.join(lane.root, order.folder));
  const built = builds
    .getOrInsert(order, new Map())
    .getOrInsertComputed(lane.cache, () => firstBuild(order, sdk, lane));
  // A compiler server ends when it has been idle, and another has then been started.
  return { ...(await built), sdk };
}

async function firstBuild(order: Order, sdk: Sdk, lane: Lane): Promise<Build> {
  const notes = fs.mkdtempSync(path.join(lane.cache, 'notes-'));
  const printed = await msbuild({ order, sdk }, lane, { RedcheckNotes: notes });
  if (!printed.ok) {
    const cause = `The .NET build fails with no mutant on.\n${summaryOf(printed, lane)}`;
    throw new Problem('unjudged', cause, 'Make `dotnet build` pass.');
  }
  const projects = readProjects(notes, lane);
  const stash = fs.mkdtempSync(path.join(lane.cache, 'built-'));
  copyOutputs(projects, lane, lane.root, stash);
  const asked = candidatesIn(order, lane).flatMap((candidates) => candidates.projects);
  const unbuilt = [...new Set(asked)].filter((file) => !projects.some((project) => project.file === file));
  return { order, sdk, lane, projects, unbuilt, stash };
}

/** Gives another lane what the build made. */
export function restore({ projects, lane: first, stash }: Build, lane: Lane): Project[] {
  copyOutputs(projects, first, stash, lane.root);
  return projects.map((project) => moved(project, first, lane));
}

function copyOutputs(projects: Project[], lane: Lane, from: string, to: string): void {
  for (const folder of new Set(projects.flatMap(outputsOf))) {
    const place = path.relative(lane.root, folder);
    fs.cpSync(path.join(from, place), path.join(to, place), { recursive: true, mode: fs.constants.COPYFILE_FICLONE });
  }
}

function candidatesIn({ folder, targets }: Order, lane: Lane) {
  return targets.map((target) => candidatesOf(path.resolve(lane.root, folder, target), target));
}

/** What makes any build in a lane, even one that a test starts, refer to the switch. */
export async function hooksFor(sdk: Sdk, lane: Lane): Promise<Record<string, string>> {
  const targets = runtimeFile('dotnet/redcheck.targets');
  return {
    CustomAfterMicrosoftCSharpTargets: targets,
    CustomAfterMicrosoftCommonCrossTargetingTargets: targets,
    RedcheckSwitch: await switchAssembly(sdk, lane),
  };
}

/** Restores and builds the test projects in a lane. */
export async function msbuild(
  { order, sdk }: Pick<Build, 'order' | 'sdk'>,
  lane: Lane,
  settings: Record<string, string> = {},
): Promise<Printed> {
  const candidates = candidatesIn(order, lane);
  const projects = new Set(candidates.flatMap((found) => found.projects));
  const list = path.join(lane.folder, 'dotnet-candidates');
  fs.writeFileSync(list, [...projects].map(escaped).join('\n'));
  // What an earlier restore left there leads to the user's own tree.
  for (const project of closureOf([...projects])) {
    // Through a link that leaves the copy, it would be the user's own.
    const folder = fs.realpathSync.native(path.dirname(project));
    if (isInside(lane.root, folder)) remove(path.join(folder, 'obj'));
  }
  inheritSettings(lane);

  const solution = candidates.find((found) => found.solution)?.solution;
  const properties = Object.entries({
    ...(await hooksFor(sdk, lane)),
    ...settings,
    ...(solution && { SolutionDir: path.dirname(solution) + path.sep }),
    RedcheckCandidates: list,
    SharedCompilationId: sdk.server,
    UseSharedCompilation: 'true',
    UseRazorBuildServer: 'false',
    GeneratePackageOnBuild: 'false',
    NuGetAudit: 'false',
  }).map(([name, value]) => `${name}=${escaped(value)}`);
  return dotnet(lane, { ...sdk.env, ...order.env }, path.join(lane.root, order.folder), [
    'msbuild',
    runtimeFile('dotnet/tests.proj'),
    '-restore',
    '-nologo',
    '-nodeReuse:false',
    '-terminalLogger:off',
    '-consoleLoggerParameters:ErrorsOnly',
    `-maxCpuCount:${projects.size < WORTH_MORE_NODES ? 1 : os.availableParallelism()}`,
    ...[...properties, ...order.properties].map((property) => `-property:${property}`),
  ]);
}

const escaped = (text: string) => text.replace(/[%$@;,'"*?]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);

/** NuGet reads its settings from every folder above a project, and the copy has other folders above it. */
function inheritSettings(lane: Lane): void {
  const found = ancestry(path.dirname(lane.original)).flatMap(
    (above) =>
      ['nuget.config', 'NuGet.config', 'NuGet.Config'].map((name) => path.join(above, name)).find(fs.existsSync) ?? [],
  );
  const places = [path.dirname(lane.root), lane.folder];
  found
    .slice(0, places.length)
    .forEach((file, index) => fs.copyFileSync(file, path.join(places[index]!, 'NuGet.Config')));
}
