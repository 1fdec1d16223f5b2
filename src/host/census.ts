import { execFile } from 'node:child_process';
import fs from 'node:fs';

/** The variable that marks a process which redcheck started, and all that inherit its environment. */
export const MARK_VARIABLE = 'REDCHECK_PROCESS';

export interface Row {
  pid: number;
  parent?: number;
  group?: number;
  /** Resident memory. */
  bytes: number;
  mark?: string;
}

const MARK = new RegExp(`(?:^|[\\0 ])${MARK_VARIABLE}=([\\w/-]+)`);

/**
 * The processes that are alive. Linux leaves out those that are older than this one, unless `ofAnyAge`.
 * Windows tells only of their memory. Empty where the system does not answer.
 */
export async function census(ofAnyAge = false): Promise<Row[]> {
  if (process.platform === 'linux') return rowsOfProc(ofAnyAge);
  if (process.platform === 'win32') return rowsOfTasklist(await outputOf('tasklist', ['/fo', 'csv', '/nh']));
  return rowsOfPs(await outputOf('/bin/ps', ['-xEww', '-o', 'pid=,ppid=,pgid=,rss=,command=']));
}

/** The chosen processes, those that descend from them, and those in the groups that any of these lead. */
export function familyOf(rows: Row[], isChosen: (row: Row) => boolean): Row[] {
  const family = new Set(rows.filter(isChosen));
  for (const { pid } of family) for (const row of rows) if (row.parent === pid || row.group === pid) family.add(row);
  return [...family];
}

export function rowsOfPs(output: string): Row[] {
  return Array.from(output.matchAll(/^ *(\d+) +(\d+) +(\d+) +(\d+) (.*)$/gm), ([, pid, parent, group, size, rest]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    bytes: Number(size) * 1024,
    mark: MARK.exec(rest!)?.[1],
  }));
}

/** The last column is in kilobytes, with the separators of the user's language. */
export function rowsOfTasklist(output: string): Row[] {
  return Array.from(output.matchAll(/^"[^"]*","(\d+)",.*,"([^"]*)"\r?$/gm), ([, pid, size]) => ({
    pid: Number(pid),
    bytes: Number(size!.replace(/\D/g, '')) * 1024,
  }));
}

function outputOf(command: string, args: string[]): Promise<string> {
  return new Promise((resolve) => {
    execFile(command, args, { maxBuffer: Infinity, windowsHide: true }, (_, stdout) => resolve(stdout));
  });
}

function rowsOfProc(ofAnyAge: boolean): Row[] {
  const since = ofAnyAge ? 0 : statusOf('self').began;
  return fs.readdirSync('/proc').flatMap((pid) => {
    const status = /^\d+$/.test(pid) && statusOf(pid);
    if (!status || !(status.began >= since) || status.state === 'Z') return [];
    const bytes = Number(/^VmRSS:\s*(\d+)/m.exec(entryOf(pid, 'status'))?.[1] ?? 0) * 1024;
    const mark = MARK.exec(entryOf(pid, 'environ'))?.[1];
    return [{ pid: Number(pid), parent: status.parent, group: status.group, bytes, mark }];
  });
}

function statusOf(pid: string) {
  // The program's name comes first, in brackets, and may hold anything.
  const fields = entryOf(pid, 'stat')
    .replace(/^.*\) /s, '')
    .split(' ');
  return { state: fields[0], parent: Number(fields[1]), group: Number(fields[2]), began: Number(fields[19]) };
}

function entryOf(pid: string, entry: string): string {
  try {
    return fs.readFileSync(`/proc/${pid}/${entry}`, 'utf8');
  } catch {
    // It has just ended, or is another user's.
    return '';
  }
}
