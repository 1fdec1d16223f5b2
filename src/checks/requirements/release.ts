import type { Judgement, State } from './judgement.ts';

export interface Blocker {
  id: string;
  kind: Exclude<State, 'verified'> | 'undeclared-control';
  reason: string;
}

/** What stands against a release. `fresh` comes from a run just made, and `recorded` from the receipts, in one order. */
export function blockersOf(fresh: Judgement[], recorded: Judgement[]): Blocker[] {
  return fresh.flatMap(({ id, state, reason, critical, proposed }, index): Blocker[] => {
    if (state !== 'verified') return [{ id, kind: state, reason: reason! }];
    if (critical && proposed)
      return [{ id, kind: 'undeclared-control', reason: 'It is critical, and its control is only proposed.' }];
    const receipt = recorded[index]!;
    if (receipt.state === 'verified') return [];
    return [
      { id, kind: 'stale', reason: receipt.state === 'stale' ? receipt.reason! : `Its receipt says ${receipt.state}.` },
    ];
  });
}
