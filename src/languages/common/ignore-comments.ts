import type { Span } from '../../model/mutant.ts';
import type { IgnoreComment } from '../../model/outline.ts';
import { lineAround } from './text.ts';

export interface Comment extends Span {
  /** Without its delimiters. */
  value: string;
}

/** A source's comments, and how they lie to its code. */
export interface Commented {
  text: string;
  end: number;
  comments: Comment[];
  /** No code comes before it on its line. */
  standsAlone(comment: Comment): boolean;
  codeAfter(comment: Comment): number;
  /** The end of the largest statement, member or field that starts there. */
  endOfCodeAt(start: number): number | undefined;
}

/** Applies to the mutants that start in its span. Without a reason it restores them. */
interface Rule extends Span {
  /** In lower case. */
  families: string[];
  reason: string | undefined;
}

const REDCHECK = /^[\s*]*redcheck-ignore(?![\w-])\s*:?([^]*)/;
const STRYKER = /^[\s*]*Stryker (disable|restore)( next-line| once)? ([a-zA-Z, ]+)(?::([^]*))?/i;
const NO_REASON = 'ignored by a comment';

function nextCode(comment: Comment, { text, codeAfter, endOfCodeAt }: Commented): Span {
  const start = codeAfter(comment);
  return { start, end: Math.max(endOfCodeAt(start) ?? start, lineAround(text, start).end) };
}

function redcheckSpan(comment: Comment, tree: Commented): Span {
  return tree.standsAlone(comment) ? nextCode(comment, tree) : lineAround(tree.text, comment.start);
}

function strykerSpan(comment: Comment, extent: string | undefined, tree: Commented): Span {
  if (extent === 'once') return nextCode(comment, tree);
  return extent ? lineAround(tree.text, tree.codeAfter(comment)) : { start: comment.end, end: tree.end };
}

function ruleOf(comment: Comment, tree: Commented): Rule[] {
  const own = REDCHECK.exec(comment.value);
  if (own) return [{ ...redcheckSpan(comment, tree), families: ['all'], reason: own[1]!.trim() || NO_REASON }];
  const [, verb, extent, names, reason] = STRYKER.exec(comment.value) ?? [];
  if (!names) return [];
  const span = strykerSpan(comment, extent?.trim().toLowerCase(), tree);
  const families = names.split(',').map((name) => name.trim().toLowerCase());
  return [{ ...span, families, reason: verb!.toLowerCase() === 'disable' ? reason?.trim() || NO_REASON : undefined }];
}

/** The comments that set mutants aside, each with what it covers until another restores all of that. */
export function ignoreComments(tree: Commented): IgnoreComment[] {
  const rules = tree.comments.flatMap((comment) => ruleOf(comment, tree).map((rule) => ({ comment, rule })));
  return rules.flatMap(({ comment, rule: { start, end, families, reason } }) => {
    if (reason === undefined) return [];
    const restores = ({ rule }: (typeof rules)[number]) =>
      rule.reason === undefined &&
      rule.start > start &&
      rule.end >= end &&
      families.every((family) => rule.families.includes(family) || rule.families.includes('all'));
    return [
      {
        start: comment.start,
        end: comment.end,
        covers: { start, end: Math.min(end, rules.find(restores)?.rule.start ?? end) },
      },
    ];
  });
}

interface Named {
  span: Span;
  family: string;
  /** What the language's own Stryker calls the family. */
  alias?: string | undefined;
}

/** Makes a function that gives the reason for which a comment sets a mutant aside. The last comment that applies decides. */
export function commentedReasons(tree: Commented): (change: Named) => string | undefined {
  const rules = tree.comments.flatMap((comment) => ruleOf(comment, tree));
  return ({ span: { start }, family, alias = family }) =>
    rules.findLast(
      (rule) =>
        rule.start <= start &&
        start < rule.end &&
        ['all', family, alias].some((name) => rule.families.includes(name.toLowerCase())),
    )?.reason;
}
