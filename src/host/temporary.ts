import { type ChildProcess, spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Problem } from '../model/problem.ts';
import { distFile } from './install.ts';
import { SCRATCH_NAME } from './lane-files.ts';
import { endStraysOf, isAlive, stopProcessesIn } from './process.ts';
import { remove } from './tree.ts';

/** With less than this left, a test may fail for no fault of a mutant's. */
const LEAST_ROOM = { bytes: 16 * 2 ** 20, files: 64 };
const ELSEWHERE = `set ${process.platform === 'win32' ? 'TEMP' : 'TMPDIR'} to`;

/** A temporary folder that goes, with every process that was started in it, however its owner ends. */
export class Temporary {
  readonly folder: string;
  readonly #warden: ChildProcess;
  readonly #swept: Promise<unknown>;

  constructor() {
    try {
      // Only the native call gives the true letter case on macOS, and the long form of RUNNER~1 on Windows.
      const parent = fs.realpathSync.native(os.tmpdir());
      this.#swept = sweep(parent);
      this.folder = fs.mkdtempSync(path.join(parent, `redcheck-pid${process.pid}-`));
    } catch (error) {
      if (isOutOfRoom(error)) throw noRoom();
      const cause = `Could not make a scratch folder in ${os.tmpdir()}: ${(error as Error).message}`;
      throw new Problem('unjudged', cause, `Make it writable, or ${ELSEWHERE} another folder.`);
    }
    this.#warden = startWarden(this.folder);
  }

  /** `error` is what has just gone wrong, if anything. */
  requireRoom(error?: unknown): void {
    const { blocks, bavail, bsize, files, ffree } = fs.statfsSync(this.folder);
    // Some file systems count neither, and say 0.
    const isFull = (blocks > 0 && bavail * bsize < LEAST_ROOM.bytes) || (files > 0 && ffree < LEAST_ROOM.files);
    if (isFull || isOutOfRoom(error)) throw noRoom();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([stopProcessesIn(this.folder), this.#swept]);
    if (await clear(this.folder)) this.#warden.kill('SIGKILL');
    else this.#warden.stdin!.end();
  }
}

function isOutOfRoom(error: unknown): boolean {
  const { code, errno = 0 } = Object(error) as NodeJS.ErrnoException;
  // Node has no name for a quota that is used up.
  return code === 'ENOSPC' || -errno === os.constants.errno.EDQUOT;
}

function noRoom(): Problem {
  const cause = `There is no room for scratch copies in ${os.tmpdir()}.`;
  return new Problem('unjudged', cause, `Free some space, or ${ELSEWHERE} another disk.`);
}

/** Ends a folder's processes and removes it. False if it is another user's or still in use, which is no error. */
export async function clear(folder: string, ofAnyAge = false): Promise<boolean> {
  await endStraysOf(folder, ofAnyAge);
  try {
    remove(folder);
    return true;
  } catch {
    return false;
  }
}

/** A process that clears the folder when its input closes, as it does even if this one is killed. */
function startWarden(folder: string): ChildProcess {
  const warden = [process.execPath, distFile('host/warden.js'), folder];
  // A shell waits at no cost, where Node's start would be paid for in every run.
  const [command, ...args] =
    process.platform === 'win32' ? warden : ['/bin/sh', '-c', 'read _; exec "$@"', 'sh', ...warden];
  const child = spawn(command!, args, {
    cwd: path.dirname(folder),
    env: { ...process.env, NODE_OPTIONS: undefined },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  // Without it, the next run's sweep does the work.
  child.on('error', () => {}).unref();
  child.stdin?.on('error', () => {});
  return child;
}

/** Clears what is left of runs that were killed together with their wardens. */
function sweep(parent: string): Promise<unknown> {
  const abandoned = fs.readdirSync(parent).filter((name) => {
    const owner = SCRATCH_NAME.exec(name)?.[1];
    return owner !== undefined && !isAlive(Number(owner));
  });
  return Promise.all(abandoned.map((name) => clear(path.join(parent, name), true)));
}
