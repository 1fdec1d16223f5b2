import type { Amendable, Complaint } from '../model/complaint.ts';
import type { Source } from '../model/mutant.ts';
import type { Lane, Session } from '../model/runner.ts';
import { append } from './groups.ts';
import type { Target } from './job.ts';
import type { Lab } from './lab.ts';

/** Whether the session's tests could run the file at all. A plain command could run any. */
export function builds(session: Session, { file, language }: Target, lab: Lab): boolean {
  return session.sources ? session.sources.has(lab.inCopy(file)) : session.patchesOnly === true || !language.compiled;
}

/** Builds what was written to the lane, withdrawing what the compiler rejects until it has no more to say. */
export async function compile(lab: Lab, lane: Lane, session: Session, written: (Source & Amendable)[]): Promise<void> {
  for (let isAmended = true; isAmended;) {
    lab.signal.throwIfAborted();
    const byFile = new Map<string, Complaint[]>();
    for (const complaint of (await session.compile?.()) ?? []) append(byFile, lab.inProject(complaint.file), complaint);
    isAmended = false;
    for (const { file, amend } of written) {
      const text = byFile.has(file) ? amend?.(byFile.get(file)!) : undefined;
      if (text === undefined) continue;
      lab.write(lane, file, text);
      isAmended = true;
    }
  }
}
