import type { Panel } from '../../engine/panels.ts';
import type { Prepared } from '../../engine/preparation.ts';
import type { KnownTest } from '../../engine/suite.ts';
import { contains, type Mutant } from '../../model/mutant.ts';
import type { Decision, Landmark } from '../../model/chart.ts';
import type { Field } from './aim.ts';
import { landmarksIn, type Codebase } from './codebase.ts';

export interface Reach extends Field {
  landmarks: Landmark[];
  /** The sources in which the tests run any code. */
  files: Set<string>;
}

const isDecision = (landmark: Landmark): landmark is Decision => landmark.kind === 'decision';

/** A landmark is reached with any site inside it, or if it has none, with the smallest one around it. */
function sitesOf(landmark: Landmark, mutants: Mutant[]): number[] {
  const inside = mutants.filter((mutant) => contains(landmark, mutant));
  const chosen =
    inside.length > 0
      ? inside
      : mutants.filter((mutant) => contains(mutant, landmark) && mutant.symbol === landmark.symbol).slice(-1);
  return chosen.map((mutant) => mutant.switch!.site);
}

/** Returns a function that says what some tests reach. */
export function reachFinder({ files, mutants, suites }: Prepared, codebase: Codebase): (panel: Panel) => Reach {
  const byFile = new Map<string, Mutant[]>();
  const bySite = new Map<number, Mutant>();
  for (const mutant of mutants) {
    if (!mutant.switch) continue;
    byFile.getOrInsert(mutant.file, []).push(mutant);
    bySite.set(mutant.switch.site, mutant);
  }
  const sitesOfTest = new Map<KnownTest, number[]>();
  for (const { reach } of suites)
    for (const [site, tests] of reach) for (const test of tests) sitesOfTest.getOrInsert(test, []).push(site);
  const placed = new Map<string, { landmark: Landmark; sites: number[] }[]>();
  const placedIn = (file: string) =>
    placed.getOrInsertComputed(file, () =>
      landmarksIn(codebase, file).map((landmark) => ({ landmark, sites: sitesOf(landmark, byFile.get(file)!) })),
    );
  let all: Decision[] | undefined;

  return (panel) => {
    const own = panel.flatMap(({ tests }) => tests.flatMap((test) => sitesOfTest.get(test) ?? []));
    // Tests that run nothing themselves look at what a hook or their file worked out beforehand.
    const sites = new Set(own.length > 0 ? own : panel.flatMap(({ suite }) => [...suite.loadSites]));
    const run = [...sites].flatMap((site) => bySite.get(site) ?? []);
    const entered = new Set(run.map(({ file, symbol }) => `${file} ${symbol}`));
    const touched = new Set(run.map(({ file }) => file).sort());
    const around = [...touched].flatMap(placedIn);
    const landmarks = around
      .filter((found) => found.sites.some((site) => sites.has(site)))
      .map(({ landmark }) => landmark);
    const isNearby = (landmark: Landmark) =>
      entered.has(`${landmark.file} ${landmark.symbol}`) && !landmarks.includes(landmark);
    return {
      landmarks,
      files: touched,
      reached: landmarks.filter(isDecision),
      nearby: around
        .map(({ landmark }) => landmark)
        .filter(isDecision)
        .filter(isNearby),
      get all() {
        return (all ??= files.flatMap(({ target }) => codebase.chart(target.file)?.decisions ?? []));
      },
    };
  };
}
