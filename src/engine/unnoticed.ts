import type { Mutant } from '../model/mutant.ts';
import type { Verdict } from '../model/result.ts';
import { builds } from './compilation.ts';
import type { Job } from './job.ts';
import { Lab } from './lab.ts';
import { hasEvidence } from './patches.ts';
import type { Prepared } from './preparation.ts';
import type { Suite } from './suite.ts';

/** With no evidence there is no survivor either. */
export function unnoticed(mutant: Mutant, running: Suite[], reaching: Suite[], patched: Suite[]): Verdict {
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

/** A test file that fails as a whole never shows what it would reach. Gives the reason for each source that it might. */
export function hiddenByBrokenFiles(lab: Lab, job: Job, { suites, sessions, files }: Prepared): Map<string, string> {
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
