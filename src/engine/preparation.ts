import fs from 'node:fs';
import path from 'node:path';
import { REACH_FILE } from '../host/lane-files.ts';
import { surveyTree } from '../host/tree.ts';
import { Problem } from '../model/problem.ts';
import type { Notice } from '../model/result.ts';
import type { Session } from '../model/runner.ts';
import { survey } from './baseline.ts';
import { builds, writeSwitches } from './compilation.ts';
import type { Job, Target } from './job.ts';
import type { Lab } from './lab.ts';
import { PatchBench } from './patches.ts';
import { mutateAll, type Mutations } from './plan.ts';
import { Queue } from './queue.ts';
import { Station } from './station.ts';
import { newSuite, noteInputs, type Suite } from './suite.ts';

/** What one worker's share of the machine consists of. */
export interface Post {
  station: Station;
  bench: PatchBench;
}

export interface Prepared extends Mutations {
  sessions: Session[];
  /** Those that the baseline has run. */
  suites: Suite[];
  /** Runs the baseline on the suites that the job left out. */
  surveyRest(): Promise<Suite[]>;
  posts: Post[];
  /** Mutated files that run where no switch reaches: in the build, the configuration or the global set-up. */
  outOfReach: Set<string>;
  notices: Notice[];
}

export class NoTests extends Problem {}

export function suitesOf(lab: Lab, sessions: Session[]): Suite[] {
  const suites = sessions.flatMap(({ units }, runner) => units.map((unit) => newSuite(unit, runner)));
  for (const suite of suites) {
    const { supportFiles, configFiles = [] } = sessions[suite.runner]!;
    // Nobody sees what a build reads.
    noteInputs(suite, { inputs: lab.project.build ? 'all' : [...supportFiles, ...configFiles] });
  }
  if (suites.length > 0) return suites;
  const names = [...new Set(lab.project.runners.map(({ name }) => name))].join(' and ');
  // A runner may know why, and no report will come to say so.
  const reasons = sessions.flatMap(({ notices = [] }) => notices);
  throw new NoTests(
    'unjudged',
    [`No tests: ${names} finds no test file here.`, ...reasons.map(({ message }) => message)].join('\n'),
    reasons.findLast(({ remedy }) => remedy)?.remedy ??
      'Write a test, or run redcheck in the folder where the tests run.',
  );
}

/** At least one, so that a change which only a patch can make still gets built. */
function mayRunAny(suites: Suite[], files: string[]): Suite[] {
  const running = suites.filter(({ unit }) => files.some((file) => unit.sources?.has(file) ?? true));
  return running.length > 0 ? running : suites.slice(0, 1);
}

/**
 * Instruments a copy of the project, gives each worker its own, and runs the tests with no mutant on.
 * `narrow` may drop targets, knowing the test and set-up files that the baseline will run.
 */
export async function prepare(
  lab: Lab,
  job: Job,
  narrow?: (targets: Target[], files: string[]) => Target[],
): Promise<Prepared> {
  const { runners, build } = job.project;
  const template = await lab.builtCopy();
  const sessions = await Promise.all(runners.map((_, runner) => lab.open(runner, template, true)));
  const suites = suitesOf(lab, sessions);
  const noticesSoFar = () => sessions.flatMap((session) => session.notices ?? []);
  const testFiles = sessions.flatMap(({ units, supportFiles }) => [
    ...units.flatMap(({ files }) => files),
    ...supportFiles,
  ]);
  const targets = job
    .targets(new Set(testFiles.map((file) => lab.inProject(file))))
    .filter((target) => sessions.some((session) => builds(session, target, lab)));
  const inProject = (some: string[]) => some.map((file) => lab.inProject(file));
  const support = sessions.map(({ supportFiles, configFiles = [] }) => inProject([...supportFiles, ...configFiles]));
  const candidates = job.skipsUnrelated
    ? mayRunAny(
        suites,
        targets.map(({ file }) => lab.inCopy(file)),
      )
    : suites;
  const first = candidates.filter(({ unit, runner }) => job.surveys?.(inProject(unit.files), support[runner]!) ?? true);
  const firstFiles = new Set(first.flatMap(({ unit, runner }) => [...unit.files, ...sessions[runner]!.supportFiles]));
  const narrowed = narrow && first.length < suites.length ? narrow(targets, inProject([...firstFiles])) : targets;
  const isStrict = sessions.some(({ warningsAreErrors }) => warningsAreErrors);
  const mutations = mutateAll(narrowed, build !== undefined, isStrict);
  const { files } = mutations;
  if (files.length === 0 && !job.choose)
    return {
      ...mutations,
      sessions,
      suites: [],
      surveyRest: async () => [],
      posts: [],
      outOfReach: new Set(),
      notices: noticesSoFar(),
    };

  const switchable = await writeSwitches(
    lab,
    template,
    sessions,
    mutations,
    job.tracedTests?.() ?? [],
    new Set(first.map(({ unit }) => unit)),
  );
  if (switchable) for (const session of sessions) await session.prepare?.();
  const notices = noticesSoFar();
  if (!switchable && sessions.some(({ patchesOnly }) => !patchesOnly)) {
    notices.push({
      message: 'The build rejects instrumented code, so each mutant is built as a real patch, which is slow.',
    });
  }
  for (const suite of suites) if (!switchable || sessions[suite.runner]!.patchesOnly) suite.depth = 'none';
  lab.started();

  const fileOf = (site: number) => files.findLast(({ firstNumber }) => firstNumber <= site)!.target.file;
  const reachedEarly = fs.readFileSync(path.join(template.folder, REACH_FILE), { encoding: 'utf8', flag: 'a+' });
  const outOfReach = new Set([
    ...(reachedEarly.match(/^\d+/gm) ?? []).map(Number).map(fileOf),
    ...sessions.flatMap(({ configFiles = [] }) => configFiles.map((file) => lab.inProject(file))),
  ]);

  const tree = switchable ? surveyTree(template.root) : new Map();
  const posts = Array.from(
    { length: Math.min(job.concurrency, Math.max(mutations.mutants.length, suites.length)) },
    () => ({
      station: new Station(lab, lab.scratch.copy(tree), (runner) => sessions[runner]!),
      bench: new PatchBench(lab),
    }),
  );
  const mutated = new Set(files.map(({ target }) => target.file));
  const surveyed = async (some: Suite[]) => {
    let done = 0;
    job.onProgress?.({ phase: 'baseline', done, total: some.length });
    await Queue.share(some, posts, async (suite, post) => {
      await survey(suite, { ...post, lab, mutated });
      job.onProgress?.({ phase: 'baseline', done: ++done, total: some.length });
    });
    return some;
  };
  const surveyRest = () => surveyed(suites.filter((suite) => !first.includes(suite)));
  return { ...mutations, sessions, suites: await surveyed(first), surveyRest, posts, outOfReach, notices };
}
