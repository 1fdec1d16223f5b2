// The report's page bundles this file, so it imports nothing of Node's.

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}

/** Rounded down, so that a score never seems to meet a threshold that it misses. */
export function percent(score: number | null): string {
  return score === null ? '-' : `${(Math.floor(score * 10 + 1e-9) / 10).toFixed(1)}%`;
}
