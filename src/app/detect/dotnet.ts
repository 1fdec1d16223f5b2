import fs from 'node:fs';
import path from 'node:path';
import { ancestry, isInside, relativePath } from '../../host/paths.ts';
import { closureOf, projectsNamedIn } from '../../runners/dotnet-test/solutions.ts';
import { isFile, readSettingsText } from '../files.ts';
import { quote } from './quote.ts';
import type { Toolchain } from './toolchain.ts';

const SOLUTION = /\.slnx?$/i;
const PROJECT = /\.csproj$/i;
const TEST_FRAMEWORK = /(Include|Sdk)\s*=\s*["'](xunit|nunit|mstest|Microsoft\.NET\.Test\.Sdk)|<IsTestProject>\s*true/i;
/** Without a solution, a library's tests are looked for this many folders above it, as from `src/Shop`. */
const REACH = 2;

const BUILD_SETTINGS = /\.(csproj|props|targets|sln[xf]?|runsettings)$|^(xunit\.runner|testconfig)\.json$/i;
const REFERENCE = /^<(Package|Project)(Reference|Version)\b/;
const USUAL_SDK = '11.0';

/** The elements or lines of a file, without versions and the groups that only hold others. */
function settingsIn(text = ''): string[] {
  return text
    .replace(/<!--[^]*?-->|\s+Version\s*=\s*"[^"]*"|<(\w*Version\w*)>[^<]*<\/\1>|<\/?\w+Group>/g, '')
    .split(/\n|(?=<)/)
    .map((piece) => piece.trim())
    .filter(Boolean);
}

function filesIn(folder: string, name: RegExp): string[] {
  return fs.readdirSync(folder).flatMap((file) => (name.test(file) ? path.join(folder, file) : []));
}

const namesFramework = (file: string) => TEST_FRAMEWORK.test(readSettingsText(file) ?? '');

/** Only MSBuild can be sure, since a project may import its packages from anywhere. */
function mayBeTests(project: string, root: string): boolean {
  const above = ancestry(path.dirname(project)).filter((folder) => isInside(root, folder));
  const imported = above.flatMap((folder) => filesIn(folder, /\.(props|targets)$/i));
  return /(test|spec)s?\.csproj$/i.test(project) || [project, ...imported].some(namesFramework);
}

/** The folder of the solution that holds a project, or else the nearest that holds it with its tests and what they use. */
function projectOf(folders: string[]): string | undefined {
  const [nearest] = folders as [string];
  const own = filesIn(nearest, PROJECT);
  const isOwn = (project: string) => own.includes(project);
  const holdsIt = (solution: string) => own.length === 0 || projectsNamedIn(solution).some(isOwn);
  const solutions = folders.flatMap((folder) => filesIn(folder, SOLUTION)).filter(holdsIt);
  const users = () => {
    const cwd = folders.slice(0, REACH + 1).at(-1)!;
    const around = fs.globSync('{,*/,*/*/,*/*/*/}*.csproj', { cwd, exclude: ['**/node_modules'] });
    return around
      .map((project) => path.resolve(cwd, project))
      .filter((project) => projectsNamedIn(project).some(isOwn));
  };
  const needed = closureOf(solutions[0] ? [solutions[0]] : own.some(namesFramework) ? own : [...own, ...users()]);
  return folders.find((folder) => needed.every((file) => isInside(folder, file)));
}

export const dotnetToolchain: Toolchain = {
  program: 'dotnet',
  runner: 'dotnet-test',
  build: 'dotnet build',
  installation: 'Install the .NET SDK 11 or later.',
  manifest: /\.(csproj|slnx?)$/i,
  top: /^(Directory\.(Build|Packages)\.(props|targets)|global\.json|nuget\.config)$/i,
  projectOf,
  selectsTests(name, before, after) {
    if (!BUILD_SETTINGS.test(name)) return false;
    const [old, now] = [before, after].map(settingsIn) as [string[], string[]];
    return old.some((tag) => !now.includes(tag)) || now.some((tag) => !old.includes(tag) && !REFERENCE.test(tag));
  },
  checks: { build: 'build' },
  setUp(manifests, root) {
    const folders = manifests
      .flatMap((file) => ancestry(path.join(root, file, '..')))
      .filter((above) => isInside(root, above));
    const pinned = folders.map((folder) => path.join(folder, 'global.json')).find(isFile);
    // The SDK builds for older versions, but their tests need their own runtime.
    const settings = [...new Set(folders)].flatMap((folder) => filesIn(folder, BUILD_SETTINGS));
    const targeted = settings.flatMap((file) => readSettingsText(file)?.match(/(?<=[>;]net)\d+\.\d(?=[-;<])/g) ?? []);
    const versions = [...new Set([...targeted, ...(pinned ? [] : [USUAL_SDK])])].map((version) => `${version}.x`);
    return {
      uses: 'actions/setup-dotnet@v5',
      with: {
        ...(versions.length > 0 && { 'dotnet-version': versions.join('\n') }),
        ...(pinned && { 'global-json-file': relativePath(root, pinned) }),
      },
    };
  },
  language: async () => (await import('../../languages/csharp/language.ts')).csharp,
  async commands(manifests, { cwd, folder, root }) {
    const all = manifests.map((file) => path.join(folder, file));
    const projects = all.filter((file) => PROJECT.test(file));
    if (!projects.some((project) => mayBeTests(project, root))) return [];
    const here = projects.filter((project) => isInside(path.dirname(project), cwd) && namesFramework(project));
    const solutions = all.filter((file) => SOLUTION.test(file));
    // One build serves them all, since two solutions may share a project.
    const targets = [cwd === folder ? [] : here, solutions, projects].find((some) => some.length > 0)!;
    const from = ancestry(path.dirname(targets[0]!)).find((above) => targets.every((file) => isInside(above, file)))!;
    const words = targets.map((file) => quote(relativePath(from, file)));
    return [{ line: `dotnet test ${words.join(' ')}`, from: relativePath(root, from) }];
  },
};
