import path from 'node:path';
import type { Mutant } from '../model/mutant.ts';
import type { Verdict } from '../model/result.ts';
import { rejectedByAnalysis } from './analysis.ts';
import { findCauses, withCause } from './causes.ts';
import { builds } from './compilation.ts';
import type { Job, Target } from './job.ts';
import { Lab } from './lab.ts';
import { hasEvidence } from './patches.ts';
import { Guide } from './plan.ts';
import type { Prepared } from './preparation.ts';
import { Queue } from './queue.ts';
import { Recall } from './reuse.ts';
import type { Suite } from './suite.ts';
import { trySwitches } from './trials.ts';
import { hiddenByBrokenFiles, unnoticed } from './unnoticed.ts';

interface Context {
  lab: Lab;
  job: Job;
  prepared: Prepared;
  guide: Guide;
  recall: Recall | undefined;
}

/** By the build's analysers first, then by switches, by real patches where only those can tell, and by the type checker. */
export async function judgeAll(all: Mutant[], context: Context): Promise<Map<Mutant, Verdict>> {
  const { lab, job, prepared, guide, recall } = context;
  const rejected = await rejectedByAnalysis(all, lab, job, prepared, recall);
  const mutants = all.filter((mutant) => !rejected.has(mutant));
  const { posts, files } = prepared;
  const running = new Map(files.map(({ target }) => [target.file, suitesRunning(target, context)]));
  const patchSuites = (mutant: Mutant) => suitesNeedingPatch(mutant, running.get(mutant.file)!, prepared);
  const switched = mutants.filter((mutant) => guide.reaching(mutant).length > 0);
  const total = mutants.filter((mutant) => guide.reaching(mutant).length > 0 || patchSuites(mutant).length > 0).length;
  const [done, survived] = [new Set<Mutant>(), new Set<Mutant>()];
  const report = (mutant: Mutant, detected: boolean) => {
    done.add(mutant);
    survived[detected ? 'delete' : 'add'](mutant);
    job.onProgress?.({ phase: 'mutants', done: done.size, total, survived: survived.size });
  };

  const stations = posts.map(({ station }) => station);
  const onJudged = (mutant: Mutant, detected: boolean) => {
    if (detected || patchSuites(mutant).length === 0) report(mutant, detected);
  };
  const detections = await trySwitches(switched, stations, guide, onJudged, recall);
  const verdicts = new Map([...detections].map(([mutant, { verdict }]) => [mutant, verdict]));
  const undetected = () => mutants.filter((mutant) => !verdicts.has(mutant));
  const causes = job.causes ? await findCauses(undetected(), prepared, stations, guide, job.onProgress) : undefined;
  await Promise.all(stations.map((station) => station.retire()));

  const originals = new Map(files.map(({ target }) => [target.file, target.text]));
  const patched = undetected().filter((mutant) => patchSuites(mutant).length > 0);
  // The first patch may take a minute, during which the baseline would seem to hang.
  if (done.size === 0 && patched.length > 0) job.onProgress?.({ phase: 'mutants', done: 0, total, survived: 0 });
  await Queue.share(patched, posts, async (mutant, { bench }) => {
    const judge = () => bench.judge({ ...mutant, original: originals.get(mutant.file)! }, patchSuites(mutant));
    const verdict = await (recall?.patched(mutant, patchSuites(mutant), judge) ?? judge());
    if (verdict) verdicts.set(mutant, verdict);
    report(mutant, verdict !== undefined);
  });

  for (const [mutant, reason] of [...rejected, ...(await rejectedByCompiler(undetected(), context))]) {
    verdicts.set(mutant, { status: 'CompileError', reason });
  }
  const hidden = hiddenByBrokenFiles(lab, job, prepared);
  for (const mutant of undetected()) {
    const verdict = unnoticed(mutant, running.get(mutant.file)!, guide.reaching(mutant), patchSuites(mutant));
    const reason = verdict.status === 'NoCoverage' && !mutant.arid ? hidden.get(mutant.file) : undefined;
    verdicts.set(mutant, reason ? { status: 'RuntimeError', reason } : withCause(verdict, mutant, causes));
  }
  return verdicts;
}

/** The suites that could run a file. If none could, one still has to build a change to it. */
function suitesRunning(target: Target, { lab, prepared: { suites, sessions } }: Context): Suite[] {
  const building = suites.filter(({ runner }) => builds(sessions[runner]!, target, lab));
  const running = building.filter(({ unit }) => unit.sources?.has(lab.inCopy(target.file)) ?? true);
  const folder = path.posix.dirname(lab.inCopy(target.file));
  const isBeside = ({ unit }: Suite) => Number(unit.files.some((file) => path.posix.dirname(file) === folder));
  return running.length > 0 ? running.sort((a, b) => isBeside(b) - isBeside(a)) : building.slice(0, 1);
}

function suitesNeedingPatch(mutant: Mutant, suites: Suite[], { outOfReach }: Prepared): Suite[] {
  if (!mutant.switch || outOfReach.has(mutant.file)) return suites.filter(hasEvidence);
  return suites.filter(
    (suite) =>
      (suite.needsPatchesOf === 'all' || suite.needsPatchesOf?.has(mutant.file) || suite.slowUnder.has(mutant.id)) &&
      hasEvidence(suite),
  );
}

async function rejectedByCompiler(mutants: Mutant[], { lab, job, prepared }: Context): Promise<[Mutant, string][]> {
  const wanted = job.checkTypes || prepared.sessions.some(({ checksTypes }) => checksTypes);
  if (!wanted || !job.typeCheck || mutants.length === 0) return [];
  const patches = mutants.map(({ file, start, end, replacement }) => ({
    file: lab.inCopy(file),
    start,
    end,
    replacement,
  }));
  const lane = await lab.builtCopy();
  const rules = await Promise.all(prepared.sessions.map((session) => session.typeRules?.(lane) ?? []));
  const complaints = await job.typeCheck(lane, patches, rules.flat());
  return mutants.flatMap((mutant, index) => (complaints[index] === undefined ? [] : [[mutant, complaints[index]]]));
}
