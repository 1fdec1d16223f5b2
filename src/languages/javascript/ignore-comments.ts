import type { Comment } from 'oxc-parser';
import type { Span } from '../../model/mutant.ts';
import type { IgnoreComment } from '../../model/outline.ts';
import type { Candidate } from './mutators/candidate.ts';
import type { Tree } from './paths.ts';
import { nextToken } from './syntax.ts';

/** Applies to the mutants that start in its span. Without a reason it restores them. */
interface Rule extends Span {
  /** In lower case. */
  families: string[];
  reason: string | undefined;
}

const REDCHECK = /^[\s*]*redcheck-ignore(?![\w-])\s*:?([^]*)/;
const STRYKER = /^[\s*]*Stryker (disable|restore)( next-line)? ([a-zA-Z, ]+)(?::([^]*))?/;
const NO_REASON = 'ignored by a comment';

function lineAround(text: string, offset: number): Span {
  const end = text.indexOf('\n', offset);
  return { start: text.lastIndexOf('\n', offset - 1) + 1, end: end < 0 ? text.length : end };
}

/** The offset of the code that follows a comment. In JSX, the comment's own braces are passed over. */
function codeAfter(text: string, comment: Comment): number {
  const next = nextToken(text, comment.end);
  return text[comment.start - 1] === '{' && text[next] === '}' ? nextToken(text, next + 1) : next;
}

function redcheckSpan(comment: Comment, { text, paths }: Tree): Span {
  const line = lineAround(text, comment.start);
  const before = text.slice(line.start, comment.start).trim();
  const start = codeAfter(text, comment);
  const isInBraces = before === '{' && text[comment.end] === '}';
  if (before !== '' && !isInBraces) return line;
  // Parents come after their children, so this is the largest statement, member or field that starts there.
  const next = paths.findLast(({ node }) => node.start === start)?.node;
  return { start, end: Math.max(next?.end ?? start, lineAround(text, start).end) };
}

function ruleOf(comment: Comment, tree: Tree): Rule[] {
  const own = REDCHECK.exec(comment.value);
  if (own) return [{ ...redcheckSpan(comment, tree), families: ['all'], reason: own[1]!.trim() || NO_REASON }];
  const [, verb, nextLine, names, reason] = STRYKER.exec(comment.value) ?? [];
  if (!names) return [];
  const span = nextLine ? lineAround(tree.text, codeAfter(tree.text, comment)) : { start: comment.end, end: tree.end };
  const families = names.split(',').map((name) => name.trim().toLowerCase());
  return [{ ...span, families, reason: verb === 'disable' ? reason?.trim() || NO_REASON : undefined }];
}

/** The comments that set mutants aside, each with what it covers until another restores all of that. */
export function ignoreComments(tree: Tree): IgnoreComment[] {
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

/** Makes a function that gives the reason for which a comment sets a mutant aside. The last comment that applies decides. */
export function commentedReasons(tree: Tree): (candidate: Candidate) => string | undefined {
  const rules = tree.comments.flatMap((comment) => ruleOf(comment, tree));
  return ({ span: { start }, family }) =>
    rules.findLast(
      (rule) =>
        rule.start <= start &&
        start < rule.end &&
        (rule.families.includes('all') || rule.families.includes(family.toLowerCase())),
    )?.reason;
}
