import type { Node } from 'oxc-parser';
import type { Comparison } from '../../../model/chart.ts';
import { comparisonOf, SHIFTED, shortfallOf, type Numbers } from '../../common/chart/comparisons.ts';
import type { Path } from '../paths.ts';
import { bare, boundNames, tokenAfter, type NodeOf } from '../syntax.ts';
import type { Evaluator } from './constants.ts';
import type { Module } from './modules.ts';

export function isOrdering(node: Node): node is NodeOf<'BinaryExpression'> {
  return node.type === 'BinaryExpression' && node.operator in SHIFTED;
}

export function comparisonAt(
  path: Path,
  module: Module,
  { numbersOf }: Evaluator,
  loops: boolean,
): Comparison | undefined {
  const { node } = path;
  if (!isOrdering(node)) return undefined;
  const { file, text } = module;
  const { start, end, operator, left, right } = node;
  const token = tokenAfter(text, left.end, operator.length);
  const shifted = text.slice(start, token.start) + SHIFTED[operator] + text.slice(token.end, end);
  const numbers: Numbers<Node> = {
    numbersOf: (term) => numbersOf(module, term),
    sumAt(term) {
      const sum = bare(term);
      return sum.type === 'BinaryExpression' && (sum.operator === '+' || sum.operator === '-')
        ? { operator: sum.operator, left: sum.left, right: sum.right }
        : undefined;
    },
    spell: (value) => (value < 0 ? `(${value})` : String(value)),
  };
  return comparisonOf({ file, start, end }, { operator, sides: [left, right], shifted }, numbers, (subject) =>
    loops ? 'index' : subject && oneShort(path, bare(subject), text),
  );
}

function oneShort({ node, owner, symbol }: Path, subject: Node, text: string): Comparison['oneShort'] {
  if (subject.type === 'BinaryExpression') return undefined;
  const code = text.slice(subject.start, subject.end);
  const isHandedIn = owner?.node.params.flatMap(boundNames).includes(code.split('.')[0]!) ?? false;
  return shortfallOf({ code, later: text.slice(node.end, owner?.node.end ?? node.end), symbol, isHandedIn });
}
