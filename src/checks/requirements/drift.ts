import type { Landmark } from '../../model/chart.ts';
import { landmarksIn, type Codebase } from './codebase.ts';
import { markOf, type Receipt } from './receipt.ts';

export interface Drift extends Pick<Landmark, 'kind' | 'file' | 'symbol' | 'label'> {
  line: number;
  /** Its name in receipts. */
  mark: string;
}

/** All that could be drift in one source. */
export function placesIn(file: string, codebase: Codebase): Drift[] {
  return landmarksIn(codebase, file).map((landmark) => {
    const { kind, symbol, label, start } = landmark;
    return { kind, file, line: codebase.lineAt(file, start), symbol, label, mark: markOf(landmark) };
  });
}

/** The places that no receipt's tests reached. Code that is new since then is therefore among them. */
export function driftOf(places: Drift[], receipts: Pick<Receipt, 'reached'>[]): Drift[] {
  const reached = new Set(
    receipts.flatMap((receipt) =>
      Object.entries(receipt.reached).flatMap(([file, marks]) => marks.split(' ').map((mark) => `${file} ${mark}`)),
    ),
  );
  return places.filter(({ file, mark }) => !reached.has(`${file} ${mark}`));
}
