import path from 'node:path';
import { ACCEPTED_FILE, type Accepted, formatAccepted } from '../checks/audit/accepted.ts';
import { isSurvivor } from '../checks/survivors/score.ts';
import { mutateAll } from '../engine/plan.ts';
import { writeAtomically } from '../host/atomic.ts';
import type { Mutant } from '../model/mutant.ts';
import { Problem } from '../model/problem.ts';
import { readAccepted } from './accepted-list.ts';
import { loadConfig } from './config/load.ts';
import type { Place } from './detect/place.ts';
import { familiesOf } from './job.ts';
import { enter } from './languages.ts';
import { mutantNamed } from './mutant-id.ts';
import { run, type RunOptions } from './run.ts';
import { chooseTargets } from './sources/targets.ts';

export interface AcceptOptions extends Omit<RunOptions, 'paths' | 'mutators' | 'breakAt' | 'shard' | 'causes'> {
  /** Accept only these mutants, without a run. Each is an id or the start of one. */
  ids?: readonly string[];
  /** Why they are accepted, for the reviewer. */
  reason?: string;
  /** Accept nothing new, and only drop what is fixed. */
  prune?: boolean;
}

export interface Acceptance {
  file: string;
  added: Accepted[];
  /** A test now catches them, or their code is gone. */
  dropped: Accepted[];
  total: number;
}

/** Writes the list of accepted survivors: all that a whole run finds, or the old ones and those named. */
export async function accept(options: AcceptOptions = {}): Promise<Acceptance> {
  const { ids = [], reason, prune } = options;
  if (prune && ids.length > 0)
    throw new Problem('usage', '--prune accepts nothing new, but ids were given.', 'Leave out one of them.');
  const place = await enter(options.cwd);
  const former = readAccepted(place.folder) ?? [];
  const { survivors, fixed } =
    ids.length > 0 ? { survivors: await named(ids, place), fixed: [] } : await found(options);
  const known = new Set(former.map(({ id }) => id));
  const fresh = prune ? [] : survivors.filter(({ id }) => !known.has(id));
  const added = fresh.map(({ id, file, symbol, description }) => ({ id, file, symbol, description, reason }));
  const gone = new Set(fixed.map(({ id }) => id));
  const entries = [...former.filter(({ id }) => !gone.has(id)), ...added];
  writeAtomically(path.join(place.folder, ACCEPTED_FILE), formatAccepted(entries));
  return { file: ACCEPTED_FILE, added, dropped: fixed, total: entries.length };
}

async function found(options: AcceptOptions): Promise<{ survivors: Mutant[]; fixed: Accepted[] }> {
  const { result, accepted, redTests, brokenFiles } = await run({ ...options, causes: false });
  if (redTests.length + brokenFiles.length > 0) {
    throw new Problem(
      'unjudged',
      'Some tests are red with no mutant on, so the list would hold what they catch.',
      'Get the tests green, then accept.',
    );
  }
  return { survivors: result.mutants.filter(isSurvivor), fixed: accepted?.fixed ?? [] };
}

async function named(ids: readonly string[], place: Place): Promise<Mutant[]> {
  const { config } = await loadConfig(place.folder);
  const scope = { paths: config.mutate ?? [], typed: false, families: familiesOf(config), onNotice() {} };
  const { mutants } = mutateAll(chooseTargets(place, scope)(new Set()), false);
  const chosen = ids.map((given) => {
    const mutant = mutantNamed(mutants, given);
    if (mutant) return mutant;
    throw new Problem(
      'usage',
      `No mutant has the id "${given}".`,
      'Take it from the brackets in a fresh run or audit.',
    );
  });
  return [...new Set(chosen)];
}
