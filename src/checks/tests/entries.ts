import type { Mutant } from '../../model/mutant.ts';
import type { Nudge, Trace } from '../../model/trace.ts';
import { ownName } from './catalogue.ts';
import { NONSENSE, shown } from './difference.ts';
import type { Dossier, Finding } from './dossier.ts';
import { changesIn, counterpart, isOneOfSeveral } from './objection.ts';

const KEPT = { expressions: 12, values: 2 };
const ABSURDITIES = ['empty', 'low', 'high'] as const;
/** No change makes the size of a collection negative. */
const SIZE = /^len\(|\.(?:Count|Length|Len)(?:\(\))?$/;

/** An operand that a change has moved depends on the code, so a near miss in its place is a fair question. */
function planNudges({ nudges, usual, code }: Dossier, target: Omit<Nudge, 'direction'>, finding: Finding): void {
  const { assertion, operand, turn } = target;
  if (nudges.some(({ nudge }) => nudge.assertion === assertion && nudge.operand === operand && nudge.turn === turn))
    return;
  for (const direction of [1, -1] as const) nudges.push({ nudge: { ...target, direction }, finding });

  // An assertion that something is absent is proven by putting it there.
  const { values = [] } = counterpart(target, usual) ?? {};
  const adding =
    finding.assertion?.literal ?? values.find((other, index) => index > operand && other?.kind === 'text')?.value;
  if (adding && !adding.match(NONSENSE) && /^(?:text|list|record)$/.test(values[operand]?.kind ?? ''))
    nudges.push({ nudge: { ...target, direction: 1, adding }, finding });

  // Whether anything at all turns it red tells a weak test from a hollow one.
  const isSigned = values[operand]?.kind === 'number' && !SIZE.test(finding.assertion?.operands[operand]?.text ?? '');
  for (const absurd of code?.typed ? ABSURDITIES.slice(0, isSigned ? 3 : 1) : [])
    nudges.push({ nudge: { ...target, direction: 1, absurd }, finding });
}

export function enterFailure(dossier: Dossier, finding: Finding): void {
  const { kind, worthNudging = [] } = finding;
  if (kind === 'sharp') dossier.proof = finding;
  else if (kind === 'crash') dossier.crashes += 1;
  else if (dossier.murmur?.kind !== 'blunt') dossier.murmur = finding;
  if (kind === 'sharp' || finding.assertion?.within === 'tear-down') return;
  for (const target of worthNudging) planNudges(dossier, target, finding);
}

/** Notes the wrong values that a test saw in a run in which it stayed green. */
export function enterPass(dossier: Dossier, trace: Trace, mutant: Mutant): void {
  const { accepted, block, ran, unnoticed } = dossier;
  const isCalled = (some: Mutant) => block?.calls.some(({ name }) => name === ownName(some));
  if (!unnoticed || (isCalled(mutant) && !isCalled(unnoticed))) dossier.unnoticed = mutant;

  for (const sighting of trace.sightings) {
    const assertion = ran.find(({ number }) => number === sighting.assertion);
    const usual = counterpart(sighting, dossier.usual);
    if (!assertion || usual?.turn !== sighting.turn) continue;
    const [changed, ...others] = changesIn(sighting, usual);
    if (!changed) continue;
    const { operand, path, wrong, grade } = changed;
    const expression = assertion.operands[operand]!.text + path;
    if (!accepted.has(expression) && accepted.size < KEPT.expressions)
      accepted.set(expression, { assertion, mutant, values: new Set(), plausible: false });
    const entry = accepted.get(expression);
    if (entry && entry.values.size < KEPT.values) entry.values.add(shown(wrong));
    if (entry) entry.plausible ||= grade !== 'absurd';
    // Where two operands move together, to nudge one would only show that the assertion compares them.
    const isAlone = others.length === 0 && assertion.form !== 'no-throw' && !isOneOfSeveral(changed, usual);
    if (isAlone && sighting.turn === 0 && assertion.form !== 'exact' && !assertion.operands[operand]!.local)
      planNudges(dossier, { assertion: assertion.number, turn: 0, operand }, { kind: 'blunt', assertion });
  }
}
