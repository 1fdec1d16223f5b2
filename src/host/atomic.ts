import fs from 'node:fs';
import path from 'node:path';
import { Problem } from '../model/problem.ts';
import { relativePath } from './paths.ts';
import { isAlive } from './process.ts';

const DRAFT = /\.redcheck-(\d+)\.tmp$/;
/** Windows refuses to replace a file while a reader or a virus scanner has it open. */
const PAUSES = process.platform === 'win32' ? [10, 30, 100, 300, 1000] : [];

/**
 * A reader sees the old content or the new, never a part, even if the disk fills or the writer is killed.
 * The file keeps its permissions, and a link keeps leading to it.
 */
export function writeAtomically(file: string, content: string | Uint8Array): void {
  try {
    replace(file, content);
  } catch (error) {
    throw Problem.refused(`Could not write ${relativePath('.', file)}`, error);
  }
}

function replace(given: string, content: string | Uint8Array): void {
  const old = fs.statSync(given, { throwIfNoEntry: false });
  // Such as /dev/stdout, which must not be replaced.
  if (old && !old.isFile()) return fs.writeFileSync(given, content);
  if (old) fs.accessSync(given, fs.constants.W_OK);
  const target = old ? fs.realpathSync.native(given) : given;
  const draft = `${target}.redcheck-${process.pid}.tmp`;
  fs.mkdirSync(path.dirname(target), { recursive: true });
  removeAbandonedDrafts(path.dirname(target));
  try {
    fs.writeFileSync(draft, content);
    if (old) fs.chmodSync(draft, old.mode);
    rename(draft, target, PAUSES);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

function rename(from: string, to: string, [pause, ...later]: number[]): void {
  try {
    fs.renameSync(from, to);
  } catch (error) {
    if (pause === undefined) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    rename(from, to, later);
  }
}

function removeAbandonedDrafts(folder: string): void {
  for (const name of fs.readdirSync(folder)) {
    const writer = DRAFT.exec(name)?.[1];
    if (writer && !isAlive(Number(writer))) fs.rmSync(path.join(folder, name), { force: true });
  }
}
