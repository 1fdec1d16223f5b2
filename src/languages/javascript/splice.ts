import type { Node } from 'oxc-parser';
import type { Span } from '../../model/mutant.ts';
import type { Path } from './paths.ts';
import { nextToken } from './syntax.ts';

/** New text, or a stretch of the source that a mutant keeps. */
export type Piece = string | Span;

const BINARY_LEVELS = [
  '??',
  '||',
  '&&',
  '|',
  '^',
  '&',
  '== != === !==',
  '< <= > >= in instanceof',
  '<< >> >>>',
  '+ -',
  '* / %',
  '**',
];

/** How tightly each kind of expression binds. Binary operators lie between `assignment` and `unary`. */
export const Precedence = { sequence: 0, assignment: 1, unary: 20, postfix: 21, primary: 22 } as const;

const operatorLevels = new Map(
  BINARY_LEVELS.flatMap((operators, level) => operators.split(' ').map((operator) => [operator, level + 2] as const)),
);

export function precedenceOfOperator(operator: string): number {
  return operatorLevels.get(operator)!;
}

export function precedenceOf(node: Node): number {
  switch (node.type) {
    case 'SequenceExpression':
      return Precedence.sequence;
    case 'AssignmentExpression':
    case 'ArrowFunctionExpression':
    case 'ConditionalExpression':
    case 'YieldExpression':
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
      return Precedence.assignment;
    case 'BinaryExpression':
    case 'LogicalExpression':
      return precedenceOfOperator(node.operator);
    case 'UnaryExpression':
    case 'AwaitExpression':
    case 'TSTypeAssertion':
      return Precedence.unary;
    // These would take in a `.name` or `()` that followed them.
    case 'UpdateExpression':
    case 'ChainExpression':
    case 'NewExpression':
    case 'JSXElement':
    case 'JSXFragment':
    case 'TSInstantiationExpression':
      return Precedence.postfix;
    case 'Literal':
      return typeof node.value === 'number' ? Precedence.postfix : Precedence.primary;
    default:
      return Precedence.primary;
  }
}

export function parenthesized(pieces: Piece[], needed: boolean): Piece[] {
  return needed ? ['(', ...pieces, ')'] : pieces;
}

/** A node where an expression of at least this precedence must stand. */
export function operand(node: Node, precedence: number): Piece[] {
  return parenthesized([node], precedenceOf(node) < precedence);
}

/** The least precedence that can stand in a node's place without parentheses. */
export function precedenceNeeded({ node, parent: { node: parent }, key }: Path): number {
  switch (parent.type) {
    case 'LogicalExpression':
    case 'BinaryExpression':
      if (parent.operator === '**') return Precedence.postfix;
      // `??` cannot be mixed with `&&` or `||`.
      if (parent.operator === '??') return precedenceOfOperator('|');
      return precedenceOfOperator(parent.operator) + (key === 'right' ? 1 : 0);
    case 'ConditionalExpression':
      return key === 'test' ? precedenceOfOperator('??') : Precedence.assignment;
    case 'UnaryExpression':
    case 'AwaitExpression':
    case 'TSTypeAssertion':
      return Precedence.unary;
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
      return Math.min(precedenceOf(node), Precedence.unary);
    case 'TSNonNullExpression':
    case 'TSInstantiationExpression':
      return Precedence.primary;
    default:
      return ['object', 'callee', 'tag', 'superClass'].includes(key) ? Precedence.primary : Precedence.assignment;
  }
}

const WORD = /[\p{ID_Continue}$]/u;

function wouldFuse(left: string | undefined, right: string | undefined): boolean {
  if (left === undefined || right === undefined) return false;
  if (left === right && '+-/'.includes(left)) return true;
  return WORD.test(left) && WORD.test(right);
}

/** Joins code, with a space wherever two tokens would otherwise become one. */
export function joinCode(parts: string[]): string {
  let code = '';
  let last: string | undefined;
  for (const part of parts) {
    code += wouldFuse(last, part[0]) ? ` ${part}` : part;
    last = part.at(-1) ?? last;
  }
  return code;
}

/** The statement, arrow body or default export that begins with this node. */
function begunBy(path: Path): Path | undefined {
  for (; path.parent !== path; path = path.parent) {
    const { type, start } = path.parent.node;
    if (type === 'ExpressionStatement') return path.parent;
    if (type === 'ExportDefaultDeclaration' || (type === 'ArrowFunctionExpression' && path.key === 'body')) return path;
    if (start !== path.node.start) break;
  }
  return undefined;
}

function followsOpenStatement({ node, parent, key }: Path, text: string): boolean {
  const siblings: unknown = Reflect.get(parent.node, key);
  if (node.type !== 'ExpressionStatement' || !Array.isArray(siblings)) return false;
  const previous = (siblings as Node[])[siblings.indexOf(node) - 1];
  return previous !== undefined && text[previous.end - 1] !== ';';
}

const CONTINUES_EXPRESSION = /^[([`+\-/<*]/;
const STARTS_DECLARATION = /^(?:\{|(?:function|class|let|async\s+function)\b)/;

/** The text that stands for `pieces` over `span`, made safe against its neighbours and automatic semicolons. */
export function replacementText(text: string, path: Path, span: Span, pieces: Piece[]): string {
  let code = joinCode(pieces.map((piece) => (typeof piece === 'string' ? piece : text.slice(piece.start, piece.end))));
  const isExpression = path.statement !== path.node || path.key === 'test';
  if (isExpression && span.start === path.node.start) {
    const begun = begunBy(path);
    if (begun && STARTS_DECLARATION.test(code)) code = `(${code})`;
    if (begun && CONTINUES_EXPRESSION.test(code) && followsOpenStatement(begun, text)) code = `;${code}`;
  }
  const endsStatement = isExpression && span.end === path.statement.end && !isCondition(path);
  if (endsStatement && CONTINUES_EXPRESSION.test(text.charAt(nextToken(text, span.end)))) code += ';';
  if (wouldFuse(text[span.start - 1], code[0])) code = ` ${code}`;
  return wouldFuse(code.at(-1), text[span.end]) ? `${code} ` : code;
}

function isCondition(path: Path): boolean {
  while (path.node !== path.statement) path = path.parent;
  return path.key === 'test' || path.key === 'init' || path.key === 'left';
}
