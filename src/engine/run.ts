import path from 'node:path';
import { fewOf } from './groups.ts';
import type { Mutant } from '../model/mutant.ts';
import type { Judged, Notice, RunResult, Verdict } from '../model/result.ts';
import { findCauses, withCause } from './causes.ts';
import { builds } from './compilation.ts';
import type { Job, Target } from './job.ts';
import { Lab } from './lab.ts';
import { hasEvidence } from './patches.ts';
import { fitting, Guide } from './plan.ts';
import { prepare, type Prepared } from './preparation.ts';
import { Queue } from './queue.ts';
import { Recall } from './reuse.ts';
import type { Suite } from './suite.ts';
import { trySwitches } from './trials.ts';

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

interface Context {
  lab: Lab;
  job: Job;
  prepared: Prepared;
  guide: Guide;
  recall: Recall | undefined;
}

/** By switches first, then by real patches where only those can tell, then by the type checker. */
async function judgeAll(mutants: Mutant[], context: Context): Promise<Map<Mutant, Verdict>> {
  const { job, prepared, guide, recall } = context;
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
  await Queue.share(patched, posts, async (mutant, { bench }) => {
    const judge = () => bench.judge({ ...mutant, original: originals.get(mutant.file)! }, patchSuites(mutant));
    const verdict = await (recall?.patched(mutant, patchSuites(mutant), judge) ?? judge());
    if (verdict) verdicts.set(mutant, verdict);
    report(mutant, verdict !== undefined);
  });

  for (const [mutant, reason] of await rejectedByCompiler(undetected(), context)) {
    verdicts.set(mutant, { status: 'CompileError', reason });
  }
  const hidden = hiddenByBrokenFiles(context);
  for (const mutant of undetected()) {
    const verdict = unnoticed(mutant, running.get(mutant.file)!, guide.reaching(mutant), patchSuites(mutant));
    const reason = verdict.status === 'NoCoverage' && !mutant.arid ? hidden.get(mutant.file) : undefined;
    verdicts.set(mutant, reason ? { status: 'RuntimeError', reason } : withCause(verdict, mutant, causes));
  }
  return verdicts;
}

/** A test file that fails as a whole never shows what it would reach. Gives the reason for each source that it might. */
function hiddenByBrokenFiles({ lab, job, prepared: { suites, sessions, files } }: Context): Map<string, string> {
  const hidden = new Map<string, string>();
  for (const { unit, runner } of suites.filter(({ broken }) => broken !== undefined)) {
    const testFiles = unit.files.map((file) => lab.inProject(file));
    const mayRun = unit.sources ? (file: string) => unit.sources!.has(lab.inCopy(file)) : job.mayRun?.(testFiles);
    const reason = `No passing test runs it, but ${testFiles[0]} might, and fails with no mutant on.`;
    for (const { target } of files)
      if (builds(sessions[runner]!, target, lab) && (mayRun?.(target.file) ?? true)) hidden.set(target.file, reason);
  }
  return hidden;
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

/** With no evidence there is no survivor either. */
function unnoticed(mutant: Mutant, running: Suite[], reaching: Suite[], patched: Suite[]): Verdict {
  const site = mutant.switch?.site ?? -1;
  const isWitness = (suite: Suite) =>
    hasEvidence(suite) &&
    (suite.loadSites.has(site) || suite.reach.get(site)!.some(({ test }) => test.state === 'passing'));
  if (reaching.some(isWitness)) return { status: 'Survived' };
  if (
    patched.some(({ depth, sensitive }) => depth === 'none' || sensitive.size > 0) ||
    (!mutant.switch && patched.length > 0)
  )
    return { status: 'Survived' };
  const isReachUnseen = running.length > 0 && running.every(({ depth }) => depth === 'none');
  if (reaching.length === 0 && mutant.switch && !isReachUnseen) return { status: 'NoCoverage' };
  return { status: 'RuntimeError', reason: 'Only tests that fail or flake with no mutant on could judge it.' };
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
    if (!bySite.has(site)) {
      const suites = guide.reaching(mutant);
      const reachedBy = suites.flatMap(({ reach }) => reach.get(site)!.map(({ test }) => test.id));
      bySite.set(site, { reachedBy, loadTime: suites.some(({ loadSites }) => loadSites.has(site)) });
    }
    return bySite.get(site)!;
  };
}

function noticesOf(lab: Lab, { suites, sessions, files: mutated }: Prepared): Notice[] {
  const notices: Notice[] = [];
  const usable = suites.filter(hasEvidence);
  const name = (chosen: Suite[], what: string) => {
    const files = chosen.map(({ unit }) => lab.inProject(unit.files[0]!));
    if (files.length > 0) notices.push({ message: `${what}: ${fewOf(files)}` });
  };
  name(
    usable.filter(({ depth }) => depth === 'restart'),
    'Slower, since these tests need a new process for each mutant',
  );
  name(
    usable.filter(({ needsPatchesOf, runner }) => needsPatchesOf && !sessions[runner]!.patchesOnly),
    'Slower, since these tests look at the text of the sources and need real patches',
  );
  const loadsAny = ({ reach, needsPatchesOf, inputs }: Suite) =>
    reach.size > 0 ||
    needsPatchesOf ||
    (inputs !== 'all' && mutated.some(({ target }) => inputs.has(lab.inCopy(target.file))));
  if (usable.length > 0 && mutated.length > 0 && !usable.some(loadsAny)) {
    notices.push({
      message: 'The tests never loaded the mutated sources.',
      remedy:
        'If they import built output, give the command that builds it with --build. Otherwise name the files that they test.',
    });
  }
  return notices;
}
