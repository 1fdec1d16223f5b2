import fs from 'node:fs';
import path from 'node:path';
import { relativePath } from '../host/paths.ts';
import { Problem } from '../model/problem.ts';

const LARGEST_FILE = 5 * 2 ** 20;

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

/** The text of a file that the user named. */
export function readDataFile(folder: string, file: string): string {
  const place = path.resolve(folder, file);
  if ((fs.statSync(place, { throwIfNoEntry: false })?.size ?? 0) > LARGEST_FILE)
    throw new Problem('usage', `${file} is larger than 5 MB.`, 'Split it into several files.');
  const text = readSettingsText(place);
  if (text === undefined) throw new Problem('usage', `There is no file ${file}.`, 'Check the path.');
  return text;
}
