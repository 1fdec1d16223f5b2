import type { CaseTable } from '../../model/cases.ts';
import { names, readLimits, type Limit } from '../requirements/limits.ts';
import { measureNamed } from '../requirements/quantities.ts';

/** Units of which code usually takes fractions. Counts and times go in whole steps. */
const DECIMALS: Record<string, number> = { $: 2, '%': 1, kg: 1, tonne: 1, lb: 1, oz: 1, cm: 1, m: 1, km: 1, l: 1 };

function around({ value, unit = '' }: Limit): number[] {
  const written = value.toLocaleString('en', { maximumFractionDigits: 12 }).split('.')[1]?.length ?? 0;
  const decimals = Math.max(written, DECIMALS[measureNamed(unit) ?? ''] ?? 0);
  return [-1, 0, 1].map((steps) => Number((value + steps / 10 ** decimals).toFixed(decimals)));
}

/** The rows just under, on and just over each limit of a rule, and a question for each number that it leaves open. */
export function boundariesOf(rule: string): Pick<CaseTable, 'cases' | 'questions'> {
  const { limits, unclear } = readLimits(rule);
  // The two ends of a range have one phrase.
  const cases = [...new Set(limits.map(({ phrase }) => phrase))].flatMap((phrase) => {
    const ends = limits.filter((limit) => limit.phrase === phrase);
    const openEnd = unclear.find((number) => number.phrase === phrase)?.value ?? Infinity;
    return [...new Set(ends.flatMap(around))]
      .filter((value) => value < openEnd)
      .map((value) => ({ limit: phrase, value, applies: ends.every((end) => names(end, value)) }));
  });
  const questions = unclear.map(
    ({ phrase, value }) => `Is ${value} a limit in "${phrase}", and if so, what happens at exactly ${value}?`,
  );
  return { cases, questions };
}
