import fs from 'node:fs';
import picomatch from 'picomatch';
import type { Config, FileSpecification, Specification, TestProject } from './api.ts';

/** Test files that can share a worker. */
export interface Group {
  project: TestProject;
  environment: { name: string; options: object | null };
  files: Record<string, FileSpecification>;
}

/** A test file may choose its environment, and its tags, in a comment. */
function readComments(file: string, config: Config): Pick<Group, 'environment'> & { tags: string[] } {
  const text = fs.readFileSync(file, 'utf8');
  const byGlob = config.environmentMatchGlobs?.find(([glob]) => picomatch.isMatch(file, glob, { cwd: config.root }));
  const name = /@(?:vitest|jest)-environment\s+([\w-]+)/.exec(text)?.[1] ?? byGlob?.[1] ?? config.environment;
  const json = /@(?:vitest|jest)-environment-options\s+(.+?)(?:\*\/)?$/m.exec(text)?.[1];
  const options = json ? { [name === 'happy-dom' ? 'happyDOM' : name]: JSON.parse(json) } : null;
  const tags = [...text.matchAll(/(?:\/\/|\*)\s*@module-tag\s+([\w/-]*\w)/g)].map((match) => match[1]!);
  return { environment: { name, options }, tags };
}

export function groupsOf(specifications: Specification[]): Map<string, Group> {
  const groups = new Map<string, Group>();
  for (const { project, moduleId, testLines } of specifications.toSorted((a, b) =>
    a.moduleId < b.moduleId ? -1 : 1,
  )) {
    const { environment, tags } = readComments(moduleId, project.config);
    const key = JSON.stringify([project.name, environment]);
    const group = groups.get(key) ?? { project, environment, files: {} };
    const id = `${project.name}:${moduleId.slice(project.config.root.length + 1)}`;
    group.files[id] = { filepath: moduleId, fileTags: tags, testLocations: testLines };
    groups.set(key, group);
  }
  return groups;
}

/** The flags that Vitest would give a worker's Node. */
export function nodeArgsFor({ config, vite }: TestProject): string[] {
  const mode = vite.config.isProduction ? 'production' : 'development';
  const conditions = (vite.config.ssr.resolve?.conditions ?? []).flatMap((condition) => {
    if (!/^(development|production|development\|production)$/.test(condition)) return [condition];
    return condition.includes(mode) ? [mode] : [];
  });
  const own = config.execArgv ?? config.poolOptions?.forks?.execArgv ?? config.poolOptions?.threads?.execArgv ?? [];
  return ['--experimental-import-meta-resolve', ...conditions.map((condition) => `--conditions=${condition}`), ...own];
}
