import fs from 'node:fs';
import path from 'node:path';
import { codebaseOf, type Codebase } from '../../checks/requirements/codebase.ts';
import { isFile } from '../files.ts';
import { languageOf, LANGUAGES } from '../languages.ts';

export async function openCodebase(folder: string): Promise<Codebase> {
  const texts = new Map<string, string | undefined>();
  const read = (file: string) => {
    const place = path.join(folder, file);
    if (!texts.has(file)) texts.set(file, isFile(place) ? fs.readFileSync(place, 'utf8') : undefined);
    return texts.get(file);
  };
  const charters = await Promise.all(LANGUAGES.map((language) => language.charter?.(read)));
  return codebaseOf(read, (file) => charters[LANGUAGES.indexOf(languageOf(file)!)]);
}
