import { contains, type Span } from '../../model/mutant.ts';
import type { Judged } from '../../model/result.ts';
import { isDetected, isSurvivor } from './score.ts';

/** Survivors that one change to the tests is likely to kill together. */
export interface Finding {
  /**
   * - `survived`: tests run the code and notice nothing.
   * - `unreached`: no test runs these statements.
   * - `unreached-symbol`, `unreached-file`: no test runs any of the function, or of the file.
   */
  kind: 'survived' | 'unreached' | 'unreached-symbol' | 'unreached-file';
  /** The mutant that shows the gap best. */
  lead: Judged;
  /** All of them, the lead first. */
  mutants: Judged[];
}

/** How likely a survivor of a family is to stand for a bug that matters. Logic and sums lead; wording trails. */
const GRAVITY = new Map([
  ['ArithmeticOperator', 5],
  ['EqualityOperator', 5],
  ['AssignmentOperator', 5],
  ['UpdateOperator', 5],
  ['ConditionalExpression', 4.5],
  ['LogicalOperator', 4.5],
  ['ForcedGuard', 4.5],
  ['DroppedOperand', 4.5],
  ['BlockStatement', 4],
  ['DeletedBody', 4],
  ['Statement', 4],
  ['DeletedStatement', 4],
  ['WrongReturn', 4],
  ['WrongArgument', 3],
  ['DroppedArgument', 3],
  ['ObjectLiteral', 2],
  ['Initializer', 2],
  ['CollectionExpression', 2],
  ['ArrayDeclaration', 2],
  ['OptionalChaining', 1.5],
  ['NullConditional', 1.5],
  ['Regex', 1.5],
  ['RegexPattern', 1.5],
  ['StringConstant', 1],
  ['StringLiteral', 1],
]);
const USUAL_GRAVITY = 3.5;
/** A test that passes over a wrong answer misleads; code with no test at least promises nothing. */
const UNREACHED_DISCOUNT = 2;
/** No input was found on which the mutant matters, so there may be nothing to fix. */
const MAYBE_EQUIVALENT_DISCOUNT = 4;

const mayBeEquivalent = ({ cause }: Judged) => cause?.kind === 'same-result' && cause.search === 'exhausted';
const gravityOf = (mutant: Judged) =>
  (GRAVITY.get(mutant.family) ?? USUAL_GRAVITY) - (mayBeEquivalent(mutant) ? MAYBE_EQUIVALENT_DISCOUNT : 0);
const isUnreached = ({ status }: Judged) => status === 'NoCoverage';
const byPlace = (a: Span, b: Span) => a.start - b.start || b.end - a.end;

/** Every survivor, in exactly one finding. The most pressing finding comes first. */
export function findingsOf(mutants: readonly Judged[]): Finding[] {
  const judged = mutants.filter((mutant) => isDetected(mutant) || isSurvivor(mutant));
  return [...Map.groupBy(judged, ({ file }) => file).values()]
    .flatMap((ofFile) => findingsOfFile(ofFile.toSorted(byPlace)))
    .map((finding) => ({ finding, rank: rankOf(finding) }))
    .sort(
      (a, b) =>
        b.rank - a.rank ||
        a.finding.lead.file.localeCompare(b.finding.lead.file, 'en') ||
        byPlace(a.finding.lead, b.finding.lead),
    )
    .map(({ finding }) => finding);
}

function rankOf({ kind, mutants }: Finding): number {
  const gravest = mutants.reduce((most, mutant) => Math.max(most, gravityOf(mutant)), 0);
  return gravest + Math.min(3, Math.log2(mutants.length) / 2) - (kind === 'survived' ? 0 : UNREACHED_DISCOUNT);
}

function findingsOfFile(mutants: Judged[]): Finding[] {
  if (mutants.every(isUnreached)) return [finding('unreached-file', mutants)];
  return [...unreachedFindings(mutants), ...survivedFindings(mutants)];
}

/** Unreached mutants that follow one another in one function, or in those nested in it, are one stretch of dead ground. */
function unreachedFindings(mutants: Judged[]): Finding[] {
  const reachedSymbols = new Set(mutants.filter((mutant) => !isUnreached(mutant)).map(({ symbol }) => symbol));
  const stretches: { mutants: Judged[]; end: number }[] = [];
  let open: (typeof stretches)[number] | undefined;
  for (const mutant of mutants) {
    if (!isUnreached(mutant)) open = undefined;
    else if (open && (mutant.symbol === open.mutants[0]!.symbol || mutant.end <= open.end)) {
      open.mutants.push(mutant);
      open.end = Math.max(open.end, mutant.end);
    } else stretches.push((open = { mutants: [mutant], end: mutant.end }));
  }
  return stretches.map(({ mutants: stretch }) => {
    const { symbol } = stretch[0]!;
    return finding(symbol && !reachedSymbols.has(symbol) ? 'unreached-symbol' : 'unreached', stretch);
  });
}

/** Survivors share a finding if they share a statement, or lie in a larger survivor in which nothing was noticed. */
function survivedFindings(mutants: Judged[]): Finding[] {
  const detected = mutants.filter(isDetected);
  const groups = new Map<string, Judged[]>();
  let blind: { span: Span; group: Judged[] } | undefined;
  for (const mutant of mutants.filter(({ status }) => status === 'Survived')) {
    if (blind && contains(blind.span, mutant)) {
      blind.group.push(mutant);
      continue;
    }
    const key = `${mutant.statement.start}-${mutant.statement.end}`;
    const group = groups.getOrInsert(key, []);
    group.push(mutant);
    if (!detected.some((other) => contains(mutant, other))) blind = { span: mutant, group };
  }
  return [...groups.values()].map((group) => finding('survived', group));
}

/** The lead is the gravest mutant of the outermost statement: it says the most in one line. */
function finding(kind: Finding['kind'], mutants: Judged[]): Finding {
  const { statement } = mutants[0]!;
  const lead = mutants
    .filter((mutant) => byPlace(mutant.statement, statement) === 0)
    .reduce((best, mutant) => (gravityOf(mutant) > gravityOf(best) ? mutant : best));
  return { kind, lead, mutants: [lead, ...mutants.filter((mutant) => mutant !== lead)] };
}
