import { field, parts, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import type { Call, Question } from '../../common/tests/dialect.ts';
import { operatorOf, sidesOf } from '../../common/tests/operands.ts';
import { calleeOf } from '../syntax.ts';

export const WITNESS = '__rc';

const LITERAL = /^(?:(?:int|float|imaginary|rune|\w+_string)_literal|true|false|nil)$/;
const EQUALS = /^(?:reflect\.DeepEqual|(?:cmp|bytes|slices|maps|proto)\.Equal|errors\.Is|assert\.ObjectsAreEqual\w*)$/;
const DIFFERS = /^(?:cmp|pretty)\.(?:Diff|Compare)$|^deep\.Equal$/;
const SEARCHES = /^(?:strings|bytes|slices)\.(?:Contains|Has(?:Pre|Suf)fix|EqualFold)$/;

/** Without its parentheses, and without the node that makes it an element of a literal. */
export function bare(node: Node): Node {
  return /^(?:parenthesized_expression|literal_element)$/.test(node.type) ? bare(parts(node)[0]!) : node;
}

export function holderOf(node: Node): Node | undefined {
  return /^(?:selector|index|slice)_expression$/.test(node.type) ? field(node, 'operand') : undefined;
}

export function rootOf(node: Node): Node {
  const inner = holderOf(node) ?? (node.type === 'unary_expression' ? field(node, 'operand') : undefined);
  return inner ? rootOf(bare(inner)) : node;
}

export function callOf(node: Node, tree: Tree): Call | undefined {
  if (node.type !== 'call_expression') return undefined;
  const callee = field(node, 'function')!;
  const isMember = callee.type === 'selector_expression';
  return {
    name: textOf(tree, isMember ? field(callee, 'field') : callee),
    receiver: isMember ? field(callee, 'operand') : undefined,
    args: parts(field(node, 'arguments')),
  };
}

export function isLiteral(expression: Node): boolean {
  const node = bare(expression);
  return operatorOf(node) ? parts(node).every(isLiteral) : LITERAL.test(node.type);
}

export function questionOf(node: Node, tree: Tree): Question | undefined {
  const call = callOf(node, tree);
  if (!call) return undefined;
  const callee = calleeOf(tree, node);
  const about = call.args.slice(0, 2);
  const [first] = about.map(bare);
  if (callee === 'math.Abs' && first && operatorOf(first) === '-' && first.type === 'binary_expression')
    return { asks: 'differ', about: sidesOf(first) };
  if (about.length === 1 && call.name === 'MatchString') return { asks: 'other', about };
  if (about.length < 2) return undefined;
  const asks = EQUALS.test(callee) ? 'equal' : DIFFERS.test(callee) ? 'differ' : SEARCHES.test(callee) && 'other';
  return asks ? { asks, about } : undefined;
}
