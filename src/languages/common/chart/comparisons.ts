import type { Comparison } from '../../../model/chart.ts';
import type { Span } from '../../../model/mutant.ts';

/** Two values that are put in order. */
export interface Ordering<Node> {
  /** `<`, `<=`, `>` or `>=`, however the language spells it. */
  operator: string;
  sides: [Node, Node];
  /** The code with the equal value sent the other way. */
  shifted: string;
}

/** What a language knows about the numbers in its expressions. */
export interface Numbers<Node> {
  /** The number that an expression always is, or the several that a table offers. */
  numbersOf(node: Node): number[];
  sumAt(node: Node): { operator: '+' | '-'; left: Node; right: Node } | undefined;
  /** Code for another number that can take the place of a constant. */
  spell(value: number, constant: Node): string;
}

/** A value that is compared, in the function that compares it. */
export interface Counted {
  code: string;
  /** The rest of the function. */
  later: string;
  symbol: string;
  /** It is a parameter, or a part of one. */
  isHandedIn: boolean;
}

export const SHIFTED: Record<string, string> = { '<': '<=', '<=': '<', '>': '>=', '>=': '>' };

const ASKS_FOR_ROOM =
  /full$|has_?(room|space|capacity|slot)|(can|may|should|allows?)_?(add|attach|invite|retry|join|borrow|create|enrol|upload|take|accept)|another|_?more$|exhausted|reached|at_?(limit|capacity)/i;
const NO_COUNT = /\bage|Age|score|level|rating/;
const INDEX = /^(?:[ijk]|idx|index|\w+Index)$/;
const SIZE = /^len\((.*)\)$|^(.*)\.(?:length|size|Length|Count|Count\(\)|Len\(\))$/;

/** Reads `value > LIMIT` in any of its forms: swapped, as `now > start + LIMIT`, or as `value - LIMIT > 0`. */
export function comparisonOf<Node extends Span>(
  { file, start, end }: Span & { file: string },
  { operator, sides, shifted }: Ordering<Node>,
  { numbersOf, sumAt, spell }: Numbers<Node>,
  oneShort: (subject: Node | undefined) => Comparison['oneShort'],
): Comparison | undefined {
  const reading = (term: Node, side: number, subject?: Node) => ({ term, side, subject, constants: numbersOf(term) });
  const whole = sides.map((term, side) => reading(term, side, sides[1 - side]));
  const terms = sides
    .map(sumAt)
    .flatMap((sum, side) =>
      sum ? [reading(sum.right, sum.operator === '-' ? 1 - side : side), reading(sum.left, side)] : [],
    );
  const isKnown = ({ constants }: (typeof whole)[number]) => constants.length > 0;
  const [known, term] = [
    whole.filter(isKnown).sort((a, b) => a.constants.length - b.constants.length),
    terms.find(isKnown),
  ];
  if (known.length === 2 && known[1]!.constants.length === 1) {
    // Both look fixed only because one is a parameter with a default.
    known.sort((a, b) => Math.abs(b.constants[0]!) - Math.abs(a.constants[0]!));
  }
  const found = known[0] && !(term && known[0].constants[0] === 0) ? known[0] : term;
  if (!found) return undefined;
  return {
    constants: found.constants,
    equalGoesWith: ['>=', '<'].includes(operator) === (found.side === 1) ? 'greater' : 'lesser',
    oneShort: oneShort(found.subject),
    ...(found === term && term.constants.every((constant) => constant === 1) && { isOffset: true }),
    shifted: { file, start, end, replacement: shifted },
    withConstant: (value) => ({
      file,
      start: found.term.start,
      end: found.term.end,
      replacement: spell(value, found.term),
    }),
  };
}

/** Whether a count may be taken before one more is added to it. */
export function shortfallOf({ code, later, symbol, isHandedIn }: Counted): Comparison['oneShort'] {
  if (/^(?:\+\+|--)/.test(code)) return undefined;
  if (/(?:\+\+|--)$/.test(code)) return 'before-adding';
  const size = SIZE.exec(code);
  const counted = RegExp.escape(size?.[1] ?? size?.[2] ?? code);
  const grows = [
    String.raw`(?<![\w$.])${counted}(?:\.(?:push|unshift|add|set|concat|Add|Push|Enqueue|Insert)\(|\+\+| ?\+=? ?1\b)`,
    String.raw`\+\+${counted}(?![\w$.])|\bappend\(${counted},|\[\.\.\.?${counted},|, ?\.\.\.?${counted}\]`,
  ];
  if (new RegExp(grows.join('|')).test(later)) return 'before-adding';
  if (INDEX.test(code)) return 'index';
  const inserts =
    !isHandedIn &&
    (size !== null || /count/i.test(code)) &&
    /\.(?:push|add|insert|create|save)(?:Async)?\(/i.test(later);
  return inserts || (ASKS_FOR_ROOM.test(symbol) && !NO_COUNT.test(code)) ? 'perhaps' : undefined;
}
