import fs from 'node:fs';
import path from 'node:path';
import { Problem } from '../../model/problem.ts';

const SOLUTION = /\.sln[xf]?$/i;
const PROJECT = /\.csproj$/i;

/** The C# projects that a target of `dotnet test` stands for. All paths are absolute. */
export interface Candidates {
  projects: string[];
  solution?: string;
}

export function candidatesOf(target: string, name: string): Candidates {
  const stats = fs.statSync(target, { throwIfNoEntry: false });
  if (stats?.isDirectory()) {
    const names = fs.readdirSync(target);
    const chosen = names.find((file) => /\.slnx?$/i.test(file)) ?? names.find((file) => PROJECT.test(file));
    if (chosen) return candidatesOf(path.join(target, chosen), name);
  } else if (stats && PROJECT.test(target)) return { projects: [target] };
  else if (stats && SOLUTION.test(target)) return { projects: projectsNamedIn(target), solution: target };
  throw new Problem('usage', `${name} is no C# project or solution.`, 'Give `dotnet test` a .csproj, .sln or .slnx.');
}

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

export const xmlIn = (file: string) => fs.readFileSync(file, 'utf8').replace(/<!--[^]*?-->/g, '');
export const xmlText = (text: string) => text.replace(/&(\w+);/g, (entity, name: string) => ENTITIES[name] ?? entity);

/** Solutions of each format, and projects, all give a project as a quoted relative path. Those that are missing are left out. */
export function projectsNamedIn(file: string): string[] {
  const text = xmlIn(file);
  const filtered = /\.slnf$/i.test(file) ? /"path"\s*:\s*"([^"]+)"/.exec(text)?.[1] : undefined;
  const resolve = (from: string, to: string) => path.resolve(from, '..', xmlText(to).replace(/\\+/g, '/'));
  const base = filtered ? resolve(file, filtered) : file;
  const named = Array.from(text.matchAll(/"([^"\n]+\.csproj)"/gi), ([, project]) => resolve(base, project!));
  return [...new Set(named)].filter((project) => fs.existsSync(project));
}

/** The solutions and projects, and all that they name. */
export function closureOf(files: string[]): string[] {
  const all = new Set(files);
  for (const file of all) for (const project of projectsNamedIn(file)) all.add(project);
  return [...all];
}
