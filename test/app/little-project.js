import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

export const CHECKOUT = path.resolve(import.meta.dirname, '../..');

/** Writes files, objects as JSON, into a folder with a space in its name that lasts as long as the test. */
export function littleProject(files) {
  const holder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'little-')));
  onTestFinished(() => fs.rmSync(holder, { recursive: true, force: true }));
  const folder = path.join(holder, 'my project');
  fs.mkdirSync(folder);
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder, files) {
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    fs.writeFileSync(path.join(folder, file), typeof content === 'string' ? content : JSON.stringify(content));
  }
}

/** A little project that can import the packages of this checkout. */
export function runnableProject(files) {
  const folder = littleProject(files);
  fs.symlinkSync(path.join(CHECKOUT, 'node_modules'), path.join(folder, '../node_modules'), 'junction');
  return folder;
}
