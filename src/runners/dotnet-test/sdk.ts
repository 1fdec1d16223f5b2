import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { ancestry } from '../../host/paths.ts';
import { startProcess } from '../../host/process.ts';
import { Problem } from '../../model/problem.ts';
import type { Lane } from '../../model/runner.ts';

const OLDEST = 8;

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
    // No process lives long enough to gain what gathering a profile costs.
    DOTNET_TieredPGO: '0',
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
    // Roslyn and the runtime keep these in /tmp whatever TMPDIR says, and a server that is ended leaves them.
    const left = process.platform === 'win32' ? [] : [server, `.dotnet/shm/global/${server}.server`];
    for (const file of left) fs.rmSync(path.join('/tmp', file), { force: true });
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
  if (chosen && !sdk) {
    const versions = installed.map(({ version }) => version).join(', ');
    const cause = `global.json asks for a .NET SDK that is not installed. This machine has ${versions}.`;
    throw new Problem('unjudged', cause, 'Install that SDK, or let global.json roll forward.');
  }
  if (sdk && Number.parseInt(sdk.version!) >= OLDEST) return path.join(sdk.parent!, sdk.version!);
  const cause = sdk ? `The .NET SDK in use is ${sdk.version}.` : 'No .NET SDK is installed.';
  throw new Problem('unjudged', cause, `Install the .NET SDK ${OLDEST} or later.`);
}
