import type { Span } from '../../../model/mutant.ts';
import { textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { parenthesized, Precedence, precedenceNeeded, precedenceOf } from '../precedence.ts';

/** What Stryker.NET mutates at its default level, each with the name that it has there. */
export const STRYKER_FAMILIES = {
  ArithmeticOperator: 'Arithmetic',
  AssignmentOperator: 'Assignment',
  BitwiseOperator: 'Bitwise',
  BlockStatement: 'Block',
  BooleanLiteral: 'Boolean',
  Checked: 'Checked',
  ConditionalExpression: 'Conditional',
  EqualityOperator: 'Equality',
  Initializer: 'Initializer',
  Linq: 'Linq',
  LogicalOperator: 'Logical',
  NullCoalescing: 'NullCoalescing',
  Statement: 'Statement',
  StringLiteral: 'String',
  UnaryOperator: 'Unary',
  UpdateOperator: 'Update',
} as const;

/** Stryker.NET's advanced level and redcheck's own, each with the name under which a Stryker comment covers it. */
export const OWN_FAMILIES = {
  CollectionExpression: 'CollectionExpression',
  ConstantValue: undefined,
  DeletedBody: 'Block',
  DeletedStatement: 'Statement',
  DroppedAwait: undefined,
  DroppedField: 'Initializer',
  DroppedOperand: undefined,
  EnumValue: undefined,
  ForcedGuard: undefined,
  Math: 'Math',
  NullConditional: undefined,
  NumberLiteral: undefined,
  RegexPattern: 'Regex',
  StringConstant: 'String',
  StringMethod: 'StringMethod',
  UnwrappedCall: undefined,
  WrongArgument: undefined,
  WrongField: undefined,
  WrongReturn: undefined,
} as const;

export type Family = keyof typeof STRYKER_FAMILIES | keyof typeof OWN_FAMILIES | 'NearAnswer' | 'NearArgument';

/**
 * What the compiler may see change, which decides how much code a switch must copy.
 * - `value`: nothing.
 * - `flow`: which code runs, or what a condition proves.
 * - `type`: the expression's type as well.
 */
export type Impact = 'value' | 'flow' | 'type';

/** New text for one node. */
export interface Change {
  node: Node;
  family: Family;
  description: string;
  replacement: string;
  impact: Impact;
}

export type Mutator = (node: Node, tree: Tree) => Change[];

export function replaced(
  node: Node,
  family: Family,
  description: string,
  code: string,
  impact: Impact,
  precedence: number = Precedence.primary,
): Change {
  return { node, family, description, impact, replacement: parenthesized(code, precedence < precedenceNeeded(node)) };
}

/** A part of an expression in place of the whole. */
export function reducedTo(tree: Tree, node: Node, part: Node, family: Family, description: string): Change {
  return replaced(node, family, description, textOf(tree, part), 'type', precedenceOf(part));
}

/** The text of a node, with other text for a part of it. */
export function withPart({ text }: Tree, node: Span, part: Span, code: string): string {
  return text.slice(node.start, part.start) + code + text.slice(part.end, node.end);
}

/** The text of a node, fit to be the operand of an operator that needs this precedence. */
export function operand(tree: Tree, node: Node, needed: number): string {
  return parenthesized(textOf(tree, node), precedenceOf(node) < needed);
}

/** Reads `'a b, c d e'` as: `a` can become `b`, and `c` can become `d` or `e`. */
export function swapTable(rows: string): Map<string, string[]> {
  return new Map(
    rows
      .split(',')
      .map((row) => row.trim().split(/\s+/))
      .map(([from, ...to]) => [from!, to]),
  );
}

export const becomes = (from: string, to: string): string => `\`${from}\` can become \`${to}\``;
