import fs from 'node:fs';
import path from 'node:path';
import { census } from '../../src/host/census.ts';

export const ON_WINDOWS = process.platform === 'win32';

/** The text of every file in a folder, without git's own and what redcheck can make again. */
export function contentsOf(folder) {
  const files = fs
    .readdirSync(folder, { recursive: true })
    .map((file) => file.replaceAll(path.sep, '/'))
    .filter((file) => !/^\.(git|redcheck)\//.test(file) && fs.lstatSync(path.join(folder, file)).isFile());
  return Object.fromEntries(files.map((file) => [file, fs.readFileSync(path.join(folder, file), 'utf8')]));
}

/** The ids that processes have written to a file, a line each. */
export const idsIn = (file) =>
  fs.existsSync(file) ? (fs.readFileSync(file, 'utf8').match(/\d+/g) ?? []).map(Number) : [];

/** Those that still run. Signal 0 would also find a process that has ended and is waiting for its parent. */
export async function aliveOf(ids) {
  return (await census()).map(({ pid }) => pid).filter((pid) => ids.includes(pid));
}

export const scratchIn = (folder) => fs.readdirSync(folder).filter((name) => name.startsWith('redcheck-'));
