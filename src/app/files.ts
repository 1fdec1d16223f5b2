import fs from 'node:fs';
import { relativePath } from '../host/paths.ts';
import { Problem } from '../model/problem.ts';

/** The text of a settings file without its byte-order mark, or nothing if there is no such file. */
export function readSettingsText(file: string): string | undefined {
  return isFile(file) ? new TextDecoder().decode(fs.readFileSync(file)) : undefined;
}

export function readJson(file: string, remedy = 'Correct the file and run again.'): unknown {
  const text = readSettingsText(file);
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch (error) {
    throw new Problem('usage', `${relativePath('.', file)} is not valid JSON: ${(error as Error).message}`, remedy);
  }
}

export function isFile(file: string): boolean {
  return fs.existsSync(file) && fs.statSync(file).isFile();
}
