import type { Mutant } from '../../model/mutant.ts';
import { Problem } from '../../model/problem.ts';
import type { RunResult } from '../../model/result.ts';
import { isSurvivor } from '../survivors/score.ts';

export const ACCEPTED_FILE = 'redcheck-accepted.json';
const VERSION = 1;

/** A survivor that the project lives with. Only `id` decides; the rest is for the reviewer. */
export interface Accepted extends Pick<Mutant, 'id' | 'file'> {
  symbol?: string;
  description?: string;
  reason?: string;
}

export function parseAccepted(text: string): Accepted[] {
  const refuse = (cause: string, remedy = 'Correct it, or delete it and run `redcheck accept`.') =>
    new Problem('usage', `${ACCEPTED_FILE} ${cause}.`, remedy);
  let list: { version?: unknown; survivors?: unknown } | null;
  try {
    list = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    throw refuse(`is not valid JSON: ${(error as Error).message}`);
  }
  if (typeof list?.version !== 'number' || !Array.isArray(list.survivors))
    throw refuse('needs a "version" and a list of "survivors"');
  if (list.version !== VERSION)
    throw refuse(`is of version ${list.version}, and this redcheck reads version ${VERSION}`, 'Update redcheck.');
  const faulty = list.survivors.findIndex((entry) => typeof entry?.id !== 'string' || typeof entry.file !== 'string');
  if (faulty >= 0) throw refuse(`has no "id" or no "file" in entry ${faulty + 1}`);
  return list.survivors.map((entry: Accepted) => ({ ...entry, id: entry.id.trim().toLowerCase() }));
}

/** Sorted, with a line for each entry and no line numbers, so that it changes only when the list does. */
export function formatAccepted(entries: Accepted[]): string {
  const order = ({ file, symbol = '', id }: Accepted) => `${file}\0${symbol}\0${id}`;
  const lines = [...new Map(entries.map((entry) => [entry.id, entry])).values()]
    .sort((a, b) => (order(a) < order(b) ? -1 : 1))
    .map(
      ({ id, file, symbol, description, reason }) =>
        `\n    ${JSON.stringify({ id, file, symbol: symbol || undefined, description, reason })}`,
    );
  return `{\n  "version": ${VERSION},\n  "survivors": [${lines.join(',')}\n  ]\n}\n`;
}

/** How a run stands against the list. */
export interface Standing {
  /** How many of its survivors are listed. */
  survivors: number;
  /** How many are not. Any fails the run. */
  unlisted: number;
  /** Entries that a test now catches, or whose code is gone. */
  fixed: Accepted[];
}

/** Only a run of the whole project can tell that an entry's code is gone. */
export function standingOf(list: Accepted[], { mutants, skipped }: RunResult, isWhole: boolean): Standing {
  const byId = new Map(mutants.map((mutant) => [mutant.id, mutant]));
  const ids = new Set(list.map(({ id }) => id));
  const survivors = mutants.filter(isSurvivor);
  const unlisted = survivors.filter(({ id }) => !ids.has(id)).length;
  const fixed = list.filter(({ id, file }) => {
    const mutant = byId.get(id);
    return mutant
      ? !isSurvivor(mutant) && mutant.status !== 'RuntimeError'
      : isWhole && !skipped.some((other) => other.file === file);
  });
  return { survivors: survivors.length - unlisted, unlisted, fixed };
}
