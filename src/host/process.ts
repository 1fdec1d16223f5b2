import { type ChildProcess, spawn, spawnSync, type SpawnOptions } from 'node:child_process';
import type { Socket } from 'node:net';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { census, familyOf, MARK_VARIABLE, type Row } from './census.ts';
import { isInside } from './paths.ts';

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
  /** Itself and all that it started, as far as they are alive. */
  family(): Promise<Row[]>;
  /** Ends its family. Call it even after its own end, unless the daemons that it left are wanted. */
  stop(): Promise<void>;
}

const OUTPUT_KEPT = 4000;
/** A process may start another between being counted and being ended. */
const MOST_ROUNDS = 5;
const HAS_GROUPS = process.platform !== 'win32';
const running = new Map<Started, Place>();
let lastNumber = 0;

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has already gone.
  }
}

/** Starts a process in a group of its own and with a mark, so that whatever it starts can be ended with it. */
export function startProcess(lane: Place, command: string, args: string[], options: SpawnOptions): Started {
  const mark = `${path.basename(path.dirname(lane.folder))}/${++lastNumber}`;
  const child = spawn(command, args, {
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: HAS_GROUPS,
    windowsHide: true,
    ...options,
    env: { ...(options.env ?? process.env), [MARK_VARIABLE]: mark },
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
      if (HAS_GROUPS) kill(-child.pid!);
      // A daemon that left the group could hold the pipes open for ever.
      const patience = setTimeout(() => {
        for (const stream of [child.stdout, child.stderr]) (stream as Socket | null)?.unref();
        resolve(code);
      }, 200);
      child.once('close', () => {
        clearTimeout(patience);
        resolve(code);
      });
    });
  });
  // Once it has ended, its id may be given to a stranger.
  const liveId = () => (child.exitCode === null && child.signalCode === null ? child.pid : undefined);
  const isOwn = (row: Row) => row.mark === mark || row.pid === liveId();
  const started: Started = {
    child,
    ended,
    output: () => stripVTControlCharacters(output).trim(),
    family: async () => familyOf(await census(), isOwn),
    async stop() {
      if (HAS_GROUPS) await endFamily(isOwn);
      else if (liveId()) spawnSync('taskkill', ['/pid', `${liveId()}`, '/t', '/f'], { windowsHide: true });
      child.kill('SIGKILL');
      await ended;
    },
  };
  running.set(started, lane);
  void ended.then(() => running.delete(started));
  return started;
}

async function endFamily(isChosen: (row: Row) => boolean, ofAnyAge = false): Promise<void> {
  const ended = new Set<number>();
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const family = familyOf(await census(ofAnyAge), isChosen).filter(({ pid }) => !ended.has(pid));
    for (const { pid } of family) kill(pid);
    for (const { pid } of family) ended.add(pid);
    if (family.length < 2) return;
  }
}

/** Ends the processes that are running in a lane, or in any lane of a scratch folder. */
export async function stopProcessesIn(folder: string): Promise<void> {
  const inside = [...running].filter(([, lane]) => isInside(folder, lane.folder));
  await Promise.all(inside.map(([started]) => started.stop()));
}

/** Ends whatever bears a mark of this scratch folder. `ofAnyAge` is for the folder of an earlier run. */
export async function endStraysOf(scratch: string, ofAnyAge = false): Promise<void> {
  const prefix = `${path.basename(scratch)}/`;
  if (HAS_GROUPS) await endFamily(({ mark }) => mark?.startsWith(prefix) === true, ofAnyAge);
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
