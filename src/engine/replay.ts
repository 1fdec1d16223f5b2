import fs from 'node:fs';
import path from 'node:path';
import type { Test, Verdict } from '../model/result.ts';
import { BASELINE, distrustFailures, learn } from './baseline.ts';
import type { ReplayJob } from './job.ts';
import { Lab } from './lab.ts';
import { hasEvidence, PatchBench } from './patches.ts';
import { suitesOf } from './preparation.ts';

/** Writes one change into a copy and runs the tests against it, each unit in a new process. */
export function replay({ project, patch, testFiles, signal }: ReplayJob): Promise<{ verdict: Verdict; tests: Test[] }> {
  return Lab.use(project, signal, async (lab) => {
    const copy = await lab.builtCopy();
    const sessions = await Promise.all(project.runners.map((_, runner) => lab.open(runner, copy, false)));
    const all = suitesOf(lab, sessions);
    await lab.close(sessions);
    const named = all.filter(({ unit }) => unit.files.some((file) => testFiles?.includes(lab.inProject(file))));
    const suites = named.length > 0 ? named : all;

    const bench = new PatchBench(lab);
    await bench.with(undefined, async (run) => {
      for (const suite of suites) {
        suite.depth = 'none';
        const seen = await run(suite, BASELINE);
        learn(lab, suite, seen);
        distrustFailures(suite, seen, 'failing');
      }
    });
    lab.started();
    const original = fs.readFileSync(path.join(project.folder, patch.file), 'utf8');
    const unnoticed: Verdict = suites.some(hasEvidence)
      ? { status: 'Survived' }
      : { status: 'RuntimeError', reason: 'The tests fail with no mutant on.' };
    const verdict = (await bench.judge({ ...patch, original }, suites)) ?? unnoticed;
    return { verdict, tests: suites.flatMap(({ tests }) => [...tests.values()].map(({ test }) => test)) };
  });
}
