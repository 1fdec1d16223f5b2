import type { Mutant, Patch } from '../model/mutant.ts';
import type { Job } from './job.ts';
import type { Lab } from './lab.ts';
import type { Prepared } from './preparation.ts';
import type { Recall } from './reuse.ts';

/** The switched mutants whose patches the build's analysers would reject. Any other meets them when it is built. */
export async function rejectedByAnalysis(
  mutants: Mutant[],
  lab: Lab,
  job: Job,
  { sessions, notices }: Prepared,
  recall: Recall | undefined,
): Promise<Map<Mutant, string>> {
  const rejected = new Map<Mutant, string>();
  const settle = (mutant: Mutant, complaint: string | undefined) => complaint && rejected.set(mutant, complaint);
  for (const analysis of sessions.flatMap((session) => session.analysis ?? [])) {
    const asked = new Map<Patch, Mutant>();
    for (const mutant of mutants) {
      const { id, start, end, replacement } = mutant;
      const file = lab.inCopy(mutant.file);
      if (!mutant.switch || !analysis.files.has(file)) continue;
      if (recall?.complaints.has(id)) settle(mutant, recall.complaints.get(id));
      else asked.set({ file, start, end, replacement }, mutant);
    }
    if (asked.size === 0) continue;

    let done = 0;
    job.onProgress?.({ phase: 'analysis', done, total: asked.size });
    const tell = (patch: Patch, complaint: string | undefined) => {
      settle(asked.get(patch)!, complaint);
      recall?.noteComplaint(asked.get(patch)!, complaint);
      job.onProgress?.({ phase: 'analysis', done: ++done, total: asked.size });
    };
    await analysis.run(await lab.builtCopy(), [...asked.keys()], job.concurrency, tell).catch((error: Error) => {
      lab.signal.throwIfAborted();
      notices.push({
        message: `The build's analysers could not be run on every mutant, so only the tests judged some: ${error.message}`,
        remedy: '`redcheck explain` builds any one mutant as the project would.',
      });
    });
  }
  return rejected;
}
