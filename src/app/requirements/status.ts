import { driftOf, type Drift } from '../../checks/requirements/drift.ts';
import { independenceOf, type Independence } from '../cases/independence.ts';
import { loadConfig } from '../config/load.ts';
import { enter } from '../languages.ts';
import type { ProjectOptions } from '../open.ts';
import { openBooks, type Books } from './books.ts';
import { placesOf } from './places.ts';
import { readReceipts, type Recorded } from './receipts.ts';

export interface LedgerStatus {
  requirements: (Recorded['judgement'] & { independentCases: Independence })[];
  /** Decisions, exported functions and effects that no requirement's tests reached. Absent before the first receipt. */
  drift?: Drift[];
}

/** Reads the ledger and its receipts, and runs nothing. Rejects with a `Problem` on bad input. */
export async function status({ cwd }: Pick<ProjectOptions, 'cwd'> = {}): Promise<LedgerStatus> {
  const place = await enter(cwd);
  const { config } = await loadConfig(place.folder);
  const books = await openBooks({ place, config });
  const recorded = readReceipts(books);
  const requirements = recorded.map(({ judgement }) => ({
    ...judgement,
    independentCases: independenceOf(place.folder, judgement),
  }));
  return { requirements, drift: driftIn(books, recorded) };
}

export function driftIn(books: Books, recorded: Recorded[]): Drift[] | undefined {
  const receipts = recorded.flatMap(({ receipt }) => receipt ?? []);
  return receipts.length === 0 ? undefined : driftOf(placesOf(books), receipts);
}
