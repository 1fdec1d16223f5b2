import type { Amendable, Complaint } from '../model/complaint.ts';
import type { Source } from '../model/mutant.ts';
import type { Lane, Session } from '../model/runner.ts';
import type { Unit } from '../model/trial.ts';
import type { Target } from './job.ts';
import type { Lab } from './lab.ts';
import type { Mutations } from './plan.ts';

/** Whether the session's tests could run the file at all. A plain command needs a build to run a compiled one. */
export function builds({ sources, patchesOnly }: Session, { file, language }: Target, lab: Lab): boolean {
  if (sources) return sources.has(lab.inCopy(file));
  const { build, runners } = lab.project;
  return !language.compiled || (patchesOnly === true && build !== undefined && runners.length === 1);
}

/** Builds what was written to the lane, withdrawing what the compiler rejects until it has no more to say. */
async function compile(
  lab: Lab,
  lane: Lane,
  session: Session,
  written: (Source & Amendable)[],
  units: ReadonlySet<Unit>,
): Promise<void> {
  for (let isAmended = true; isAmended;) {
    lab.signal.throwIfAborted();
    const byFile = new Map<string, Complaint[]>();
    for (const complaint of (await session.compile?.(units)) ?? [])
      byFile.getOrInsert(lab.inProject(complaint.file), []).push(complaint);
    isAmended = false;
    for (const { file, amend } of written) {
      const text = byFile.has(file) ? amend?.(byFile.get(file)!) : undefined;
      if (text === undefined) continue;
      lab.write(lane, file, text);
      isAmended = true;
    }
  }
}

/** Writes the instrumented sources and the traced tests into the lane, and builds them. False if no switch will work. */
export async function writeSwitches(
  lab: Lab,
  lane: Lane,
  sessions: Session[],
  { files }: Mutations,
  traced: (Source & Amendable)[],
  units: ReadonlySet<Unit>,
): Promise<boolean> {
  if (sessions.every(({ patchesOnly }) => patchesOnly)) return false;
  const compiling = sessions.filter((session) => session.compile);
  const theirTests = new Set(
    compiling.flatMap(({ units, supportFiles }) => [...supportFiles, ...units.flatMap((unit) => unit.files)]),
  );
  const isCompiled = ({ file }: Source) => theirTests.has(lab.inCopy(file));
  const switched = files.map(({ target: { file }, instrumented, amend }) => ({ file, text: instrumented, amend }));
  const written = [...switched, ...traced.filter(isCompiled)];
  for (const { file, text } of written) lab.write(lane, file, text);
  for (const session of compiling) await compile(lab, lane, session, written, units);
  // The project's own build gets sources that the compiler has accepted, and no traced test that it might type-check.
  const isBuilt = (await lab.build(lane)) === undefined;
  for (const { file, text } of traced.filter((test) => !isCompiled(test))) lab.write(lane, file, text);
  return isBuilt;
}
