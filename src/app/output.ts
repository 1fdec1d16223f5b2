import fs from 'node:fs';
import path from 'node:path';

const OUTPUT_FOLDER = '.redcheck';

export const REPORT_FILE = `${OUTPUT_FOLDER}/report.json`;
export const PAGE_FILE = `${OUTPUT_FOLDER}/report.html`;
/** The mutants that the last audit judged, in the same format. */
export const AUDIT_FILE = `${OUTPUT_FOLDER}/audit.json`;

/** Writes a file in the project's output folder. A reader sees the old text or the new, never a part. */
export function writeOutput(project: string, file: string, text: string | Uint8Array): void {
  writeAtomically(path.join(project, file), text);
  fs.writeFileSync(path.join(project, OUTPUT_FOLDER, '.gitignore'), '*\n');
}

export function writeAtomically(target: string, text: string | Uint8Array): void {
  const draft = `${target}.${process.pid}.tmp`;
  fs.mkdirSync(path.dirname(target), { recursive: true });
  try {
    fs.writeFileSync(draft, text);
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
