import { Guide } from '../../engine/plan.ts';
import type { Prepared } from '../../engine/preparation.ts';
import type { Suite } from '../../engine/suite.ts';
import { trySwitches } from '../../engine/trials.ts';
import type { Mutant } from '../../model/mutant.ts';
import type { Catalogue } from './catalogue.ts';
import type { Dossier } from './dossier.ts';
import { selectionOf, type Examination } from './examination.ts';
import type { Tell } from './findings.ts';
import { mirrorTell, type Mirror } from './mirror.ts';

const placeOf = ({ file, start }: Mutant) => `${file}:${start}`;

/** Compiled code tells the witness of an argument only while it is wrong, so each is tried to see if a fake gets it. */
export async function findFaked(dossiers: Dossier[], examination: Examination, catalogue: Catalogue): Promise<void> {
  const reaching = new Map<Mutant, Dossier[]>();
  for (const dossier of dossiers) {
    for (const mutant of catalogue.at(dossier.sites))
      if (mutant.family === 'NearArgument' && catalogue.source(mutant.file).language.compiled)
        reaching.getOrInsert(mutant, []).push(dossier);
  }
  for (const [mutant, group] of reaching) {
    const { traces } = await examination.run({ switch: mutant.switch, only: selectionOf(group) });
    for (const dossier of group) {
      const { faked = [] } = traces?.[dossier.known.record.position] ?? {};
      dossier.usual = { ...dossier.usual, faked: [...dossier.usual.faked, ...faked] };
    }
  }
}

/** The tells that hang on whether any test at all notices a change. */
export async function tellsOfRuns(dossiers: Dossier[], mirrors: Mirror[], catalogue: Catalogue, prepared: Prepared) {
  const passedToFakes = new Map<Mutant, Dossier[]>();
  for (const dossier of dossiers.filter(({ usual }) => usual.faked.length > 0)) {
    for (const mutant of catalogue.at(dossier.sites)) {
      if (mutant.family === 'NearArgument' && dossier.usual.faked.includes(placeOf(mutant)))
        passedToFakes.getOrInsert(mutant, []).push(dossier);
    }
  }
  const stations = prepared.posts.map(({ station }) => station);
  const unnoticedIn = async (suites: Suite[], mutants: Mutant[]) => {
    const switched = mutants.filter((mutant) => mutant.switch);
    const noticed = new Set((await trySwitches(switched, stations, new Guide(suites), () => {})).keys());
    for (const mutant of mutants.filter((one) => !one.switch)) {
      const unheard = suites.filter(
        (suite) => !mirrors.some((one) => one.mutant === mutant && one.dossier.suite === suite),
      );
      if (await prepared.posts[0]!.bench.judge(catalogue.patchOf(mutant), unheard)) noticed.add(mutant);
    }
    return mutants.filter((mutant) => !noticed.has(mutant));
  };
  const pinned = new Set(mirrors.flatMap(({ mutant, isPinned }) => (isPinned ? mutant : [])));
  const constants = mirrors.flatMap(({ mutant }) => (pinned.has(mutant) ? [] : mutant));
  let unnoticed = await unnoticedIn(prepared.suites, [...new Set([...constants, ...passedToFakes.keys()])]);
  if (unnoticed.length > 0) unnoticed = await unnoticedIn(await prepared.surveyRest(), unnoticed);

  const tells = new Map<Dossier, Tell[]>();
  for (const mirror of mirrors)
    tells.getOrInsert(mirror.dossier, []).push(mirrorTell(mirror, !unnoticed.includes(mirror.mutant)));
  for (const mutant of unnoticed) {
    const { file, line, description } = catalogue.describe(mutant);
    const message = `At ${file}:${line}, ${description} and no test notices: the fake answers the same.`;
    const remedy = 'Use a fake that records its arguments, and assert them.';
    for (const dossier of passedToFakes.get(mutant) ?? [])
      tells.getOrInsert(dossier, []).push({ kind: 'deaf-fake', file, line, message, remedy });
  }
  return tells;
}
