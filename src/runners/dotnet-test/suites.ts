import path from 'node:path';
import { relativePath } from '../../host/paths.ts';
import type { Notice } from '../../model/result.ts';
import type { Build } from './build.ts';
import type { Suite } from './observation.ts';
import { type Project, projectsBeside, uses } from './projects.ts';
import { frameworkOf } from './runtime.ts';

/** What a build means to the engine. Paths are relative to the root of a copy. */
export interface Survey {
  /** In the order of the build's projects. Only a test project has one. */
  suites: (Suite | undefined)[];
  sources: Set<string>;
  supportFiles: string[];
  notices: Notice[];
}

const isRunnable = (project: Project) =>
  project.isTests && project.sources.length > 0 && frameworkOf(project) !== undefined;

export function surveyOf({ projects, unbuilt, lane }: Build): Survey {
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
      inputs: [...beside, ...generators].flatMap((other) => [nameOf(other.file), ...other.sources]),
      declarers: beside.filter(isTestCode).flatMap((other) => other.sources),
    };
  }

  const names = (files: string[]) => files.map((file) => path.basename(file)).join(', ');
  const unknown = projects.filter((project) => project.isTests && !frameworkOf(project)).map(({ file }) => file);
  const notices: Notice[] = [];
  if (unbuilt.length > 0)
    notices.push({ message: `Left out, since no test project refers to them: ${names(unbuilt)}` });
  if (generators.length > 0)
    notices.push({ message: `Left out, since they run in the compiler: ${names(generators.map(({ file }) => file))}` });
  if (unknown.length > 0) {
    const message = `Not run, since they use none of xUnit, NUnit and MSTest: ${names(unknown)}`;
    notices.push({ message, remedy: 'Any tests can be run with --command "dotnet test".' });
  }
  return {
    suites: projects.map((project) => (isRunnable(project) ? suiteOf(project) : undefined)),
    sources,
    supportFiles: projects.filter((project) => isTestCode(project) && !isRunnable(project)).flatMap(supportOf),
    notices,
  };
}
