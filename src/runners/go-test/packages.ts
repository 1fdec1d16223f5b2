import fs from 'node:fs';
import path from 'node:path';
import { isInside, relativePath } from '../../host/paths.ts';
import { Problem } from '../../model/problem.ts';
import type { Invocation, Lane } from '../../model/runner.ts';
import type { Effect, Inputs, Unit } from '../../model/trial.ts';
import { conductOf } from './conduct.ts';
import type { Flags } from './flags.ts';
import { runGo } from './tool.ts';

/** What `go list` says of a package. */
interface Listed {
  ImportPath: string;
  Dir: string;
  Root?: string;
  Standard?: boolean;
  DepOnly?: boolean;
  ForTest?: string;
  Module?: { Path: string; Dir?: string; GoVersion?: string };
  GoFiles?: string[];
  CgoFiles?: string[];
  TestGoFiles?: string[];
  XTestGoFiles?: string[];
  EmbedFiles?: string[];
  Deps?: string[];
}
const FIELDS =
  'ImportPath,Dir,Root,Standard,DepOnly,ForTest,Module,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles,EmbedFiles,Deps';

/** Folders and files are relative to the root of a copy, so that one listing serves every lane. */
export interface Module {
  path: string;
  folder: string;
  hasGenerics: boolean;
  /** Its sources and tests. */
  files: Set<string>;
}

export interface Package {
  /** Its import path. */
  id: string;
  sources: string[];
  /** Directly or not. */
  imports: string[];
}

export interface TestedPackage extends Unit {
  /** The project's packages that are in its binary. */
  linked: Set<string>;
  folder: string;
  effects: Effect[];
  inputs: Inputs;
  /** Where each function of the test files is declared. */
  places: Map<string, { file: string; line: number }>;
}

export interface Listing {
  modules: Module[];
  packages: Package[];
  tested: TestedPackage[];
  /** C is linked in for the standard library alone, and keeps Go from seeing the deadlocks that the code could have. */
  hidesDeadlocks: boolean;
  toolsFolder: string;
}

function placesIn(files: string[], read: (file: string) => string): TestedPackage['places'] {
  const places: TestedPackage['places'] = new Map();
  for (const file of files) {
    for (const [index, code] of read(file).split('\n').entries()) {
      const name = /^func ([^\s(]+)\s*\(/.exec(code)?.[1];
      if (name) places.set(name, { file, line: index + 1 });
    }
  }
  return places;
}

async function list(lane: Lane, invocation: Invocation, { build, packages }: Flags): Promise<Listed[]> {
  const { ok, stdout, stderr } = await runGo(lane, invocation, [
    'list',
    '-e',
    '-test',
    '-deps',
    `-json=${FIELDS}`,
    ...build,
    ...packages,
  ]);
  if (ok) return JSON.parse(`[${stdout.replaceAll(/^\}\r?\n(?=\{)/gm, '},')}]`) as Listed[];
  throw new Problem(
    'unjudged',
    `Go cannot list the packages of ${invocation.folder || 'the module'}:\n${stderr.replaceAll(lane.root, lane.original).trim()}`,
    'Make `go test ./...` start, with Go 1.21 or later.',
  );
}

export async function listPackages(lane: Lane, invocation: Invocation, flags: Flags): Promise<Listing> {
  // A package that cannot be found has no folder. The build of whatever imports it says so.
  const all = (await list(lane, invocation, flags)).filter(({ Dir }) => Dir);
  const byPath = new Map(all.map((listed) => [listed.ImportPath, listed]));
  // A vendored package has a module, but the module has no folder.
  const isOwn = ({ Module }: Listed) => Module?.Dir !== undefined && isInside(lane.root, Module.Dir);
  const inCopy = ({ Dir }: Listed, ...lists: (string[] | undefined)[]) =>
    lists.flatMap((names) => names ?? []).map((name) => relativePath(lane.root, path.join(Dir, name)));
  const sourcesOf = (listed: Listed) =>
    inCopy(listed, listed.GoFiles, listed.CgoFiles).filter((file) => !file.endsWith('_test.go'));
  const testsOf = (listed: Listed) => (listed.DepOnly ? [] : inCopy(listed, listed.TestGoFiles, listed.XTestGoFiles));
  const texts = new Map<string, string>();
  const read = (file: string) =>
    texts.getOrInsertComputed(file, () => fs.readFileSync(path.join(lane.root, file), 'utf8'));

  const isTestMain = ({ ImportPath, Dir }: Listed) =>
    ImportPath.endsWith('.test') && byPath.get(ImportPath.slice(0, -5))?.Dir === Dir;
  const own = all.filter((listed) => isOwn(listed) && !listed.ForTest && !isTestMain(listed));
  const modules = new Map<string, Module>();
  for (const listed of own) {
    const { Path, Dir, GoVersion = '1.16' } = listed.Module!;
    const hasGenerics = Number.parseInt(GoVersion.slice(2)) >= 18;
    const folder = relativePath(lane.root, Dir!);
    const { files } = modules.getOrInsert(Path, { path: Path, folder, hasGenerics, files: new Set() });
    for (const file of [...sourcesOf(listed), ...testsOf(listed)]) files.add(file);
  }

  function testedOf(listed: Listed): TestedPackage {
    const linked = (byPath.get(`${listed.ImportPath}.test`)?.Deps ?? []).flatMap((name) => byPath.get(name) ?? []);
    const near = [listed, ...linked.filter(isOwn)];
    const [files, sources] = [testsOf(listed), new Set(near.flatMap(sourcesOf))];
    const libraries = linked.filter((other) => !other.Standard && !isOwn(other));
    const { effects, startsPrograms, mayRead } = conductOf({
      tests: files.map(read),
      sources: [...sources].map(read),
      libraries: libraries.map(({ ImportPath, Deps = [] }) => ({ path: ImportPath, imports: Deps })),
      usesC: [...near, ...libraries].some(({ CgoFiles }) => CgoFiles),
    });
    const around = near.flatMap((other) => [
      ...inCopy(other, ['.'], other.EmbedFiles),
      relativePath(lane.root, path.join(other.Module!.Dir!, 'go.mod')),
    ]);
    const isVendored = libraries.some(({ Dir }) => isInside(lane.root, Dir));
    return {
      id: listed.ImportPath,
      files,
      group: '',
      sources: startsPrograms ? undefined : sources,
      linked: new Set(near.map(({ ImportPath }) => ImportPath.split(' ')[0]!)),
      folder: relativePath(lane.root, listed.Dir),
      effects,
      inputs: mayRead || isVendored || near.some(({ EmbedFiles }) => EmbedFiles) ? 'all' : [...sources, ...around],
      places: placesIn(files, read),
    };
  }

  const usesC = all.filter(({ CgoFiles }) => CgoFiles).map(({ ImportPath }) => ImportPath);
  return {
    modules: [...modules.values()],
    packages: own.map((listed) => ({ id: listed.ImportPath, sources: sourcesOf(listed), imports: listed.Deps ?? [] })),
    tested: own.filter((listed) => testsOf(listed).length > 0).map(testedOf),
    hidesDeadlocks:
      usesC.length > 0 &&
      usesC.every((name) => /^(net|os\/user|runtime\/cgo)$/.test(name)) &&
      own.flatMap(sourcesOf).some((file) => /\bchan\b|\bsync\.(?!Once|Pool)/.test(read(file))),
    toolsFolder: path.join(all.find(({ Standard }) => Standard)?.Root ?? '', 'bin'),
  };
}
