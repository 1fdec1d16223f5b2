import type { Job } from './job.ts';
import type { Lab } from './lab.ts';
import { prepare, type Prepared } from './preparation.ts';

/** Instrumenting fewer files than this costs less than a wrong guess would. */
const WORTH_LEAVING_OUT = 50;

/**
 * Prepares for a job that is only about what its surveyed units run, and leaves out the sources that they do not seem
 * to import. The baseline then shows what they really load. If the guess was wrong, all is prepared again with every source.
 */
export async function prepareNarrowly(lab: Lab, job: Job): Promise<Prepared> {
  let leftOut: string[] = [];
  const prepared = await prepare(lab, job, (targets, surveyedFiles) => {
    // Nobody sees what a build or a compiler reads.
    const candidates = lab.project.build ? [] : targets.filter(({ language }) => !language.compiled);
    const mayRun = candidates.length >= WORTH_LEAVING_OUT ? job.mayRun?.(surveyedFiles) : undefined;
    const far = new Set(mayRun && candidates.filter(({ file }) => !mayRun(file)));
    if (far.size < WORTH_LEAVING_OUT) return targets;
    leftOut = Array.from(far, ({ file }) => lab.inCopy(file));
    return targets.filter((target) => !far.has(target));
  });
  const { files, suites, posts, sessions } = prepared;
  const isMissed = (file: string) => suites.some(({ inputs }) => inputs === 'all' || inputs.has(file));
  // A unit that fails as a whole never shows what it would load.
  const hasShownAll = files.length > 0 && suites.every(({ depth }) => depth !== 'none');
  if (leftOut.length === 0 || (hasShownAll && !leftOut.some(isMissed))) return prepared;
  await Promise.all(posts.map(({ station }) => station.retire()));
  await lab.close(sessions);
  return prepare(lab, job);
}
