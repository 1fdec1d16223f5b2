import { type ChildProcess, execFileSync, spawn, spawnSync, type SpawnOptions } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { PIDS_FILE } from './lane-files.ts';

interface Place {
  /** The lane's folder. */
  folder: string;
}

export interface Started {
  child: ChildProcess;
  /** Resolves with the exit code, or null after a signal or a failure to start. */
  ended: Promise<number | null>;
  /** The end of what it has printed. */
  output(): string;
  /** Ends it with all that it started. */
  stop(): Promise<void>;
}

const OUTPUT_KEPT = 4000;
const running = new Map<Started, Place>();

export function killGroup(pid: number): void {
  try {
    if (process.platform === 'win32') spawnSync('taskkill', ['/pid', `${pid}`, '/t', '/f']);
    else process.kill(-pid, 'SIGKILL');
  } catch {
    // The group has already gone.
  }
}

/** Starts a process in a group of its own, so that whatever it starts can be ended with it. */
export function startProcess(lane: Place, command: string, args: string[], options: SpawnOptions): Started {
  const child = spawn(command, args, {
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: process.platform !== 'win32',
    windowsHide: true,
    ...options,
  });
  let output = '';
  const note = (text: unknown) => (output = `${output}${text}`.slice(-OUTPUT_KEPT));
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', note);
  const ended = new Promise<number | null>((resolve) => {
    child.on('error', (error) => {
      if (child.pid !== undefined) return;
      note(error.message);
      resolve(null);
    });
    child.once('exit', (code) => {
      killGroup(child.pid!);
      // A daemon that left the group could hold the pipes open for ever.
      const patience = setTimeout(resolve, 200, code);
      child.once('close', () => {
        clearTimeout(patience);
        resolve(code);
      });
    });
  });
  const started: Started = {
    child,
    ended,
    output: () => stripVTControlCharacters(output).trim(),
    async stop() {
      if (running.has(started) && child.pid !== undefined) killGroup(child.pid);
      await ended;
    },
  };
  running.set(started, lane);
  void ended.then(() => running.delete(started));
  if (child.pid !== undefined) fs.appendFileSync(path.join(lane.folder, '..', PIDS_FILE), `${child.pid}\n`);
  return started;
}

/** Ends every process that was started in a lane of this scratch folder. */
export async function stopProcessesIn(scratch: string): Promise<void> {
  const inside = [...running].filter(([, lane]) => path.dirname(lane.folder) === scratch);
  await Promise.all(inside.map(([started]) => started.stop()));
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Asks Linux's process table, or `ps` elsewhere. Empty where neither answers. */
function lookUp(pid: number, entry: string, psFlags: string[]): string {
  try {
    return process.platform === 'linux'
      ? fs.readFileSync(`/proc/${pid}/${entry}`, 'utf8')
      : execFileSync('ps', [...psFlags, '-p', `${pid}`], { encoding: 'utf8', stdio: 'pipe' });
  } catch {
    return '';
  }
}

/** Ids are reused, so a recorded one counts only while its process has the scratch folder in its environment. */
export function belongsTo(pid: number, scratch: string): boolean {
  return lookUp(pid, 'environ', ['-Eww']).includes(scratch);
}

export function residentBytes(pid: number): number {
  const kilobytes = /^(?:VmRSS:)?\s*(\d+)/m.exec(lookUp(pid, 'status', ['-o', 'rss=']))?.[1];
  return Number(kilobytes ?? 0) * 1024;
}
