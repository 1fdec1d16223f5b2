import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { ancestry } from '../../host/paths.ts';
import { startProcess } from '../../host/process.ts';
import { Problem } from '../../model/problem.ts';
import type { Lane } from '../../model/runner.ts';

const OLDEST = 11;

/**
 * In a build of a few seconds, the runtime spends more on optimising the compiler and MSBuild than they spend on their
 * work, and goes on doing so while the trials run. So it waits until they have been busy for 10 s. Numbers are hexadecimal.
 */
const SHORT_LIVED = {
  DOTNET_TC_CallCountingDelayMs: (10_000).toString(16),
  DOTNET_TieredPGO: '0',
  DOTNET_gcServer: '0',
  DOTNET_gcConcurrent: '0',
  DOTNET_GCgen0size: (64 * 2 ** 20).toString(16),
};

/** The .NET SDK that a project uses, with a compiler server that ends with the run. */
export interface Sdk {
  folder: string;
  /** The name by which the server is reached. */
  server: string;
  /** For restoring and compiling, which run none of the project's code. */
  env: Lane['env'];
}

export interface Printed {
  ok: boolean;
  text: string;
}

const sdks = new Map<string, Promise<Sdk>>();

export async function dotnet(lane: Lane, env: Lane['env'], cwd: string, args: string[]): Promise<Printed> {
  const { child, ended, output } = startProcess(lane, 'dotnet', args, { cwd, env });
  let text = '';
  child.stdout?.on('data', (chunk: string) => (text += chunk));
  const ok = (await ended) === 0;
  return { ok, text: text.trim() || output() };
}

/** `folder` is where `dotnet` would be run. */
export function sdkFor(lane: Lane, folder: string): Promise<Sdk> {
  const key = path.join(lane.cache, path.relative(lane.root, folder));
  if (!sdks.has(key)) {
    const forget = () => sdks.delete(key);
    sdks.set(key, start(lane, folder, forget));
    sdks.get(key)!.catch(forget);
  }
  return sdks.get(key)!;
}

async function start(lane: Lane, cwd: string, onEnd: () => void): Promise<Sdk> {
  const temporary = fs.mkdtempSync(path.join(lane.cache, 'dotnet-'));
  // NuGet's sources, credentials and caches are under the user's own home.
  const own = [
    'HOME',
    'USERPROFILE',
    'APPDATA',
    'LOCALAPPDATA',
    'XDG_CONFIG_HOME',
    'XDG_DATA_HOME',
    'NUGET_PACKAGES',
    'CI',
  ];
  const env = {
    ...lane.env,
    ...Object.fromEntries(own.map((name) => [name, process.env[name]])),
    ...Object.fromEntries(['TMPDIR', 'TEMP', 'TMP'].map((name) => [name, temporary])),
    NUGET_SCRATCH: process.env.NUGET_SCRATCH ?? nuGetLocks(),
    DOTNET_CLI_UI_LANGUAGE: 'en',
    DOTNET_CLI_TELEMETRY_OPTOUT: '1',
    DOTNET_NOLOGO: '1',
    DOTNET_CLI_USE_MSBUILD_SERVER: '0',
    MSBUILDUSESERVER: '0',
    ...SHORT_LIVED,
  };
  const folder = await folderOf(lane, env, cwd);
  const server = `redcheck${randomUUID().slice(0, 8)}`;
  const program = path.join(folder, 'Roslyn/bincore/VBCSCompiler.dll');
  // It serves every lane, and must not end with the processes of one.
  const { ended } = startProcess({ folder: lane.cache }, 'dotnet', ['exec', program, `-pipename:${server}`], {
    cwd: temporary,
    env,
  });
  void ended.then(() => {
    onEnd();
    // Its socket is in /tmp whatever TMPDIR says, and a server that is ended leaves it.
    if (process.platform !== 'win32') fs.rmSync(path.join('/tmp', server), { force: true });
  });
  return { folder, server, env };
}

/** Where NuGet has them by default. All that write to one package cache must share their locks. */
function nuGetLocks(): string {
  return path.join(os.tmpdir(), `NuGetScratch${process.platform === 'linux' ? os.userInfo().username : ''}`);
}

async function folderOf(lane: Lane, env: Lane['env'], cwd: string): Promise<string> {
  const listed = await dotnet(lane, env, cwd, ['--list-sdks']);
  const installed = Array.from(listed.text.matchAll(/^(\d\S+) \[(.+)\]/gm), ([, version, parent]) => ({
    version,
    parent,
  }));
  const isPinned = ancestry(cwd).some((above) => fs.existsSync(path.join(above, 'global.json')));
  const chosen = isPinned && installed.length > 0 ? await dotnet(lane, env, cwd, ['--version']) : undefined;
  const sdk = installed.findLast(({ version }) => !chosen || version === chosen.text);
  const isRecent = (found: (typeof installed)[number]) => Number.parseInt(found.version!) >= OLDEST;
  if (sdk && isRecent(sdk)) return path.join(sdk.parent!, sdk.version!);
  const versions = installed.map(({ version }) => version).join(', ') || 'none';
  const need = `redcheck needs the .NET SDK ${OLDEST} or later, and this machine has ${versions}.`;
  if (!installed.some(isRecent)) throw new Problem('unjudged', need, 'Install it. It builds for older versions too.');
  const cause = `global.json asks for ${sdk ? `the SDK ${sdk.version}` : 'an SDK that is not installed'}. ${need}`;
  throw new Problem('unjudged', cause, 'Name one of those in global.json, or set its "rollForward" to "latestMajor".');
}
