import type { Draft } from '../../common/proposals.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import type { Kind } from '../kinds.ts';
import type { Names } from '../names.ts';

/** Between them, these and `LoopControl` and `DroppedOperand` hold every operator of gremlins. */
export const STRYKER_FAMILIES = [
  'ArithmeticOperator',
  'AssignmentOperator',
  'BitwiseOperator',
  'BlockStatement',
  'BooleanLiteral',
  'ConditionalExpression',
  'EqualityOperator',
  'LogicalOperator',
  'StringLiteral',
  'UnaryOperator',
  'UpdateOperator',
] as const;

export const OWN_FAMILIES = [
  'DeletedStatement',
  'DroppedDefer',
  'DroppedErrorCheck',
  'DroppedField',
  'DroppedOperand',
  'ForcedGuard',
  'LoopControl',
  'NilError',
  'NumberLiteral',
  'UnwrappedCall',
  'WrongArgument',
  'WrongField',
  'WrongReturn',
] as const;

export type Family = (typeof STRYKER_FAMILIES | typeof OWN_FAMILIES)[number] | 'NearAnswer' | 'NearArgument';

/** Other text for a node. */
export interface Change {
  node: Node;
  family: Family;
  description: string;
  replacement: string;
  /** Where the change ends, if not with the node: after a comma, or before a line end. */
  end?: number | undefined;
}

export interface Proposal {
  node: Node;
  draft: Draft;
}

export interface File {
  tree: Tree;
  names: Names;
  text(node: Node | undefined): string;
  /** The node's code for a description, or `fallback` if it is long. */
  quote(node: Node, fallback: string): string;
  kindOf(node: Node): Kind | undefined;
}

export type Mutator = (node: Node, file: File) => Change[];
