import fs from 'node:fs';
import path from 'node:path';
import { writeAtomically } from '../host/atomic.ts';

const OUTPUT_FOLDER = '.redcheck';

export const REPORT_FILE = `${OUTPUT_FOLDER}/report.json`;
export const PAGE_FILE = `${OUTPUT_FOLDER}/report.html`;
/** The mutants that the last audit judged, in the same format. */
export const AUDIT_FILE = `${OUTPUT_FOLDER}/audit.json`;

/** Writes a file in the project's output folder. A reader sees the old text or the new, never a part. */
export function writeOutput(project: string, file: string, text: string | Uint8Array): void {
  // First, so that git never sees what a killed run leaves.
  const rules = path.join(project, OUTPUT_FOLDER, '.gitignore');
  if (!fs.statSync(rules, { throwIfNoEntry: false })?.size) writeAtomically(rules, '*\n');
  writeAtomically(path.join(project, file), text);
}

/** For a file that only saves time, so that one which cannot be read or written is no fault. */
export function ifPossible<Value>(use: () => Value): Value | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
