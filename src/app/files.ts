import fs from 'node:fs';
import path from 'node:path';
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

/** With forward slashes, and empty for the folder itself. */
export function relativePath(from: string, to: string): string {
  return path.relative(from, to).replaceAll(path.sep, '/');
}

export function isWithin(folder: string, file: string): boolean {
  const way = relativePath(folder, file);
  return way !== '..' && !way.startsWith('../') && !path.isAbsolute(way);
}

/** The folder and those above it, nearest first. */
export function ancestry(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestry(parent)];
}
