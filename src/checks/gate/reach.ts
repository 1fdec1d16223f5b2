import type { Job } from '../../engine/job.ts';
import { Lab } from '../../engine/lab.ts';
import { prepare } from '../../engine/preparation.ts';
import type { Suite } from '../../engine/suite.ts';
import type { Mutant } from '../../model/mutant.ts';
import { Problem } from '../../model/problem.ts';
import type { RunResult } from '../../model/result.ts';

/** Of the statements and conditions in a file that hold something to mutate, how many the tests run. */
export interface FileReach {
  file: string;
  reached: number;
  total: number;
}

export interface Baseline extends Pick<RunResult, 'tests' | 'brokenFiles'> {
  /** Absent where some tests run as a plain command, which leaves no record of reach. */
  reach?: FileReach[];
}

/** Runs every test once with no mutant on. */
export function runBaseline(job: Job): Promise<Baseline> {
  return Lab.use(job.project, job.signal, async (lab) => {
    const { suites, mutants } = await prepare(lab, job);
    if (suites.length === 0) {
      throw new Problem('unjudged', 'The sources hold no operation to change.', 'Name others under "mutate".');
    }
    return {
      tests: suites.flatMap(({ tests }) => [...tests.values()].map(({ test }) => test)),
      brokenFiles: suites.flatMap(({ broken, unit }) =>
        broken === undefined ? [] : [{ file: lab.inProject(unit.files[0]!), message: broken }],
      ),
      reach: suites.some(({ depth }) => depth === 'none') ? undefined : reachOf(mutants, suites),
    };
  });
}

function reachOf(mutants: Mutant[], suites: Suite[]): FileReach[] {
  const sites = new Set(suites.flatMap(({ reach }) => [...reach.keys()]));
  const statementsOf = (some: Mutant[]) => new Set(some.map(({ statement }) => `${statement.start}-${statement.end}`));
  const recorded = mutants.filter((mutant) => mutant.switch && !mutant.setAside && !mutant.arid);
  return [...Map.groupBy(recorded, ({ file }) => file)].map(([file, ofFile]) => ({
    file,
    reached: statementsOf(ofFile.filter((mutant) => sites.has(mutant.switch!.site))).size,
    total: statementsOf(ofFile).size,
  }));
}

/** A percentage. Nothing to reach is all reached. */
export function coverageOf(files: FileReach[]): number {
  const sum = (key: 'reached' | 'total') => files.reduce((amount, file) => amount + file[key], 0);
  return sum('total') === 0 ? 100 : (100 * sum('reached')) / sum('total');
}
