import type { Decision } from '../../model/chart.ts';
import type { Patch } from '../../model/mutant.ts';
import { aim, type Field } from '../requirements/aim.ts';
import { agreementOf, fitOf } from '../requirements/boundary.ts';
import { readLimits } from '../requirements/limits.ts';

export type Culprit = 'test' | 'code' | 'wording';

/** A verdict that holds if the red test goes green under a patch that moves one limit by one value. */
export interface Hypothesis {
  verdict: Culprit;
  quote: string;
  reason: string;
  decision: Decision;
  patch: Patch;
}

/** `testText` is the test's own title and code. */
export function hypothesesOf(rule: string, field: Field, testText: string): Hypothesis[] {
  const { limits } = readLimits(rule);
  const numbers = (testText.match(/\d[\d_]*(?:\.\d+)?/g) ?? []).map((digits) => Number(digits.replaceAll('_', '')));
  // A moved limit can also make up for a slip elsewhere in the code, so the test must itself name the value.
  const mentions = (...values: number[]) => values.some((value) => numbers.includes(Math.abs(value)));

  return aim(rule, field).limits.flatMap(({ phrase: quote, decision, agreement }, index): Hypothesis[] => {
    if (!decision?.comparison) return [];
    const { comparison, label } = decision;
    const found = (verdict: Culprit, patch: Patch, reason: string) => [{ verdict, quote, reason, decision, patch }];
    if (agreement.outcome === 'contradicted') {
      const reason = `\`${label}\` puts ${agreement.value} on the wrong side. The test passes once that is corrected.`;
      return found('code', agreement.correction, reason);
    }
    const limit = limits[index];
    if (!limit) {
      const reason = `It does not say on which side the limit itself lies, and that is all on which the test and \`${label}\` differ.`;
      return mentions(...comparison.constants) ? found('wording', comparison.shifted, reason) : [];
    }
    const fit = fitOf(limit, comparison.constants);
    if (agreement.outcome !== 'agrees' || !fit || !mentions(limit.value, limit.value * fit.factor)) return [];
    const misread = agreementOf(rule, { ...limit, inclusive: !limit.inclusive }, comparison, fit);
    const reason = `\`${label}\` agrees with it. The test passes only if ${limit.value} is put on the wrong side.`;
    return misread.outcome === 'contradicted' ? found('test', misread.correction, reason) : [];
  });
}
