import type { IgnoreComment } from '../../model/outline.ts';
import { ACCEPTED_FILE, type Accepted } from './accepted.ts';
import type { Comparison, Version } from './comparison.ts';

/** A way in which a change lowers the bar for itself. It needs a reviewer's approval. */
export interface Exception {
  kind: 'ignore-comment' | 'accepted-survivor' | 'loosened-setting';
  file: string;
  line: number;
  message: string;
}

const wordingOf = ({ text }: Version, { start, end }: IgnoreComment) => text.slice(start, end).replaceAll(/\s+/g, ' ');

function coveredBy({ statements }: Version, { covers }: IgnoreComment) {
  return statements.filter(({ marks }) => marks.some((mark) => covers.start <= mark && mark < covers.end));
}

/** Comments that are new, or that have moved or grown to cover other code. One that moved with its code is old. */
export function newIgnoreComments(
  { revisions, counterparts }: Comparison,
  isSource: (file: string) => boolean,
): Exception[] {
  const former = revisions.flatMap(({ before }) =>
    (before?.ignores ?? []).map((comment) => ({
      file: before!.file,
      wording: wordingOf(before!, comment),
      covered: coveredBy(before!, comment),
    })),
  );
  const formerlyCovered = new Set(former.flatMap(({ covered }) => covered));
  return revisions.flatMap(({ file, after }) => {
    if (!after || !isSource(file)) return [];
    return after.ignores.flatMap((comment): Exception[] => {
      const wording = wordingOf(after, comment);
      const kept = coveredBy(after, comment).flatMap((statement) => counterparts.get(statement) ?? []);
      const coversMore = kept.some((old) => !formerlyCovered.has(old));
      // Its code is still under it, or was edited.
      const index = former.findIndex((old) => {
        if (kept.length > 0) return old.covered.includes(kept[0]!);
        if (old.covered.length === 0) return old.file === file || old.wording === wording;
        return old.wording === wording && old.covered.some((gone) => !counterparts.has(gone));
      });
      if (index >= 0) former.splice(index, 1);
      if (index >= 0 && !coversMore) return [];
      const message = `${index >= 0 ? 'an ignore comment covers more code' : 'a new ignore comment'}: ${wording}`;
      return [{ kind: 'ignore-comment', file, line: after.lineOf(comment.start), message }];
    });
  });
}

/** `inherited` are the ids that were accepted at the base, and those that their mutants have now. */
export function newlyAccepted(entries: Accepted[], text: string, inherited: ReadonlySet<string>): Exception[] {
  return entries
    .filter(({ id }) => !inherited.has(id))
    .map(({ id, file, description, reason }) => ({
      kind: 'accepted-survivor',
      file: ACCEPTED_FILE,
      line: lineWith(text.toLowerCase(), id),
      message: `a newly accepted survivor in ${file}: ${description ?? id}${reason ? ` (${reason})` : ''}`,
    }));
}

/** The first line of a text that holds a word, or else line 1. */
export function lineWith(text: string, word: string): number {
  const index = text.split('\n').findIndex((line) => line.includes(word));
  return Math.max(0, index) + 1;
}
