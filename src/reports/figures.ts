// The report's page bundles this file, so it imports nothing of Node's.

export const number = (amount: number) => amount.toLocaleString('en');

export function count(amount: number, noun: string): string {
  return `${number(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

/** Rounded down, so that a score never seems to meet a threshold that it misses. */
export function percent(score: number | null): string {
  return score === null ? '-' : `${(Math.floor(score * 10 + 1e-9) / 10).toFixed(1)}%`;
}

/** Such as `2 weak, 9 proven`, without the kinds that do not occur. */
export function breakdown<Kind extends string>(order: readonly Kind[], kinds: Kind[]): string {
  const groups = Map.groupBy(kinds, (kind) => kind);
  return order.flatMap((kind) => (groups.has(kind) ? `${number(groups.get(kind)!.length)} ${kind}` : [])).join(', ');
}

export const listed = (items: readonly string[]) => new Intl.ListFormat('en-GB').format(items);
