import fs from 'node:fs';
import path from 'node:path';
import { placesIn, type Drift } from '../../checks/requirements/drift.ts';
import { digestOf } from '../../host/digest.ts';
import { ifPossible, writeOutput } from '../output.ts';
import { isTestFile } from '../sources/conventions.ts';
import { chooseTargets } from '../sources/targets.ts';
import { version } from '../version.ts';
import type { Books } from './books.ts';

const PLACES_FILE = '.redcheck/places.json';

/** The decisions, exported functions and effects of all sources. Only files that changed since the last call are parsed. */
export function placesOf({ place, config, codebase }: Books): Drift[] {
  const targets = chooseTargets(place, {
    paths: config.mutate ?? [],
    typed: false,
    families: new Set(),
    onNotice() {},
  });
  const known: Record<string, Drift[]> = Object(
    ifPossible(() => JSON.parse(fs.readFileSync(path.join(place.folder, PLACES_FILE), 'utf8'))),
  );
  const entries = targets(new Set())
    .filter(({ file }) => !isTestFile(file))
    .map(({ file, text }) => {
      const key = digestOf(`${version} ${file} ${text}`);
      return [key, known[key] ?? placesIn(file, codebase)] as const;
    });
  if (entries.some(([key]) => !known[key])) {
    ifPossible(() => writeOutput(place.folder, PLACES_FILE, JSON.stringify(Object.fromEntries(entries))));
  }
  return entries.flatMap(([, places]) => places);
}
