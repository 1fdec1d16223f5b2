import type { Landmark } from '../../model/chart.ts';
import { landmarksIn, type Codebase } from './codebase.ts';
import { markOf, type Receipt } from './receipt.ts';

export interface Drift extends Pick<Landmark, 'kind' | 'file' | 'symbol' | 'label'> {
  line: number;
}

/** What the sources hold now that no receipt's tests reached. Code that is new since then is therefore listed. */
export function driftOf(sources: string[], receipts: Receipt[], codebase: Codebase): Drift[] {
  const reached = new Set(
    receipts.flatMap((receipt) =>
      Object.entries(receipt.reached).flatMap(([file, marks]) => marks.split(' ').map((mark) => `${file} ${mark}`)),
    ),
  );
  return sources.flatMap((file) =>
    landmarksIn(codebase, file)
      .filter((landmark) => !reached.has(`${file} ${markOf(landmark)}`))
      .map(({ kind, symbol, label, start }) => ({ kind, file, line: codebase.lineAt(file, start), symbol, label })),
  );
}
