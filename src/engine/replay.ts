import fs from 'node:fs';
import path from 'node:path';
import type { Test, Verdict } from '../model/result.ts';
import { BASELINE, distrustFailures, learn } from './baseline.ts';
import type { ReplayJob } from './job.ts';
import { Lab } from './lab.ts';
import { type Change, hasEvidence, PatchBench, type RunPlain, Unready } from './patches.ts';
import { suitesOf } from './preparation.ts';
import { Queue } from './queue.ts';
import type { Suite } from './suite.ts';
import { passed } from './verdict.ts';

/** A further copy and runner cost about as much as this many units. */
const UNITS_PER_COPY = 8;

/** Writes one change into a copy and runs the tests against it, each unit in a new process. */
export function replay(job: ReplayJob): Promise<{ verdict: Verdict; tests: Test[] }> {
  const { project, patch, testFiles, signal } = job;
  return Lab.use(project, signal, async (lab) => {
    const copy = await lab.builtCopy();
    const sessions = await Promise.all(project.runners.map((_, runner) => lab.open(runner, copy, false)));
    const all = suitesOf(lab, sessions);
    await lab.close(sessions);
    const named = all.filter(({ unit }) => unit.files.some((file) => testFiles?.includes(lab.inProject(file))));
    const chosen = named.length > 0 ? named : all;
    for (const suite of chosen) suite.depth = 'none';
    const change = { ...patch, original: fs.readFileSync(path.join(project.folder, patch.file), 'utf8') };

    const bench = new PatchBench(lab);
    lab.started();
    // Each copy would need a build of its own.
    const most = project.build || sessions.some(({ compile }) => compile) ? 1 : (job.concurrency ?? 1);
    const copies = Math.min(most, Math.ceil(chosen.length / UNITS_PER_COPY));
    const benches = [bench, ...Array.from({ length: copies - 1 }, () => new PatchBench(lab))];
    const suites = job.isLikelySurvivor ? await notSeenToPass(benches, change, chosen) : chosen;
    if (suites.length === 0) return { verdict: { status: 'Survived' }, tests: [] };
    await bench.with(undefined, async (run) => {
      for (const suite of suites) {
        const seen = await run(suite, BASELINE);
        learn(lab, suite, seen);
        distrustFailures(suite, seen, 'failing');
      }
    });
    lab.started();
    const unnoticed: Verdict = chosen.some(hasEvidence)
      ? { status: 'Survived' }
      : { status: 'RuntimeError', reason: 'The tests fail with no mutant on.' };
    const verdict = (await bench.judge(change, suites)) ?? unnoticed;
    return { verdict, tests: suites.flatMap(({ tests }) => [...tests.values()].map(({ test }) => test)) };
  });
}

/** The suites that are left once one fails with the change written in. Only a baseline can say what that failure means. */
async function notSeenToPass(benches: PatchBench[], change: Change, suites: Suite[]): Promise<Suite[]> {
  const queue = new Queue(suites, benches.length);
  const left = new Set(suites);
  let hasFailed = false;
  async function work(run: RunPlain, share: number): Promise<void> {
    for (let suite = queue.take(share); suite && !hasFailed; suite = queue.take(share)) {
      if (passed(await run(suite, { usual: suite.usual }))) left.delete(suite);
      else hasFailed = true;
    }
  }
  await Promise.all(
    benches.map((bench, share) =>
      bench
        .with(change, (run) => work(run, share))
        .catch((error: unknown) => {
          if (!(error instanceof Unready)) throw error;
        }),
    ),
  );
  return [...left];
}
