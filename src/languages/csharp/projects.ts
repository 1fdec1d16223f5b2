import fs from 'node:fs';
import path from 'node:path';
import type { ImportFinder } from '../../model/language.ts';

const { dirname, join } = path.posix;

const REFERENCE = /<ProjectReference\b[^>]*?\bInclude\s*=\s*(["'])(.*?)\1/g;
/** With these, a project can hold or use code that lies in no project that it names. */
const REACHES_OUT = /<Compile\b[^>]*\bInclude\s*=\s*["'][^"']*(?:\.\.|\$\()|\.projitems\b|<HintPath\b/;
const RUNS_FILES = /\bProcess\.Start\b|\bProcessStartInfo\b|\bAssembly\.Load|\bAssemblyLoadContext\b/;
const READS_FILES = /\b(?:File|Directory)\.(?:Read|Open|Get|Enumerate)/;

/** The nearest project file at or above a file. */
export function projectHolding(file: string, files: string[]): string | undefined {
  return files
    .filter((other) => other.endsWith('.csproj') && (dirname(other) === '.' || file.startsWith(`${dirname(other)}/`)))
    .sort((a, b) => dirname(b).length - dirname(a).length)[0];
}

/** A file may use all of its project and of those that it refers to. One file of each project stands for the rest. */
export const importFinder: ImportFinder = (folder, files, isTestCode) => {
  const read = (file: string) => fs.readFileSync(path.join(folder, file), 'utf8');
  const projects = files.filter((file) => file.endsWith('.csproj'));
  const members = new Map(projects.map((project) => [project, [] as string[]]));
  for (const file of files.filter((one) => one.endsWith('.cs')))
    members.get(projectHolding(file, projects) ?? '')?.push(file);
  const isKnowable =
    new Set(projects.map((project) => dirname(project))).size === projects.length &&
    !files.some(
      (file) =>
        /\.(?:props|targets)$/.test(file) && (read(file).includes('<ProjectReference') || REACHES_OUT.test(read(file))),
    );

  function usedBy(project: string): string[] | undefined {
    const text = read(project);
    const used = Array.from(
      text.matchAll(REFERENCE),
      (match) => members.get(join(dirname(project), match[2]!.replaceAll('\\', '/')))?.[0],
    );
    return REACHES_OUT.test(text) || used.includes(undefined)
      ? undefined
      : [...members.get(project)!, ...(used as string[])];
  }

  return ({ file, text }) => {
    const project = projectHolding(file, projects);
    if (!isKnowable || !project || RUNS_FILES.test(text) || (READS_FILES.test(text) && isTestCode(file)))
      return undefined;
    const first = members.get(project)![0];
    return first === undefined || first === file ? usedBy(project) : [first];
  };
};
