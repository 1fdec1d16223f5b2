import os from 'node:os';
import path from 'node:path';
import type { Lane } from '../model/runner.ts';
import { LANE_VARIABLE } from './lane-files.ts';

type Variables = Lane['env'];

/** These would lead back to the user's home, or tell a runner that it is inside another. */
const WITHHELD =
  /^(XDG_(CONFIG|DATA|STATE|CACHE)_HOME|npm_(?!config_|execpath|node_execpath).*|npm_config_local_prefix|INIT_CWD|VITEST.*|JEST_WORKER_ID|NODE_TEST_CONTEXT|NODE_V8_COVERAGE|GIT_(DIR|WORK_TREE|INDEX_FILE))$/;

/** Where toolchains keep their downloads and settings. With a throwaway home they would fetch everything again. */
export function toolchainPlaces(platform: NodeJS.Platform, home: string, env: Variables): Record<string, string> {
  const { join } = platform === 'win32' ? path.win32 : path.posix;
  const [cache, config] =
    platform === 'win32'
      ? [env.LOCALAPPDATA || join(home, 'AppData/Local'), env.APPDATA || join(home, 'AppData/Roaming')]
      : platform === 'darwin'
        ? [join(home, 'Library/Caches'), join(home, 'Library/Application Support')]
        : [env.XDG_CACHE_HOME || join(home, '.cache'), env.XDG_CONFIG_HOME || join(home, '.config')];
  return {
    GOCACHE: join(cache, 'go-build'),
    GOPATH: join(home, 'go'),
    GOENV: join(config, 'go/env'),
    NUGET_PACKAGES: join(home, '.nuget/packages'),
    COREPACK_HOME: join(env.XDG_CACHE_HOME || (platform === 'darwin' ? join(home, '.cache') : cache), 'node/corepack'),
    PLAYWRIGHT_BROWSERS_PATH: join(cache, 'ms-playwright'),
  };
}

/** The environment with some folders first in its search path, which Windows may spell `Path`. */
export function withPrograms(env: Variables, folders: string[]): Variables {
  const search = Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
  return { ...env, [search]: [...folders, env[search]].join(path.delimiter) };
}

/** For the processes of the lane in `folder`. */
export function environmentFor(folder: string): Variables {
  const [home, temporary] = [path.join(folder, 'home'), path.join(folder, 'tmp')];
  return {
    ...toolchainPlaces(process.platform, os.homedir(), process.env),
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !WITHHELD.test(name))),
    HOME: home,
    USERPROFILE: home,
    ...(process.platform === 'win32' && { APPDATA: home, LOCALAPPDATA: home }),
    TMPDIR: temporary,
    TEMP: temporary,
    TMP: temporary,
    PWD: undefined,
    // Runners then write no snapshots and start no watcher.
    CI: 'true',
    npm_config_update_notifier: 'false',
    [LANE_VARIABLE]: folder,
  };
}
