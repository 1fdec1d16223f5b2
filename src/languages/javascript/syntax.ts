import type { ArrowFunctionExpression, Function as FunctionNode, Node } from 'oxc-parser';
import type { Span } from '../../model/mutant.ts';

export { boundNames } from '../../probe/bound-names.ts';

export type NodeOf<Type extends Node['type']> = Node & { type: Type };
export type AnyFunction = FunctionNode | ArrowFunctionExpression;

export function isFunction(node: Node): node is AnyFunction {
  const { type } = node;
  return type === 'ArrowFunctionExpression' || type === 'FunctionExpression' || type === 'FunctionDeclaration';
}

const LOOPS = ['ForStatement', 'ForInStatement', 'ForOfStatement', 'WhileStatement', 'DoWhileStatement'] as const;
const loopTypes = new Set<string>(LOOPS);

export function isLoop(node: Node): node is NodeOf<(typeof LOOPS)[number]> {
  return loopTypes.has(node.type);
}

const WRAPPERS = [
  'ParenthesizedExpression',
  'TSAsExpression',
  'TSSatisfiesExpression',
  'TSNonNullExpression',
  'TSTypeAssertion',
  'TSInstantiationExpression',
] as const;
const wrapperTypes = new Set<string>(WRAPPERS);

/** Parentheses and casts, which do nothing at run time. */
export function isWrapper(node: Node): node is NodeOf<(typeof WRAPPERS)[number]> {
  return wrapperTypes.has(node.type);
}

/** The expression under any parentheses and casts, and under the mark that ends an optional chain. */
export function bare(node: Node): Node {
  while (isWrapper(node) || node.type === 'ChainExpression') node = node.expression;
  return node;
}

export function isString(node: Node): boolean {
  return node.type === 'TemplateLiteral' || (node.type === 'Literal' && typeof node.value === 'string');
}

/** `a.b.c` for a plain path of names, with `?` for a root that has no name. */
export function dottedName(expression: Node): string {
  const node = bare(expression);
  if (node.type === 'Identifier') return node.name;
  if (node.type === 'ThisExpression') return 'this';
  if (node.type === 'MetaProperty') return `${node.meta.name}.${node.property.name}`;
  if (node.type !== 'MemberExpression' || node.computed) return '?';
  return `${dottedName(node.object)}.${node.property.name}`;
}

export function keyName(member: { key: Node; computed: boolean }): string | undefined {
  const { key } = member;
  if (key.type === 'Literal') return String(key.value);
  if (key.type === 'PrivateIdentifier') return `#${key.name}`;
  return key.type === 'Identifier' && !member.computed ? key.name : undefined;
}

export function isDirective(node: Node): boolean {
  return node.type === 'ExpressionStatement' && typeof node.directive === 'string';
}

const TRIVIA = /\s+|\/\/.*|\/\*[^]*?\*\//y;

/** The offset of the first token at or after `offset`. */
export function nextToken(text: string, offset: number): number {
  for (TRIVIA.lastIndex = offset; TRIVIA.test(text);) offset = TRIVIA.lastIndex;
  return offset;
}

/** The token of a known length that follows `offset`. */
export function tokenAfter(text: string, offset: number, length: number): Span {
  const start = nextToken(text, offset);
  return { start, end: start + length };
}

export function mentions(text: string, name: string): boolean {
  return new RegExp(`(?<![\\w$])${name.replaceAll('$', '\\$')}(?![\\w$])`).test(text);
}

/** The index of the first item that starts at or after `offset`, in a list sorted by start. */
export function firstFrom(items: readonly { start: number }[], offset: number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (items[middle]!.start < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}
