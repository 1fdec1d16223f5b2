import type { Result } from '../reports/results.ts';
import { writeOutput } from './output.ts';
import { version } from './version.ts';

export const LAST_FILE = '.redcheck/last.json';

/** Keeps a command's answer for `report`, and returns its summary. */
export function remember<Summary>(project: string, result: Result & { summary: Summary }): Summary {
  try {
    writeOutput(project, LAST_FILE, JSON.stringify({ version, ...result }));
  } catch {
    // A folder that cannot be written to is no reason to lose the answer. `report` says that there is none.
  }
  return result.summary;
}
