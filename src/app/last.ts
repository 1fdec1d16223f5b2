import path from 'node:path';
import type { Result } from '../reports/results.ts';
import { readJson } from './files.ts';
import { writeOutput } from './output.ts';
import { version } from './version.ts';

type Command = Result['command'];

/** Names the command that ended last. */
const LAST_FILE = '.redcheck/last.json';
const fileOf = (command: Command) => `.redcheck/last/${command}.json`;

interface Occasion {
  /** In milliseconds since 1970. What was saved later may not have been seen. */
  began: number;
  /** The paths, titles or mutators to which the command was narrowed. */
  only: readonly string[];
}

export type Remembered<Name extends Command = Command> = Result<Name> & Occasion;

/** Keeps a command's answer for `report`, and returns its summary. */
export function remember<Summary>(
  project: string,
  result: Result & { summary: Summary },
  { began = Date.now() - result.summary.milliseconds, only = [] }: Partial<Occasion> = {},
): Summary {
  try {
    writeOutput(project, fileOf(result.command), JSON.stringify({ version, began, only, ...result }));
    writeOutput(project, LAST_FILE, JSON.stringify({ command: result.command }));
  } catch {
    // A folder that cannot be written to is no reason to lose the answer. `report` says that there is none.
  }
  return result.summary;
}

/** A command's last answer, unless another version of redcheck gave it or its file is damaged. */
export function recall<Name extends Command>(project: string, command: Name): Remembered<Name> | undefined {
  const { version: writer, ...kept } = readKept(project, fileOf(command));
  return writer === version && kept.command === command && kept.summary instanceof Object ? kept : undefined;
}

export function recallLast(project: string): Remembered | undefined {
  const { command } = readKept(project, LAST_FILE);
  return typeof command === 'string' ? recall(project, command as Command) : undefined;
}

/** What can be made again is simply missing if it cannot be read. */
export function readKept(project: string, file: string) {
  try {
    return Object(readJson(path.join(project, file)));
  } catch {
    return {};
  }
}
