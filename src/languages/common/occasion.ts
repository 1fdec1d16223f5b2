import type { Mutant } from '../../model/mutant.ts';
import { quoted } from './text.ts';

const FORCING = new Set(['ConditionalExpression', 'ForcedGuard', 'DroppedErrorCheck']);

/** Where the two texts part, if one has an `=` after a `<` or `>` and is otherwise the other. */
function movedBoundary(original: string, replacement: string): number | undefined {
  const [shorter, longer] = original.length < replacement.length ? [original, replacement] : [replacement, original];
  let at = 0;
  while (at < shorter.length && shorter[at] === longer[at]) at++;
  return /[<>]/.test(longer[at - 1] ?? '') && longer === `${shorter.slice(0, at)}=${shorter.slice(at)}`
    ? at
    : undefined;
}

/** The only state in which a change to a condition alters it, as a clause, where the change itself tells. */
export function occasionOf({ family, start, end, replacement }: Mutant, text: string): string | undefined {
  const original = text.slice(start, end);
  if (FORCING.has(family)) {
    const forced = /\b(true|false)\b/.exec(replacement)?.[1];
    return forced && `${quoted(text, { start, end }, 'the condition')} is ${forced === 'true' ? 'false' : 'true'}`;
  }
  const at = family === 'EqualityOperator' ? movedBoundary(original, replacement) : undefined;
  if (at === undefined) return undefined;
  const [left, right] = [original.slice(0, at - 1), original.slice(at).replace(/^=/, '')].map((side) => side.trim());
  const named = (side: string, fallback: string) => quoted(side, { start: 0, end: side.length }, fallback);
  // A pattern such as `> 3` has no left side.
  return `${left ? named(left, 'the left side') : 'the value'} equals ${named(right!, 'the right side')}`;
}
