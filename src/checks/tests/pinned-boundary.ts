import type { Mutant } from '../../model/mutant.ts';
import type { Test } from '../../model/result.ts';
import type { Catalogue } from './catalogue.ts';
import type { Dossier } from './dossier.ts';
import { failureOf, type Examination } from './examination.ts';
import type { Tell } from './findings.ts';

/** Among the mutants that a test reaches, those that shift a boundary on which its rule is silent. */
export type SilentBoundaries = (test: Test, mutants: Mutant[]) => { mutant: Mutant; id: string; code: string }[];

/** A test that goes red when such a boundary shifts took its expected value from the code. */
export async function pinnedBoundaries(
  dossiers: Dossier[],
  examination: Examination,
  catalogue: Catalogue,
  silent: SilentBoundaries,
): Promise<[Dossier, Tell][]> {
  const tells: [Dossier, Tell][] = [];
  for (const dossier of dossiers.filter(({ known }) => known.test.state === 'passing')) {
    const only = dossier.strikes > 0 ? undefined : [dossier.known.record.position];
    for (const { mutant, id, code } of silent(dossier.known.test, catalogue.at(dossier.sites))) {
      if (!failureOf(await examination.run({ switch: mutant.switch, only }), dossier)) continue;
      if (failureOf(await examination.run({ only }), dossier)) continue;
      const { file, line } = catalogue.describe(mutant);
      const message = `It pins what happens exactly on the boundary of \`${code}\`, on which ${id} is silent.`;
      const remedy = 'Have the rule say on which side the limit lies, and take the expected value from there.';
      tells.push([dossier, { kind: 'pinned-boundary', file, line, message, remedy }]);
    }
  }
  return tells;
}
