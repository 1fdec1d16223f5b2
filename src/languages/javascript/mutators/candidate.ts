import type { Node } from 'oxc-parser';
import type { Span } from '../../../model/mutant.ts';
import type { Edit } from '../../common/edits.ts';
import { isUsedAsReference, type Path } from '../paths.ts';
import { parenthesized, Precedence, precedenceNeeded, precedenceOf, type Piece } from '../splice.ts';
import { bare, isFunction } from '../syntax.ts';

export const STRYKER_FAMILIES = [
  'ArithmeticOperator',
  'ArrayDeclaration',
  'ArrowFunction',
  'AssignmentOperator',
  'BitwiseOperator',
  'BlockStatement',
  'BooleanLiteral',
  'CallExpression',
  'ConditionalExpression',
  'EqualityOperator',
  'LogicalOperator',
  'MethodExpression',
  'ObjectLiteral',
  'OptionalChaining',
  'Regex',
  'StringLiteral',
  'UnaryOperator',
  'UpdateOperator',
] as const;

export const OWN_FAMILIES = [
  'DeletedStatement',
  'DroppedArgument',
  'DroppedAwait',
  'DroppedField',
  'DroppedOperand',
  'EnumValue',
  'ForcedGuard',
  'NumberLiteral',
  'UnwrappedCall',
  'WrongArgument',
  'WrongField',
  'WrongReturn',
] as const;

const PROBING_FAMILIES = ['DroppedCopy', 'NearAnswer', 'NearArgument'] as const;

export type Family = (typeof STRYKER_FAMILIES | typeof OWN_FAMILIES | typeof PROBING_FAMILIES)[number];

/** Holds a value for an instant, while none of the user's code runs, so one variable serves a whole file. */
export const HELD = '__rct';

/** Switches a mutant without copying any code. */
export interface InPlace {
  /** `on` is an expression that is true while the mutant is on. */
  edits(on: string): Edit[];
  /** Written once for all the mutants of the node. */
  frame?: Edit[];
  /** It does not break an optional chain that runs through the node. */
  keepsChain?: boolean;
}

/** A change that a mutator proposes. With none of `copyable`, `inPlace` and `change` it can only be a real patch. */
export interface Candidate {
  path: Path;
  family: Family;
  description: string;
  span: Span;
  pieces: Piece[];
  /** It can be switched by choosing between the expression at `path` and a changed copy of it. */
  copyable?: boolean;
  inPlace?: InPlace | undefined;
  /** It can be switched by passing the value at `path` through this expression of `v`. */
  change?: string;
  needs?: number | undefined;
}

/** An expression in place of the one at `path`. */
export function replaced(
  path: Path,
  family: Family,
  description: string,
  pieces: Piece[],
  precedence: number = Precedence.primary,
  inPlace?: InPlace,
): Candidate {
  const fitted = parenthesized(pieces, precedence < precedenceNeeded(path));
  return { path, family, description, span: path.node, pieces: fitted, copyable: true, inPlace };
}

/** The text of `node` with another token in it. */
export function withToken(node: Span, token: Span, replacement: string): Piece[] {
  return [{ start: node.start, end: token.start }, replacement, { start: token.end, end: node.end }];
}

/** A part of the expression at `path` in place of the whole. */
export function reducedTo(path: Path, part: Node, family: Family, description: string, inPlace?: InPlace): Candidate[] {
  const kept = bare(part);
  // Moving a function would give it a name, and moving a reference would give it another meaning.
  if (isFunction(kept) || kept.type === 'ClassExpression' || kept.type === 'Super') return [];
  if ((kept.type === 'Identifier' || kept.type === 'MemberExpression') && isUsedAsReference(path)) return [];
  // In the head of a `for`, a bare `in` would start a `for...in`.
  const precedence =
    precedenceOf(part) < Precedence.unary && isInLoopHead(path) ? Precedence.sequence : precedenceOf(part);
  return [replaced(path, family, description, [part], precedence, inPlace)];
}

function isInLoopHead(path: Path): boolean {
  for (; path.parent !== path; path = path.parent) {
    if (path.key === 'init' && path.parent.node.type === 'ForStatement') return true;
  }
  return false;
}
