import fs from 'node:fs';
import path from 'node:path';
import { ancestry, isInside, relativePath } from '../../host/paths.ts';
import type { Notice } from '../../model/result.ts';
import type { Lane } from '../../model/runner.ts';
import type { Build } from './build.ts';
import type { Suite } from './observation.ts';
import { isForOldRuntime, type Project, projectsBeside, settingsOf, uses } from './projects.ts';
import { frameworkOf } from './runtime.ts';
import type { Sdk } from './sdk.ts';

/** What a build means to the engine. Paths are relative to the root of a copy. */
export interface Survey {
  /** In the order of the build's projects. Only a test project has one. */
  suites: (Suite | undefined)[];
  sources: Set<string>;
  supportFiles: string[];
  notices: Notice[];
}

const IMPORTED = ['Directory.Build.props', 'Directory.Build.targets', 'Directory.Packages.props'];

const isRunnable = (project: Project) =>
  project.isTests && project.sources.length > 0 && frameworkOf(project) !== undefined && !isForOldRuntime(project);

/** The project's own file, and those in the copy that it takes settings from. */
function settingsFilesOf({ file, settings }: Project, lane: Lane): string[] {
  const shared = ancestry(path.dirname(file)).flatMap((above) => IMPORTED.map((name) => path.join(above, name)));
  return [file, settings, ...shared].filter((one) => fs.existsSync(one) && isInside(lane.root, one));
}

/** The version of .NET that a test project is for, if no runtime of that version is installed. */
function missingRuntime(project: Project, sdk: Sdk): string | undefined {
  const settings = fs.readFileSync(settingsOf(project, 'runtimeconfig'), 'utf8');
  const wanted = /"tfm":\s*"\D+(\d+)/.exec(settings)?.[1];
  const installed = fs.readdirSync(path.join(sdk.folder, '../../shared/Microsoft.NETCore.App'));
  return installed.some((version) => version.startsWith(`${wanted}.`)) ? undefined : wanted;
}

export function surveyOf({ projects, unbuilt, lane, sdk }: Build): Survey {
  const nameOf = (file: string) => relativePath(lane.root, file);
  const isTestCode = (project: Project) => project.isTests || frameworkOf(project) !== undefined;
  // A generator runs in the compiler, where no switch reaches.
  const generators = projects.filter((project) => projects.some((other) => uses(other, project, 'analyzer')));
  const production = projects.filter((project) => !isTestCode(project) && !generators.includes(project));
  const sources = new Set(production.flatMap((project) => project.sources));
  const supportOf = (project: Project) => project.sources.filter((file) => !sources.has(file));

  function suiteOf(project: Project): Suite {
    const beside = projectsBeside(project, projects);
    const id = nameOf(project.file);
    return {
      id,
      group: id,
      files: supportOf(project),
      inputs: [...beside, ...generators].flatMap((other) => [
        ...settingsFilesOf(other, lane).map(nameOf),
        ...other.sources,
      ]),
      declarers: beside.filter(isTestCode).flatMap((other) => other.sources),
    };
  }

  const names = (files: string[]) => files.map((file) => path.basename(file)).join(', ');
  const unknown = projects.filter((project) => project.isTests && !frameworkOf(project)).map(({ file }) => file);
  const old = projects.filter((project) => frameworkOf(project) && isForOldRuntime(project)).map(({ file }) => file);
  const notices: Notice[] = [];
  if (unbuilt.length > 0)
    notices.push({ message: `Left out, since no test project refers to them: ${names(unbuilt)}` });
  if (generators.length > 0)
    notices.push({ message: `Left out, since they run in the compiler: ${names(generators.map(({ file }) => file))}` });
  const remedy = 'Any tests can be run with --command "dotnet test".';
  if (unknown.length > 0)
    notices.push({ message: `Not run, since they use none of xUnit, NUnit and MSTest: ${names(unknown)}`, remedy });
  if (old.length > 0)
    notices.push({ message: `Not run, since they do not target .NET 6 or later: ${names(old)}`, remedy });
  for (const [version, some] of Map.groupBy(projects.filter(isRunnable), (project) => missingRuntime(project, sdk))) {
    const message = `Run on a later .NET, since .NET ${version} is not installed: ${names(some.map(({ file }) => file))}`;
    if (version) notices.push({ message, remedy: 'For `dotnet test` to do the same, set DOTNET_ROLL_FORWARD=Major.' });
  }
  return {
    suites: projects.map((project) => (isRunnable(project) ? suiteOf(project) : undefined)),
    sources,
    supportFiles: projects.filter((project) => isTestCode(project) && !isRunnable(project)).flatMap(supportOf),
    notices,
  };
}
