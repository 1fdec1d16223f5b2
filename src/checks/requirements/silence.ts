import type { Decision } from '../../model/chart.ts';
import type { SilentBoundaries } from '../tests/pinned-boundary.ts';
import { fitOf } from './boundary.ts';
import type { Codebase } from './codebase.ts';
import type { Requirement } from './ledger.ts';
import { readLimits } from './limits.ts';
import { tier } from './ties.ts';
import { kinship, stemsOf } from './words.ts';

/** Loops, offsets of 1 and comparisons with 0 are mechanics, of which no rule need speak. */
function isPolicy({ loops, comparison }: Decision): boolean {
  return !loops && !comparison!.isOffset && comparison!.constants.some((constant) => constant !== 0);
}

/** A boundary is spoken for by a limit in the test's own rule, or in another that is plainly about it. */
export function silentBoundaries(ledger: Requirement[], codebase: Codebase): SilentBoundaries {
  const rules = ledger.map((requirement) => ({
    requirement,
    limits: readLimits(requirement.rule).limits,
    stems: stemsOf(requirement.rule),
  }));
  const fits = ({ limits }: (typeof rules)[number], { comparison }: Decision) =>
    limits.some((limit) => fitOf(limit, comparison!.constants));
  // Many tests reach one decision, and each answer takes the whole ledger.
  const spokenFor = new Map<Decision, boolean>();
  function isSpokenFor(decision: Decision): boolean {
    return spokenFor.getOrInsertComputed(decision, () =>
      rules.some((rule) => fits(rule, decision) && kinship(rule.stems, decision).total >= 2),
    );
  }
  return (test, mutants) => {
    const tie = tier([test], codebase);
    const own = rules.filter(({ requirement }) => tie(requirement).tied.size > 0);
    if (own.length === 0) return [];
    const isSilent = (decision: Decision) => !own.some((rule) => fits(rule, decision)) && !isSpokenFor(decision);
    return mutants.flatMap((mutant) => {
      const decision = codebase
        .chart(mutant.file)
        ?.decisions.find(
          ({ start, comparison }) => start === mutant.start && comparison?.shifted.replacement === mutant.replacement,
        );
      return decision && isPolicy(decision) && isSilent(decision)
        ? [{ mutant, id: own[0]!.requirement.id, code: decision.label }]
        : [];
    });
  };
}
