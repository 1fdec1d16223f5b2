import type { Mutant } from '../../model/mutant.ts';
import type { Assertion, Operand } from '../../model/test-code.ts';
import type { Trace } from '../../model/trace.ts';
import type { Catalogue } from './catalogue.ts';
import type { Dossier } from './dossier.ts';
import { failureOf, type Examination } from './examination.ts';
import type { Tell } from './findings.ts';
import { changesIn, counterpart } from './objection.ts';

/** A constant that a test's expected value moves with. */
export interface Mirror {
  dossier: Dossier;
  assertion: Assertion;
  name: string;
  mutant: Mutant;
}

const LITERALS = new Set(['NumberLiteral', 'StringLiteral', 'StringConstant']);
/** A table may hold thousands of literals. */
const MOST_TRIED = 40;
const ASSIGNED = /([\p{L}_$][\p{L}\d_$]*)\s*(?::[^=]+)?=[^=>]/u;

const isExpectation = ({ spelledOut, local }: Operand) => spelledOut && !local;

/** The name under which a literal is declared. */
function constantOf(mutant: Mutant, catalogue: Catalogue): string | undefined {
  return ASSIGNED.exec(catalogue.statementOf(mutant).slice(0, mutant.start - mutant.statement.start + 1))?.[1];
}

function isExcused(operand: Operand, mutant: Mutant, name: string, dossier: Dossier, catalogue: Catalogue): boolean {
  if (operand.computed) return false;
  // One of a set of names is an enum member, however the set is declared.
  const literal = catalogue.source(mutant.file).text.slice(mutant.start, mutant.end);
  const isWord = mutant.family !== 'NumberLiteral' && !/\s/.test(literal);
  if (isWord && /=[^'"`]*[{[]/.test(catalogue.statementOf(mutant))) return true;
  // Only another module uses the constant, so the test checks that it is passed on.
  return !catalogue
    .at(dossier.sites)
    .some((own) => own.file === mutant.file && catalogue.statementOf(own).includes(name));
}

function mirrorIn(trace: Trace, dossier: Dossier, mutant: Mutant, name: string, catalogue: Catalogue): Mirror[] {
  for (const sighting of trace.sightings) {
    const assertion = dossier.ran.find(({ number }) => number === sighting.assertion);
    const usual = counterpart(sighting, dossier.usual);
    if (!assertion || !usual) continue;
    const moved = changesIn(sighting, usual).map(({ operand }) => assertion.operands[operand]!);
    const expected = moved.findLast((operand) => isExpectation(operand) && operand.names.includes(name));
    // What a spy was called with, or what a function throws, moves out of sight.
    const isFollowed = moved.length > 1 || /^(?:function|instance)$/.test(usual.values[0]?.kind ?? '');
    if (expected && isFollowed && !isExcused(expected, mutant, name, dossier, catalogue))
      return [{ dossier, assertion, name, mutant }];
  }
  return [];
}

/** Changes each constant that an expected value is worked out from, and sees whether both sides move together. */
export async function findMirrors(
  dossiers: Dossier[],
  examination: Examination,
  catalogue: Catalogue,
): Promise<Mirror[]> {
  const namesOf = ({ ran }: Dossier) =>
    ran
      .flatMap(({ operands }) => (operands.length > 1 ? operands.filter(isExpectation) : []))
      .flatMap(({ names }) => names);
  const named = new Map(dossiers.map((dossier) => [dossier, new Set(namesOf(dossier))]));
  const literals = catalogue.at(dossiers[0]?.suite.loadSites ?? []).filter(({ family }) => LITERALS.has(family));
  const mirrors: Mirror[] = [];
  const tried = new Map<string, number>();
  for (const mutant of literals) {
    const name = constantOf(mutant, catalogue) ?? '';
    const group = dossiers.filter(
      (dossier) =>
        named.get(dossier)!.has(name) && !mirrors.some((found) => found.dossier === dossier && found.name === name),
    );
    if (group.length === 0 || tried.set(name, (tried.get(name) ?? 0) + 1).get(name)! > MOST_TRIED) continue;
    const only = group.some(({ strikes }) => strikes > 0) ? undefined : group.map(({ known }) => known.record.position);
    const result = await examination.run({ switch: mutant.switch, only });
    for (const dossier of result.end === 'finished' ? group : []) {
      const trace = result.traces?.[dossier.known.record.position];
      if (trace && !failureOf(result, dossier)) mirrors.push(...mirrorIn(trace, dossier, mutant, name, catalogue));
    }
  }
  return mirrors;
}

export function mirrorTell({ assertion: { file, line }, name }: Mirror, pinnedElsewhere: boolean): Tell {
  const pinning = pinnedElsewhere ? 'Another test pins it.' : 'No test pins it.';
  return {
    kind: 'mirror',
    file,
    line,
    pinnedElsewhere,
    message: `The expected value is worked out from \`${name}\`, so both sides move when that changes. ${pinning}`,
    remedy: 'Write the expected value out, from the requirement.',
  };
}
