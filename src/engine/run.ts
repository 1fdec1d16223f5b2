import path from 'node:path';
import type { Mutant } from '../model/mutant.ts';
import type { Judged, RunResult, Verdict } from '../model/result.ts';
import type { Job } from './job.ts';
import { Lab } from './lab.ts';
import { noticesOf } from './notices.ts';
import { fitting, Guide } from './plan.ts';
import { prepare } from './preparation.ts';
import { Recall } from './reuse.ts';
import { judgeAll } from './stages.ts';

/** Mutates a project and judges every mutant. */
export function mutationRun(job: Job): Promise<RunResult> {
  const began = performance.now();
  job.onProgress?.({ phase: 'preparing' });
  return Lab.use(job.project, job.signal, async (lab) => {
    const prepared = await prepare(lab, job);
    const { suites, files, skipped } = prepared;
    const fit = fitting(prepared.mutants, suites);
    const mutants = (await job.choose?.(fit, prepared, lab)) ?? fit;
    const guide = new Guide(suites);
    const recall = job.memory && new Recall(job.memory, lab, prepared);
    const verdicts = await judgeAll(
      mutants.filter(({ setAside, unbuildable }) => !setAside && unbuildable === undefined),
      { lab, job, prepared, guide, recall },
    );
    const reachOf = reachFinder(guide);
    return {
      sources: files.map(({ target: { file, text, language } }) => ({
        file,
        text,
        language: language.extensions[path.extname(file).slice(1).toLowerCase()] ?? 'text',
      })),
      mutants: mutants.map((mutant): Judged => ({
        ...mutant,
        ...reachOf(mutant),
        ...concluded(mutant, verdicts.get(mutant)),
      })),
      tests: suites.flatMap(({ tests }) => [...tests.values()].map(({ test }) => test)),
      brokenFiles: suites.flatMap(({ broken, unit }) =>
        broken === undefined ? [] : [{ file: lab.inProject(unit.files[0]!), message: broken }],
      ),
      skipped,
      reused: recall?.reused,
      notices: [...prepared.notices, ...noticesOf(lab, prepared), ...lab.damage()],
      milliseconds: performance.now() - began,
    };
  });
}

function concluded({ setAside, arid, unbuildable }: Mutant, verdict: Verdict | undefined): Verdict {
  if (!verdict)
    return setAside ? { status: 'Ignored', reason: setAside } : { status: 'CompileError', reason: unbuildable };
  return arid && (verdict.status === 'Survived' || verdict.status === 'NoCoverage')
    ? { status: 'Ignored', reason: arid }
    : verdict;
}

function reachFinder(guide: Guide): (mutant: Mutant) => Pick<Judged, 'reachedBy' | 'loadTime'> {
  const bySite = new Map<number, Pick<Judged, 'reachedBy' | 'loadTime'>>();
  return (mutant) => {
    const site = mutant.switch?.site ?? -1;
    return bySite.getOrInsertComputed(site, () => {
      const suites = guide.reaching(mutant);
      const reachedBy = suites.flatMap(({ reach }) => reach.get(site)!.map(({ test }) => test.id));
      return { reachedBy, loadTime: suites.some(({ loadSites }) => loadSites.has(site)) };
    });
  };
}
