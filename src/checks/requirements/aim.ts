import type { Decision } from '../../model/chart.ts';
import { agreementOf, fitOf, type Agreement, type Fit } from './boundary.ts';
import { readLimits, type Limit } from './limits.ts';
import { kinship, stemsOf } from './words.ts';

/** The decisions of the project, as one requirement's tests meet them. No result of any test is in here. */
export interface Field {
  reached: Decision[];
  /** Not reached, but in a function that the tests enter. */
  nearby: Decision[];
  all: Decision[];
}

export interface Aim {
  /** The decisions that the rule speaks of, each with the values to force it to. */
  targets: { decision: Decision; values: boolean[] }[];
  limits: { phrase: string; decision?: Decision | undefined; agreement: Agreement }[];
}

type Amount = Pick<Limit, 'value' | 'unit'>;

/** More equally likely decisions than this are no match at all. */
const MOST_TIED = 3;
/** Numbers as small as this turn up in any code, so a match needs the rule's words as well. */
const COMMON = { exact: 2, neighbour: 9 };

function best<Item extends { score: number }>(items: Item[]): Item[] {
  const top = items.reduce((most, { score }) => Math.max(most, score), 0);
  const tied = items.filter(({ score }) => score === top);
  return tied.length > MOST_TIED ? [] : tied;
}

/** Finds the decisions that a rule speaks of, by its numbers first and then by its words. */
export function aim(rule: string, field: Field): Aim {
  const { limits, unclear } = readLimits(rule);
  const stems = stemsOf(rule);
  const amounts: Amount[] = [...limits, ...unclear];
  const constantsOf = ({ comparison, numbers }: Decision) => comparison?.constants ?? numbers;

  function matches(
    amount: Amount,
    decisions: Decision[],
    leastWords = 0,
  ): { decision: Decision; fit: Fit; score: number }[] {
    const numeric = decisions.filter((decision) => constantsOf(decision).length > 0);
    return best(
      numeric.flatMap((decision) => {
        const fit = fitOf(amount, constantsOf(decision));
        if (!fit) return [];
        const words = kinship(stems, decision).total;
        const isCommon =
          Math.abs(fit.factor < 1 && Number.isInteger(fit.constant) ? fit.constant : amount.value) <=
            COMMON[fit.exact ? 'exact' : 'neighbour'] && numeric.length > amounts.length;
        const isTaken = !fit.exact && amounts.some((other) => fitOf(other, [fit.constant])?.exact);
        if (isTaken || words < Math.max(leastWords, isCommon ? 1 : 0)) return [];
        return [{ decision, fit, score: 1 + words + (fit.exact ? 1.5 : 0) + (decision.orders ? 0.25 : 0) }];
      }),
    );
  }

  const aimed = new Set<Decision>();
  const checked = limits.map((limit) => {
    const reached = matches(limit, field.reached);
    const found =
      [reached, matches(limit, field.nearby, 1)].find(({ length }) => length > 0) ??
      matches(limit, field.all, 3).filter(({ fit }) => fit.exact);
    for (const { decision } of found) aimed.add(decision);
    return { phrase: limit.phrase, decision: reached[0]?.decision, agreement: jointAgreement(rule, limit, reached) };
  });
  const skipped = unclear.flatMap((amount) => {
    const found =
      limits.length > 0 && aimed.size > 0 && !isBound(amount.phrase)
        ? []
        : matches(amount, field.reached).filter(({ decision, fit }) => decision.orders || fit.exact);
    for (const { decision } of found) aimed.add(decision);
    const reason = 'The wording does not say on which side the number itself lies.';
    return found.length > 0 || isBound(amount.phrase)
      ? [{ phrase: amount.phrase, decision: found[0]?.decision, agreement: notChecked(reason) }]
      : [];
  });

  const byNumber = aimed.size > 0;
  const decisions = byNumber ? [...aimed] : byWords(stems, field, limits.length > 0);
  return {
    targets: decisions.map((decision) => ({ decision, values: valuesFor(decision, byNumber || limits.length > 0) })),
    limits: [...checked, ...skipped],
  };
}

/** An unclear phrase that is more than a bare number, such as "between 8 and 18", still bounds something. */
const isBound = (phrase: string) => phrase.split(' ').length > 2;

const notChecked = (reason: string): Agreement => ({ outcome: 'not-checked', reason });

function jointAgreement(rule: string, limit: Limit, found: { decision: Decision; fit: Fit }[]): Agreement {
  const agreements = found.map(({ decision: { comparison }, fit }) => {
    if (!comparison) return notChecked('The code tests for equality, which has no sides.');
    const agreement = agreementOf(rule, limit, comparison, fit);
    // `> 0` beside "at most one" asks whether there is one already.
    const isEmptiness = !fit.exact && fit.constant === 0 && agreement.outcome === 'contradicted';
    return isEmptiness ? notChecked('The code compares with 0, which may be about something else.') : agreement;
  });
  const [first] = agreements;
  if (!first) return notChecked('Its tests reach no comparison with this number.');
  return agreements.every(({ outcome }) => outcome === first.outcome)
    ? first
    : notChecked('Several comparisons fit the rule equally well, and they differ.');
}

/** One condition must stand out. The name of the function alone will do only if it holds no other. */
function byWords(stems: string[], { reached, nearby }: Field, mustOrder: boolean): Decision[] {
  const candidates = [...reached, ...nearby].filter(({ orders, loops }) => !loops && (orders || !mustOrder));
  const conditions = (decisions: Decision[]) =>
    new Set(decisions.map(({ file, condition }) => `${file}:${condition}`)).size;
  const isAlone = conditions(candidates) === 1;
  const found = best(
    candidates.flatMap((decision) => {
      const { own, total } = kinship(stems, decision);
      const isPlain = (own >= 1 && total >= 2) || (isAlone && !decision.isPresenceCheck && total >= 2);
      return isPlain ? [{ decision, score: total }] : [];
    }),
  ).map(({ decision }) => decision);
  return conditions(found) === 1 ? found : [];
}

/** A guard is taken away. Any other decision has two sides, and the tests must see both. */
function valuesFor({ refuses, loops }: Decision, isLimit: boolean): boolean[] {
  if (loops) return [false];
  return refuses && (refuses.by === 'error' || !isLimit) ? [!refuses.when] : [false, true];
}
