import fs from 'node:fs';
import path from 'node:path';
import type { ProjectFiles } from '../model/chart.ts';
import type { Place } from './detect/place.ts';
import { isFile } from './files.ts';
import { listFiles } from './sources/listing.ts';

/** Each file is read once, and so is the list of them. */
export function projectFiles({ folder, root }: Place): ProjectFiles {
  const texts = new Map<string, string | undefined>();
  const read = (file: string) => {
    const place = path.join(folder, file);
    return texts.getOrInsertComputed(file, () => (isFile(place) ? fs.readFileSync(place, 'utf8') : undefined));
  };
  let listed: string[] | undefined;
  return { read, list: () => (listed ??= listFiles(folder, root)) };
}
