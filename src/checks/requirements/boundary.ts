import type { Patch } from '../../model/mutant.ts';
import type { Comparison } from '../../model/chart.ts';
import type { Limit } from './limits.ts';
import { conversions, measureNamed } from './quantities.ts';

/** A constant of the code that stands for a number of a rule. */
export interface Fit {
  constant: number;
  /** The code's units in one of the rule's. */
  factor: number;
  /** The gap between neighbouring values, in the code's units. */
  step: number;
  /** Otherwise the constant is the number's neighbour, as in `> 9` for "at least ten". */
  exact: boolean;
}

/** Takes away the noise of binary fractions. */
const tidy = (value: number) => Number(value.toPrecision(12));
const decimalsOf = (value: number) => String(tidy(value)).split('.')[1]?.length ?? 0;

/** The best way in which one of the constants could stand for a quantity, in its unit or another. */
export function fitOf({ value, unit }: Pick<Limit, 'value' | 'unit'>, constants: number[]): Fit | undefined {
  const fits = [1, ...conversions(unit).map(({ factor }) => factor)].flatMap((factor) =>
    constants.flatMap((constant): Fit[] => {
      const scaled = tidy(value * factor);
      const finest = 10 ** -Math.max(decimalsOf(constant), decimalsOf(scaled));
      const gap = tidy(Math.abs(tidy(constant / finest) - tidy(scaled / finest)) * finest);
      if (gap === 0) return [{ constant, factor, step: finest, exact: true }];
      const isNeighbour =
        (gap === tidy(finest) && (factor >= 1 || unit === '%')) ||
        (gap === factor && Number.isInteger(value) && constant !== 0);
      return isNeighbour ? [{ constant, factor, step: gap, exact: false }] : [];
    }),
  );
  return fits.find(({ exact }) => exact) ?? fits[0];
}

export type Agreement =
  | { outcome: 'agrees' }
  | { outcome: 'not-checked'; reason: string }
  | {
      outcome: 'contradicted';
      /** A value, in the rule's units, that the two treat differently. */
      value: number;
      ruleSide: Comparison['equalGoesWith'];
      /** Makes the code agree with the rule. */
      correction: Patch;
    };

/** Compares where the rule and the code each cut the number line. Which side is accepted is left to the tests. */
export function agreementOf(
  rule: string,
  limit: Limit,
  comparison: Comparison,
  { constant, factor, step }: Fit,
): Agreement {
  const scaled = limit.value * factor;
  // A cut is the first value of the greater side.
  const ruleCut = tidy(scaled + ((limit.side === 'above') === limit.inclusive ? 0 : step));
  const asWritten = tidy(constant + (comparison.equalGoesWith === 'greater' ? 0 : step));
  const { oneShort } = comparison;
  const counts =
    oneShort !== undefined && (oneShort !== 'perhaps' || isAddedSingly(limit)) && factor === 1 && step === 1;
  const cuts = !counts
    ? [asWritten]
    : oneShort === 'before-adding' && isCapacity(rule, limit)
      ? [asWritten + 1]
      : [asWritten, asWritten + 1];
  if (cuts.every((cut) => cut === ruleCut)) return { outcome: 'agrees' };
  if (cuts.includes(ruleCut)) {
    return {
      outcome: 'not-checked',
      reason: 'The code may count before or after adding one, and the rule fits only one of the two.',
    };
  }
  const codeCut = cuts[0]!;
  const value = scaled >= ruleCut !== scaled >= codeCut ? scaled : Math.min(ruleCut, codeCut);
  const move = tidy(ruleCut - codeCut);
  const isShift = move === tidy(comparison.equalGoesWith === 'greater' ? step : -step);
  return {
    outcome: 'contradicted',
    value: tidy(value / factor),
    ruleSide: value >= ruleCut ? 'greater' : 'lesser',
    correction: isShift ? comparison.shifted : comparison.withConstant(tidy(constant + move)),
  };
}

const isAddedSingly = ({ unit = '' }: Limit) =>
  !measureNamed(unit) && !/^(?:char|letter|digit|word|°|degree)/.test(unit);

/** "A claim can have up to six photos" bounds the total. "A member with at most three loans" bounds what came before. */
function isCapacity(rule: string, { side, inclusive, phrase }: Limit): boolean {
  const lead = rule.slice(0, Math.max(0, rule.indexOf(phrase)));
  return side === 'below' && inclusive && !/\b(?:with|who|whose|that|having|if|when|while|unless)\b/i.test(lead);
}
