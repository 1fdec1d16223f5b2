import path from 'node:path';
import type { Lane } from '../model/runner.ts';
import { withPrograms } from './environment.ts';
import { type Started, startProcess } from './process.ts';

/** A line for the shell, or the arguments of a program, by default Node, which need no quoting. */
export type CommandLine = string | { title: string; program?: string; args: string[]; env: Record<string, string> };

/** Starts a command as a package's script would be started, in a folder of the lane's copy. */
export function startShell(lane: Lane, folder: string, command: CommandLine): Started {
  const cwd = path.join(lane.root, folder);
  const env = withPrograms(lane.env, [path.join(cwd, 'node_modules', '.bin')]);
  if (typeof command === 'string') return startProcess(lane, command, [], { cwd, env, shell: true });
  return startProcess(lane, command.program ?? process.execPath, command.args, {
    cwd,
    env: { ...env, ...command.env },
  });
}
