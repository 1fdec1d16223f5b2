import fs from 'node:fs';
import path from 'node:path';
import { digestOfPath } from '../../host/digest.ts';
import { isInside, relativePath } from '../../host/paths.ts';
import type { Lane } from '../../model/runner.ts';

/** A project as MSBuild built it, for one target framework. Paths are absolute unless it says otherwise. */
export interface Project {
  file: string;
  assembly: string;
  /** The compiler's command line, which is run in the project's folder. */
  args: string[];
  isTests: boolean;
  /** Its own choice of tests, and its .runsettings file. Each may be empty. */
  filter: string;
  settings: string;
  /** Its own build runs analysers. */
  analyzes: boolean;
  /** The C# files that it compiles and the build did not write, relative to the root of the copy. */
  sources: string[];
  /** Each file that the compiler writes, then the copies that the build made of it. */
  products: string[][];
  /** The build changes the assembly after the compiler, as Fody does, so the compiler alone cannot build it again. */
  isRewritten: boolean;
}

function valuesOf({ file, args }: Pick<Project, 'file' | 'args'>, option: string): string[] {
  return args
    .filter((arg) => arg.startsWith(`/${option}:`))
    .map((arg) => arg.slice(option.length + 2).replace(/^\w+=|"/g, ''))
    .map((value) => path.resolve(file, '..', value));
}

export const referencesOf = (project: Project) => valuesOf(project, 'reference');

/** The folders that a build of it writes. */
export function outputsOf(project: Pick<Project, 'file' | 'args' | 'assembly'>): string[] {
  return [project.assembly, ...valuesOf(project, 'out')].map((file) => path.dirname(file));
}

/** Whether it is compiled against the other, or by the other's analysers and generators. */
export function uses(project: Project, other: Project, how: 'reference' | 'analyzer'): boolean {
  const products = new Set(other.products.flat());
  return valuesOf(project, how).some((file) => products.has(file));
}

/** Those whose assemblies lie beside its own, itself among them. */
export function projectsBeside({ assembly }: Project, projects: Project[]): Project[] {
  return projects.filter(
    (other) => other.assembly === assembly || other.products[0]!.some((copy) => isInside(path.dirname(assembly), copy)),
  );
}

/** The host needs .NET 6. */
export function isForOldRuntime({ args }: Project): boolean {
  return args.some((arg) => /^\/define:.*\b(NETFRAMEWORK|NETCOREAPP\d_\d|NET5_0)\b/.test(arg));
}

export function hasWarningsAsErrors({ args }: Project): boolean {
  return args.some((arg) => /^\/warnaserror\+?($|:.*\b(CS\d+|\d+|nullable)\b)/i.test(arg));
}

/** Whether an analyser could fail its build. */
export function heedsAnalyzers(project: Project): boolean {
  const isStrict = (file: string) => /^[^#;\n]*[=:]\s*error\b|Action="Error"/m.test(fs.readFileSync(file, 'utf8'));
  const settings = [...valuesOf(project, 'analyzerconfig'), ...valuesOf(project, 'ruleset')];
  const isRaised = project.args.some((arg) => /^\/warnaserror\+?($|:.*\b(?!NU|SYSLIB|CS)[A-Z]+\d)/i.test(arg));
  return project.analyzes && (isRaised || settings.filter((file) => fs.existsSync(file)).some(isStrict));
}

/** Reads what runtimes/dotnet/redcheck.targets has noted of each project that was built in the lane. */
export function readProjects(notes: string, lane: Lane): Project[] {
  const noted = fs.readdirSync(notes).map((name) => {
    const [file, assembly, digest, facts, filter, settings, ...args] = fs
      .readFileSync(path.join(notes, name), 'utf8')
      .trim()
      .split(/\r?\n/);
    const valueIn = (line: string) => line.slice(line.indexOf('=') + 1);
    return {
      file: file!,
      assembly: assembly!,
      digest: digest!.toLowerCase(),
      facts: facts!,
      filter: valueIn(filter!),
      settings: valueIn(settings!) && path.resolve(file!, '..', valueIn(settings!).replaceAll('\\', '/')),
      args,
    };
  });
  const distinct = [...new Map(noted.map((project) => [project.assembly, project])).values()];
  const outputs = [...new Set(distinct.flatMap(outputsOf))];
  const built = outputs.flatMap((folder) =>
    fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => path.join(folder, name)),
  );
  const withCopies = (product: string) => {
    const [name, digest] = [path.basename(product), digestOfPath(product)];
    const copies = built.filter((file) => path.basename(file) === name && digestOfPath(file) === digest);
    return [...new Set([product, ...copies])];
  };
  const isWritten = (source: string) =>
    isInside(lane.root, source) && !outputs.some((output) => isInside(output, source));

  return distinct
    .sort((one, other) => one.assembly.localeCompare(other.assembly))
    .map(({ digest, facts, ...project }) => {
      const [compiled] = valuesOf(project, 'out') as [string];
      const symbols = compiled.replace(/\.\w+$/, '.pdb');
      return {
        ...project,
        isTests: /(tests|application)=true/i.test(facts) && fs.existsSync(settingsOf(project, 'runtimeconfig')),
        analyzes: !/analyzes=false/i.test(facts),
        sources: project.args
          .filter((arg) => /\.cs"?$/i.test(arg) && !/^\/\w+:/.test(arg))
          .map((arg) => path.resolve(project.file, '..', arg.replaceAll('"', '')))
          .filter(isWritten)
          .map((source) => relativePath(lane.root, source)),
        products: [compiled, symbols, ...valuesOf(project, 'refout')]
          .filter((file) => fs.existsSync(file))
          .map(withCopies),
        isRewritten: digestOfPath(project.assembly) !== digest,
      };
    });
}

export function settingsOf({ assembly }: Pick<Project, 'assembly'>, kind: 'runtimeconfig' | 'deps'): string {
  return assembly.replace(/\.\w+$/, `.${kind}.json`);
}

/** The same project in another lane. */
export function moved(project: Project, from: Lane, to: Lane): Project {
  const move = (text: string) => text.replaceAll(from.root, () => to.root);
  const { file, assembly, args, products } = project;
  return {
    ...project,
    file: move(file),
    assembly: move(assembly),
    args: args.map(move),
    products: products.map((copies) => copies.map(move)),
  };
}
