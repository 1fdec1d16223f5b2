import { driftOf, type Drift } from '../../checks/requirements/drift.ts';
import { loadConfig } from '../config/load.ts';
import { locate } from '../detect/workspace.ts';
import type { ProjectOptions } from '../open.ts';
import { isTestFile } from '../sources/conventions.ts';
import { chooseTargets } from '../sources/targets.ts';
import { openBooks } from './books.ts';
import { readReceipts, type Recorded } from './receipts.ts';

export interface LedgerStatus {
  requirements: Recorded['judgement'][];
  /** Decisions, exported functions and effects that no requirement's tests reached. Absent before the first receipt. */
  drift?: Drift[];
}

/** Reads the ledger and its receipts, and runs nothing. Rejects with a `Problem` on bad input. */
export async function status({ cwd = process.cwd() }: Pick<ProjectOptions, 'cwd'> = {}): Promise<LedgerStatus> {
  const place = locate(cwd);
  const { config } = await loadConfig(place.folder);
  const books = await openBooks({ place, config });
  const recorded = readReceipts(books);
  const requirements = recorded.map(({ judgement }) => judgement);
  const receipts = recorded.flatMap(({ receipt }) => receipt ?? []);
  if (receipts.length === 0) return { requirements };
  const targets = chooseTargets(place, {
    paths: config.mutate ?? [],
    typed: false,
    families: new Set(),
    onNotice: () => {},
  });
  const sources = targets(new Set())
    .map(({ file }) => file)
    .filter((file) => !isTestFile(file));
  return { requirements, drift: driftOf(sources, receipts, books.codebase) };
}
