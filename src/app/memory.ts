import fs from 'node:fs';
import path from 'node:path';
import which from 'which';
import { Memory, type Store } from '../engine/reuse-memory.ts';
import { digestOf, digestOfPaths, pathsIn } from '../host/digest.ts';
import { distFile } from '../host/install.ts';
import { surveyTree } from '../host/tree.ts';
import type { Place } from './detect/place.ts';
import { toolchainsIn } from './detect/toolchains.ts';
import { ifPossible, writeOutput } from './output.ts';
import { version } from './version.ts';

const CACHE_FOLDER = '.redcheck/cache';

/** Variables that tell one shell, terminal, package-manager call or CI job from the next. Any other one counts. */
const INCIDENTAL =
  /^(_|PWD|OLDPWD|INIT_CWD|SHLVL|COLUMNS|LINES|WINDOWID|TMUX\w*|STY|SSH_\w+|GPG_TTY|\w*SESSION_?ID|npm_(lifecycle_\w+|command|package_\w+)|RUNNER_(NAME|TRACKING_ID)|INVOCATION_ID|JOURNAL_STREAM|SYSTEMD_EXEC_PID|GITHUB_(RUN_\w+|SHA|WORKFLOW_SHA|ENV|OUTPUT|PATH|STATE|STEP_SUMMARY)|CI_(JOB|PIPELINE|COMMIT)_\w+)$/;

let build: string | undefined;

/** Two builds of one version may differ. */
function digestOfBuild(): string {
  const folder = distFile('');
  const scripts = () => pathsIn(surveyTree(folder)).filter((file) => /\.c?js$/.test(file));
  return (build ??= digestOfPaths(folder, fs.existsSync(folder) ? scripts() : []));
}

/** Differs once another version of the program is installed. */
function stampOf(program: string): number | undefined {
  const file = which.sync(program, { nothrow: true });
  return file ? fs.statSync(file).ctimeMs : undefined;
}

export interface MemoryOptions {
  /** `false` ignores earlier results. This run's own are kept all the same. */
  cache?: boolean;
}

/**
 * What earlier runs have left in the project. `copy` names another state of the project, which is remembered apart.
 */
export function openMemory(place: Place, options: MemoryOptions, copy?: { name: string; root: string }): Memory {
  const { folder, root } = place;
  const variables = Object.entries(process.env).filter(([name]) => !INCIDENTAL.test(name));
  const tools = [
    version,
    digestOfBuild(),
    process.version,
    process.platform,
    process.arch,
    ...toolchainsIn(place).map(({ toolchain }) => stampOf(toolchain.program)),
  ];
  const context = digestOf(JSON.stringify([tools, variables.sort()]));
  // A hook and a shell differ in their variables. With sixteen slots they seldom evict each other, and none is swept.
  const fileOf = (name: string) => `${CACHE_FOLDER}/${copy ? `${copy.name}-` : ''}${name}-${context[0]}`;
  const store: Store = {
    read: (name) =>
      options.cache === false ? undefined : ifPossible(() => fs.readFileSync(path.join(folder, fileOf(name)))),
    write: (name, bytes) => ifPossible(() => writeOutput(folder, fileOf(name), bytes)),
  };
  return new Memory(store, copy?.root ?? root, context);
}
