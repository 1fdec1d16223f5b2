import { append } from '../../engine/groups.ts';
import { Guide } from '../../engine/plan.ts';
import type { Prepared } from '../../engine/preparation.ts';
import type { Suite } from '../../engine/suite.ts';
import { trySwitches } from '../../engine/trials.ts';
import type { Mutant } from '../../model/mutant.ts';
import type { Catalogue } from './catalogue.ts';
import type { Dossier } from './dossier.ts';
import type { Tell } from './findings.ts';
import { mirrorTell, type Mirror } from './mirror.ts';

/** The tells that hang on whether any test at all notices a change. */
export async function tellsOfRuns(dossiers: Dossier[], mirrors: Mirror[], catalogue: Catalogue, prepared: Prepared) {
  const passedToFakes = new Map<Mutant, Dossier[]>();
  for (const dossier of dossiers.filter(({ usual }) => usual.faked.length > 0)) {
    for (const mutant of catalogue.at(dossier.sites)) {
      if (mutant.family === 'NearArgument' && dossier.usual.faked.includes(`${mutant.file}:${mutant.start}`))
        append(passedToFakes, mutant, dossier);
    }
  }
  const stations = prepared.posts.map(({ station }) => station);
  const unnoticedIn = async (suites: Suite[], mutants: Mutant[]) => {
    const detections = await trySwitches(mutants, stations, new Guide(suites), () => {});
    return mutants.filter((mutant) => !detections.has(mutant));
  };
  const constants = mirrors.map(({ mutant }) => mutant);
  let unnoticed = await unnoticedIn(prepared.suites, [...new Set([...constants, ...passedToFakes.keys()])]);
  if (unnoticed.length > 0) unnoticed = await unnoticedIn(await prepared.surveyRest(), unnoticed);

  const tells = new Map<Dossier, Tell[]>();
  for (const mirror of mirrors) append(tells, mirror.dossier, mirrorTell(mirror, !unnoticed.includes(mirror.mutant)));
  for (const mutant of unnoticed) {
    const { file, line, description } = catalogue.describe(mutant);
    const message = `At ${file}:${line}, ${description} and no test notices: the fake answers the same.`;
    const remedy = 'Use a fake that records its arguments, and assert them.';
    for (const dossier of passedToFakes.get(mutant) ?? [])
      append(tells, dossier, { kind: 'deaf-fake', file, line, message, remedy });
  }
  return tells;
}
