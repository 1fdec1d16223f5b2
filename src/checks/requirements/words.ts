import type { Decision } from '../../model/chart.ts';
import { measureNamed } from './quantities.ts';

const EMPTY_WORDS = new Set(
  `the and but for are was were been has have had not can cannot may must shall will should only any all each every
  with without from into than then that this who whose which when once its their there more less least most over under
  within between never always one two get gets new return throw error const let await async function true false null
  undefined length size value max min math number string`.split(/\s+/),
);

/** The words of a sentence or of code, without their endings. */
export function stemsOf(text: string): string[] {
  const words =
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .replace(/\p{Sc}(?= ?\d)/gu, ' dollar ')
      .toLowerCase()
      .match(/\p{L}{2,}/gu) ?? [];
  const stems = words.flatMap(
    (word) =>
      measureNamed(word) ??
      (word.length < 3 || EMPTY_WORDS.has(word)
        ? []
        : word.replace(/(?<=.{3})(?:ations?|ions?|ing|ies|ied|e[ds]|[esy])$/, '')),
  );
  return [...new Set(stems)];
}

/** Code shortens words, so "admin" is "administrator". */
const isAlike = (one: string, other: string) =>
  one === other || (Math.min(one.length, other.length) >= 4 && (one.startsWith(other) || other.startsWith(one)));

/** How many of a rule's words a decision shares. Its own count double, unless it only checks that a value is there. */
export function kinship(
  ruleStems: string[],
  { ownWords, branchWords, symbol, isPresenceCheck }: Decision,
): { own: number; total: number } {
  const shared = (text: string) => {
    const stems = stemsOf(text);
    return ruleStems.filter((stem) => stems.some((other) => isAlike(stem, other))).length;
  };
  const own = shared(ownWords) * (isPresenceCheck ? 0.5 : 1);
  const near = shared(`${ownWords} ${branchWords}`) - shared(ownWords);
  return { own: own + near, total: 2 * own + near + shared(symbol) };
}
