import type { Mutant } from '../model/mutant.ts';
import type { Job } from './job.ts';
import { standAlone } from './judge.ts';
import type { Prepared } from './preparation.ts';
import { Queue } from './queue.ts';
import { type KnownTest, positionsOf, type Suite, timeOf } from './suite.ts';
import { passed } from './verdict.ts';

/** Other tests that take less cost less than these trials, whose results are not kept from run to run. */
const WORTH_MILLISECONDS = 200;

/**
 * The mutants that some tests reach, less those that they pass with on their own. Judging would take each of the latter
 * through every other test too.
 */
export async function mayBeCaughtBy(
  wanted: Map<Suite, KnownTest[]>,
  mutants: Mutant[],
  { posts }: Prepared,
  onProgress: Job['onProgress'],
): Promise<Mutant[]> {
  const screens = new Set<Suite>();
  await Queue.share([...wanted], posts, async ([suite, tests], { station }) => {
    if (isWorthScreening(suite, tests) && (await standAlone(station, suite, tests))) screens.add(suite);
  });
  const sites = new Map([...wanted].map(([suite, tests]) => [suite, sitesOf(suite, new Set(tests))]));
  const suitesOf = ({ switch: on }: Mutant) =>
    [...wanted.keys()].filter((suite) => on && sites.get(suite)!.has(on.site));
  const reached = mutants.filter((mutant) => suitesOf(mutant).length > 0);
  const screened = reached.filter(
    (mutant) => !mutant.orderSensitive && suitesOf(mutant).every((suite) => screens.has(suite)),
  );

  const missed = new Set<Mutant>();
  let done = 0;
  await Queue.share(screened, posts, async (mutant, { station }) => {
    onProgress?.({ phase: 'mutants', done: done++, total: screened.length, survived: missed.size });
    for (const suite of suitesOf(mutant)) {
      const only = positionsOf(wanted.get(suite)!);
      const result = await station.run(suite, { switch: mutant.switch, only, usual: suite.usual });
      if (!passed(result) || !result.hit) return;
    }
    missed.add(mutant);
  });
  return reached.filter((mutant) => !missed.has(mutant));
}

function sitesOf({ reach, loadSites }: Suite, tests: Set<KnownTest>): Set<number> {
  return new Set(
    reach.keys().filter((site) => loadSites.has(site) || reach.get(site)!.some((test) => tests.has(test))),
  );
}

function isWorthScreening({ depth, needsPatchesOf, tests: all }: Suite, tests: KnownTest[]): boolean {
  const saved = timeOf([...all.values()]) - timeOf(tests);
  const isSmallPart = 2 * tests.length <= all.size || timeOf(tests) <= saved;
  return depth === 'reload' && !needsPatchesOf && saved >= WORTH_MILLISECONDS && isSmallPart;
}
