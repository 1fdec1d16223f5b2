import { codebaseOf, type Codebase } from '../../checks/requirements/codebase.ts';
import type { Place } from '../detect/place.ts';
import { languageOf, LANGUAGES } from '../languages.ts';
import { projectFiles } from '../project-files.ts';

export async function openCodebase(place: Place): Promise<Codebase> {
  const files = projectFiles(place);
  const charters = await Promise.all(LANGUAGES.map((language) => language.charter?.(files)));
  return codebaseOf(
    files.read,
    (file) => charters[LANGUAGES.indexOf(languageOf(file)!)],
    (source) => languageOf(source.file)?.outline?.(source),
  );
}
