import type { Node } from 'oxc-parser';
import type { Comparison } from '../../../model/chart.ts';
import type { Path } from '../paths.ts';
import { bare, boundNames, tokenAfter, type NodeOf } from '../syntax.ts';
import type { Evaluator } from './constants.ts';
import type { Module } from './modules.ts';

const SHIFTED: Record<string, string> = { '<': '<=', '<=': '<', '>': '>=', '>=': '>' };
const ASKS_FOR_ROOM =
  /full$|has_?(room|space|capacity|slot)|(can|may|should|allows?)_?(add|attach|invite|retry|join|borrow|create|enrol|upload|take|accept)|another|_?more$|exhausted|reached|at_?(limit|capacity)/i;
const NO_COUNT = /\bage|Age|score|level|rating/;
const INDEX = /^(?:[ijk]|idx|index|\w+Index)$/;

export function isOrdering(node: Node): node is NodeOf<'BinaryExpression'> {
  return node.type === 'BinaryExpression' && node.operator in SHIFTED;
}

/** Reads `value > LIMIT` in any of its forms: swapped, as `now > start + LIMIT`, or as `value - LIMIT > 0`. */
export function comparisonAt(
  path: Path,
  module: Module,
  { numbersOf }: Evaluator,
  loops: boolean,
): Comparison | undefined {
  const { node } = path;
  if (!isOrdering(node)) return undefined;
  const { file, text } = module;
  const sides = [node.left, node.right];
  const reading = (term: Node, side: number, subject?: Node) => ({
    term,
    side,
    subject,
    constants: numbersOf(module, term),
  });
  const whole = sides.map((term, side) => reading(term, side, sides[1 - side]));
  const terms = sides.map(bare).flatMap((sum, side) => {
    if (sum.type !== 'BinaryExpression') return [];
    if (sum.operator === '-') return [reading(sum.right, 1 - side), reading(sum.left, side)];
    return sum.operator === '+' ? [reading(sum.right, side), reading(sum.left, side)] : [];
  });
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

  const operator = tokenAfter(text, node.left.end, node.operator.length);
  const { start, end } = node;
  const equalGoesWith = ['>=', '<'].includes(node.operator) === (found.side === 1) ? 'greater' : 'lesser';
  return {
    constants: found.constants,
    equalGoesWith,
    oneShort: loops ? 'index' : found.subject && oneShort(path, bare(found.subject), text),
    shifted: {
      file,
      start,
      end,
      replacement: text.slice(start, operator.start) + SHIFTED[node.operator] + text.slice(operator.end, end),
    },
    withConstant: (value) => ({
      file,
      start: found.term.start,
      end: found.term.end,
      replacement: value < 0 ? `(${value})` : String(value),
    }),
  };
}

function oneShort({ node, owner, symbol }: Path, subject: Node, text: string): Comparison['oneShort'] {
  const code = text.slice(subject.start, subject.end);
  if (subject.type === 'UpdateExpression') return subject.prefix ? undefined : 'before-adding';
  if (subject.type === 'BinaryExpression') return undefined;
  const later = text.slice(node.end, owner?.node.end ?? node.end);
  const counted = code.replace(/\.(?:length|size)$/, '').replace(/[^\w\s]/g, '\\$&');
  const grows = String.raw`(?<![\w$.])${counted}(?:\.(?:push|unshift|add|set|concat)\(|\+\+| ?\+=? ?1\b)|\+\+${counted}(?![\w$.])|\[\.\.\.${counted},|, ?\.\.\.${counted}\]`;
  if (new RegExp(grows).test(later)) return 'before-adding';
  if (INDEX.test(code)) return 'index';
  const isHandedIn = owner?.node.params.flatMap(boundNames).includes(code.split('.')[0]!);
  const inserts =
    !isHandedIn && /\.(?:length|size)$|count/i.test(code) && /\.(?:push|add|insert|create|save)\(/.test(later);
  return inserts || (ASKS_FOR_ROOM.test(symbol) && !NO_COUNT.test(code)) ? 'perhaps' : undefined;
}
