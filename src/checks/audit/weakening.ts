import type { Job } from '../../engine/job.ts';
import { mutationRun } from '../../engine/run.ts';
import { mayBeCaughtBy } from '../../engine/screening.ts';
import type { KnownTest, Suite } from '../../engine/suite.ts';
import type { Judged, Test } from '../../model/result.ts';
import { isDetected } from '../survivors/score.ts';

/** Tests at the base that a change may have weakened. Files are relative to the project. */
export interface Suspicion {
  concerns(testFile: string): boolean;
  includes(test: Test): boolean;
}

/** A mutant at the base, and the suspected test that caught it there. */
export interface Catch {
  mutant: Judged;
  test: Test;
}

/** Judges, at the base, only what the suspected tests reach, and only by the files that hold them. */
export async function caughtBy(suspicion: Suspicion, base: Job): Promise<Catch[]> {
  const suspects = new Map<string, Test>();
  const { mutants } = await mutationRun({
    ...base,
    surveys: (files) => files.some(suspicion.concerns),
    async choose(all, prepared) {
      const wanted = new Map<Suite, KnownTest[]>();
      for (const suite of prepared.suites) {
        const own = [...suite.tests.values()].filter(
          ({ test }) => test.state === 'passing' && suspicion.includes(test),
        );
        for (const { test } of own) suspects.set(test.id, test);
        if (own.length > 0) wanted.set(suite, own);
      }
      if (suspects.size > 0 && prepared.suites.some(({ depth }) => depth === 'none')) return all;
      return mayBeCaughtBy(wanted, all, prepared, base.onProgress);
    },
  });
  return mutants.filter(isDetected).flatMap((mutant) => {
    // A failure on import, or an endless loop, is no one test's catch.
    const candidates = mutant.killedBy ? [mutant.killedBy] : [...mutant.reachedBy, ...suspects.keys()];
    const test = suspects.get(candidates.find((id) => suspects.has(id)) ?? '');
    return test ? [{ mutant, test }] : [];
  });
}
