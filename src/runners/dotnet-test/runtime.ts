import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { writeAtomically } from '../../host/atomic.ts';
import { digestOf, digestOfPath } from '../../host/digest.ts';
import { runtimeFile } from '../../host/install.ts';
import { Problem } from '../../model/problem.ts';
import type { Lane } from '../../model/runner.ts';
import { compilerFolder, csc, summaryOf } from './compiler.ts';
import { referencesOf, type Project } from './projects.ts';
import type { Sdk } from './sdk.ts';

export const HOST_FILE = 'Redcheck.Host.dll';

/** Each has a driver of its name among the host's sources. A project uses the first whose `sign` it refers to. */
export const FRAMEWORKS = [
  { name: 'Xunit3', sign: /^xunit\.v3\.core\.dll$/i, needs: /^(xunit\.v3\.|Microsoft\.Bcl\.AsyncInterfaces).*dll$/i },
  { name: 'Xunit2', sign: /^xunit\.core\.dll$/i, needs: /^xunit\.(abstractions|core|execution\.dotnet)\.dll$/i },
  { name: 'NUnit', sign: /^nunit\.framework\.dll$/i, needs: /^nunit\.framework\.dll$/i },
  {
    name: 'MSTest',
    sign: /^(MSTest|Microsoft\.VisualStudio\.TestPlatform)\.TestFramework\.dll$/i,
    needs: /^Microsoft\.VisualStudio\.TestPlatform\.ObjectModel\.dll$/i,
  },
];

export function frameworkOf(project: Project): (typeof FRAMEWORKS)[number] | undefined {
  const names = referencesOf(project).map((file) => path.basename(file));
  return FRAMEWORKS.find(({ sign }) => names.some((name) => sign.test(name)));
}

function sourcesIn(folder: string): string[] {
  const place = runtimeFile(`dotnet/${folder}`);
  return fs.readdirSync(place).flatMap((name) => (name.endsWith('.cs') ? path.join(place, name) : []));
}

/** The assembly that every project refers to. */
export function switchAssembly(sdk: Sdk, lane: Lane): Promise<string> {
  return compiled(sdk, lane, 'Redcheck.dll', sourcesIn('.'), [path.join(sdk.folder, 'ref/netstandard.dll')], []);
}

/** The host, compiled against the very runtime and test framework that a test project uses. */
export async function hostAssembly(sdk: Sdk, lane: Lane, project: Project): Promise<string> {
  const { name, needs } = frameworkOf(project)!;
  const output = path.dirname(project.assembly);
  const sources = [
    ...sourcesIn('host'),
    ...sourcesIn('host/weaving'),
    runtimeFile(`dotnet/host/frameworks/${name}.cs`),
  ];
  const runtime = referencesOf(project).filter((file) => /microsoft\.netcore\.app\.ref/i.test(file));
  const beside = fs.readdirSync(output).filter((file) => needs.test(file) || file === 'Redcheck.dll');
  const libraries = beside.map((file) => path.join(output, file));
  return compiled(sdk, lane, HOST_FILE, sources, libraries, runtime, ['/target:exe', '/unsafe']);
}

/** The program that runs analysers, compiled against the SDK's own compiler and runtime. */
export function analysisAssembly(sdk: Sdk, lane: Lane): Promise<string> {
  const major = Number.parseInt(path.basename(sdk.folder));
  const packs = path.join(sdk.folder, '../../packs/Microsoft.NETCore.App.Ref');
  const [pack] = fs.globSync(`${major}.*/ref/*`, { cwd: packs });
  const references = [
    ...fs.globSync(`${pack}/*.dll`, { cwd: packs }).map((file) => path.join(packs, file)),
    ...['', '.CSharp'].map((part) => path.join(compilerFolder(sdk), `Microsoft.CodeAnalysis${part}.dll`)),
  ];
  return compiled(sdk, lane, 'Redcheck.Analysis.dll', sourcesIn('analysis'), [], references, ['/target:exe']);
}

const underway = new Map<string, Promise<string>>();

/** `libraries` are known by their content, and those of the `runtime` by their paths, which hold its version. */
function compiled(
  sdk: Sdk,
  lane: Lane,
  name: string,
  sources: string[],
  libraries: string[],
  runtime: string[],
  options = ['/target:library'],
): Promise<string> {
  const inputs = [sdk.folder, ...options, ...runtime, ...[...sources, ...libraries].map((file) => digestOfPath(file))];
  const kept = path.join(cacheFolder(lane), digestOf(inputs.join('\n')).slice(0, 20), name);
  if (fs.existsSync(kept)) return Promise.resolve(kept);

  async function compile(): Promise<string> {
    const made = path.join(fs.mkdtempSync(path.join(lane.cache, 'runtime-')), name);
    const references = [...runtime, ...libraries].map((file) => `/reference:"${file}"`);
    const settings = ['/nostdlib', '/optimize', '/deterministic', '/warn:0', '/langversion:latest', `/out:"${made}"`];
    const printed = await csc(sdk, lane, lane.cache, [...options, ...settings, ...references, ...sources]);
    if (!printed.ok) {
      const cause = `redcheck's ${name} does not compile with this project's SDK and test framework.\n${summaryOf(printed, lane)}`;
      throw new Problem('unjudged', cause, 'Any tests can be run with --command "dotnet test".');
    }
    // Another run may be reading the cache, and must not find half a file.
    writeAtomically(kept, fs.readFileSync(made));
    return kept;
  }
  const key = `${lane.cache} ${kept}`;
  if (!underway.has(key))
    underway.set(
      key,
      compile().finally(() => underway.delete(key)),
    );
  return underway.get(key)!;
}

/** The run's own cache serves a user whose home cannot be written. */
function cacheFolder(lane: Lane): string {
  const caches = process.env.XDG_CACHE_HOME || process.env.LOCALAPPDATA || path.join(os.homedir(), '.cache');
  const folder = path.join(caches, 'redcheck', 'dotnet');
  try {
    fs.mkdirSync(folder, { recursive: true });
    fs.accessSync(folder, fs.constants.W_OK);
    return folder;
  } catch {
    return lane.cache;
  }
}
