import path from 'node:path';
import { distFile } from '../host/install.ts';
import { javascript } from '../languages/javascript/language.ts';
import type { Language } from '../model/language.ts';
import { Problem } from '../model/problem.ts';
import { toolchainsIn } from './detect/toolchains.ts';
import { type Place } from './detect/place.ts';
import { locate } from './detect/workspace.ts';
import { didYouMean } from './suggestion.ts';

/** A toolchain's language joins when a project that uses it is entered, so that no other project pays for its parser. */
export const LANGUAGES: Language[] = [javascript(distFile('probe/guest.js'))];

/** Finds the project around a folder, and loads its languages. */
export async function enter(cwd = process.cwd()): Promise<Place> {
  const place = locate(cwd);
  await loadLanguages(place);
  return place;
}

export async function loadLanguages(place: Place): Promise<void> {
  for (const { toolchain } of toolchainsIn(place)) {
    const language = await toolchain.language();
    if (!LANGUAGES.includes(language)) LANGUAGES.push(language);
  }
}

export function languageOf(file: string): Language | undefined {
  const extension = path.extname(file).slice(1);
  return LANGUAGES.find(({ extensions }) => Object.hasOwn(extensions, extension));
}

/** The families that a list names. `stryker` and `all` stand for their sets, and letter case does not matter. */
export function familiesNamed(names: readonly string[]): Set<string> {
  const stryker = LANGUAGES.flatMap(({ families }) => families.stryker);
  const all = [...new Set([...stryker, ...LANGUAGES.flatMap(({ families }) => families.own)])];
  const known = new Map<string, readonly string[]>([
    ['all', all],
    ['stryker', stryker],
    ...all.map((family) => [family.toLowerCase(), [family]] as const),
  ]);
  return new Set(
    names.flatMap((name) => {
      const families = known.get(name.toLowerCase());
      if (families) return families;
      const remedy = didYouMean(name, ['all', 'stryker', ...all]) ?? `Use all, stryker or any of ${all.join(', ')}.`;
      throw new Problem('usage', `There is no mutator family "${name}".`, remedy);
    }),
  );
}
