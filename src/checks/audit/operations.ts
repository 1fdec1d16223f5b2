import { contains, type Mutant, type Span } from '../../model/mutant.ts';
import type { Statement } from '../../model/outline.ts';
import type { Comparison, Version } from './comparison.ts';

export interface ChangedLines {
  code: Set<number>;
  signatures: Set<number>;
}

/** The innermost statement around a span, and the statements that lie in the span. */
function surroundingsOf({ statements }: Version, span: Span): { owner?: Statement; nested: Statement[] } {
  let [low, high] = [0, statements.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (statements[middle]!.start <= span.start) low = middle + 1;
    else high = middle;
  }
  let owner = statements[low - 1];
  while (owner && !contains(owner, span)) owner = owner.parent;
  while (low > 0 && statements[low - 1] !== owner && statements[low - 1]!.start === span.start) low--;
  for (high = low; high < statements.length && statements[high]!.start < span.end;) high++;
  return { owner, nested: statements.slice(low, high) };
}

const linesOf = (version: Version, { marks }: Statement) => [...new Set(marks.map(version.lineOf))];
const wordingOf = (version: Version, line: number) => version.lineText(line).replaceAll(/\s+|[,;]\s*$/g, '');

/**
 * The lines on which something really changed. The lines of a function's parameters are kept apart, so that a new
 * parameter does not make a changed line of the body beside it.
 */
export function changedLines({ revisions, counterparts }: Comparison): Map<Version, ChangedLines> {
  const isUnpaired = (statement: Statement) => !counterparts.has(statement);
  const formerWordings = new Set(
    revisions.flatMap(({ before }) =>
      (before?.statements ?? [])
        .filter(isUnpaired)
        .flatMap((gone) => linesOf(before!, gone).map((line) => wordingOf(before!, line))),
    ),
  );
  const changedIn = (version: Version): ChangedLines => {
    const changed = { code: new Set<number>(), signatures: new Set<number>() };
    for (const statement of version.statements.filter(isUnpaired)) {
      const lines = linesOf(version, statement);
      const reworded = lines.length > 1 ? lines.filter((line) => !formerWordings.has(wordingOf(version, line))) : lines;
      for (const line of reworded) changed[statement.kind === 'signature' ? 'signatures' : 'code'].add(line);
    }
    return changed;
  };
  return new Map(revisions.flatMap(({ after }) => (after ? [[after, changedIn(after)]] : [])));
}

/** The mutants of operations on changed lines. One that only removes other statements counts if all of those are new. */
export function onChangedLines(
  comparison: Comparison,
  version: Version,
  { code, signatures }: ChangedLines,
  mutants: Mutant[],
): Mutant[] {
  return mutants.filter((mutant) => {
    const { owner, nested } = surroundingsOf(version, mutant);
    const isSignature = owner?.kind === 'signature';
    const marks = (owner?.marks ?? []).filter((mark) => mutant.start <= mark && mark < mutant.end);
    if (nested.length > 0 && (marks.length === 0 || isSignature))
      return nested.every((statement) => !comparison.counterparts.has(statement));
    if (isSignature && comparison.counterparts.has(owner)) return false;
    return (marks.length > 0 ? marks : [mutant.start]).some((mark) =>
      (isSignature ? signatures : code).has(version.lineOf(mark)),
    );
  });
}

/** For the id of each mutant at the base, the id of the same change to the same code now, whatever that was renamed to. */
export function successorsOf(
  { revisions, counterparts }: Comparison,
  mutantsOf: (version: Version) => Mutant[],
): Map<string, string> {
  const byStatement = (side: 'before' | 'after') => {
    const ids = new Map<Statement | undefined, Map<string, string>>();
    for (const version of revisions.flatMap((revision) => revision[side] ?? [])) {
      for (const mutant of mutantsOf(version)) {
        const { owner } = surroundingsOf(version, mutant);
        const known = ids.getOrInsert(owner, new Map());
        let rank = 0;
        while (known.has(`${mutant.family} ${mutant.needs} ${rank}`)) rank++;
        known.set(`${mutant.family} ${mutant.needs} ${rank}`, mutant.id);
      }
    }
    return ids;
  };
  const current = byStatement('after');
  const successors = new Map<string, string>();
  for (const [owner, ids] of byStatement('before')) {
    const counterpart = owner && counterparts.get(owner);
    const now = counterpart && current.get(counterpart);
    // A type that was added or dropped changes which wrong values are proposed, and then ranks do not line up.
    if (now?.size === ids.size) for (const [key, id] of ids) if (now.has(key)) successors.set(id, now.get(key)!);
  }
  return successors;
}
