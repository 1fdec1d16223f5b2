import fs from 'node:fs';
import path from 'node:path';
import type { Place } from '../detect/place.ts';
import { isCodeOrSetting } from '../sources/inputs.ts';
import { listFiles } from '../sources/listing.ts';

/** What a command is known to have seen. */
export interface Seen {
  began: number;
  /** Files that were there. */
  files: Iterable<string>;
  /** Files whose text was kept, and can be compared. The others are judged by their times. */
  texts?: ReadonlyMap<string, string>;
}

/** Looks at the project once, and then says for any command which code and settings have changed since. */
export function changeFinder({ folder, root }: Place): (seen: Seen) => string[] {
  const now = Date.now();
  const savedAt = (file: string) => fs.statSync(path.join(folder, file), { throwIfNoEntry: false })?.mtimeMs;
  const times = new Map(
    listFiles(folder, root)
      .filter(isCodeOrSetting)
      .map((file) => [file, savedAt(file)]),
  );
  const lines = (text: string) => text.replaceAll('\r\n', '\n');

  return ({ began, files, texts }) =>
    [...new Set([...files, ...times.keys()])].sort().filter((file) => {
      const time = times.get(file) ?? savedAt(file);
      // A plain command's tests, and those that a runner cannot place, are under a name that is no file.
      if (time === undefined) return isCodeOrSetting(file);
      const text = texts?.get(file);
      if (text !== undefined) return lines(fs.readFileSync(path.join(folder, file), 'utf8')) !== lines(text);
      // A time in the future shows only that some other clock is off.
      return began < Math.floor(time) && Math.floor(time) <= now;
    });
}
