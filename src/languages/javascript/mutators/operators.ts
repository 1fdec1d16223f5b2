import type { Node } from 'oxc-parser';
import { overwrite, wrap } from '../../common/edits.ts';
import { OPERATIONS } from '../../common/operations.ts';
import { Layer } from '../instrument/layers.ts';
import type { Path, Tree } from '../paths.ts';
import { operand, Precedence, precedenceOf, precedenceOfOperator, type Piece } from '../splice.ts';
import { bare, isString, tokenAfter, type NodeOf } from '../syntax.ts';
import { quoted } from '../../common/text.ts';
import { HELD, reducedTo, replaced, withToken, type Candidate, type Family, type InPlace } from './candidate.ts';

type Binary = NodeOf<'BinaryExpression' | 'LogicalExpression'>;

const SWAPS: [Family, Record<string, string[]>][] = [
  ['ArithmeticOperator', { '+': ['-'], '-': ['+'], '*': ['/'], '/': ['*'], '%': ['*'] }],
  ['BitwiseOperator', { '&': ['|'], '|': ['&'], '^': ['&'], '<<': ['>>'], '>>': ['<<'], '>>>': ['>>'] }],
  ['EqualityOperator', { '<': ['<=', '>='], '<=': ['<', '>'], '>': ['>=', '<='], '>=': ['>', '<'] }],
  ['EqualityOperator', { '==': ['!='], '!=': ['=='], '===': ['!=='], '!==': ['==='] }],
  ['LogicalOperator', { '&&': ['||'], '||': ['&&'], '??': ['&&'] }],
];
const swaps = new Map(
  SWAPS.flatMap(([family, table]) => Object.entries(table).map(([from, to]) => [from, { family, to }] as const)),
);

/** For each logical operator, when its right side is evaluated. */
const GOES_ON: Record<string, string> = { '&&': HELD, '||': `!${HELD}`, '??': `${HELD}==null` };

export function isComparison(node: Node): boolean {
  return node.type === 'BinaryExpression' && swaps.get(node.operator)?.family === 'EqualityOperator';
}

function operatorOf(node: Binary | NodeOf<'AssignmentExpression'>, text: string) {
  return tokenAfter(text, node.left.end, node.operator.length);
}

/** Turns `a + b` into a call of one of several functions, so that neither side is copied. `result` is of `l` and `r`. */
function asFunction(node: Binary, text: string, result: string, dropped?: Node): InPlace {
  return {
    frame: [
      wrap(node, '(', '', Layer.operationChoice),
      wrap(node, `(l,r)=>l ${node.operator} r)(`, ')', Layer.operation),
      overwrite(operatorOf(node, text), ','),
    ],
    edits: (on) => [
      wrap(node, `${on}?((l,r)=>${result}):`, '', Layer.alternative),
      ...(dropped ? [wrap(dropped, ` ${on}?0:`, '', Layer.operand)] : []),
    ],
  };
}

/** Turns `a && b` into a conditional, in which a mutant decides anew whether the right side is evaluated. */
function asConditional(node: Binary, text: string, goesOn: string): InPlace {
  return {
    frame: [
      wrap(node, `((${HELD}=`, `:${HELD})`, Layer.operation),
      wrap(node.left, '', ',', Layer.operand),
      overwrite(operatorOf(node, text), `${GOES_ON[node.operator]})?`),
    ],
    edits: (on) => [wrap(operatorOf(node, text), `${on}?${goesOn}:`, '', Layer.alternative)],
  };
}

function withOperator(node: Binary, text: string, operator: string): Piece[] {
  const level = precedenceOfOperator(operator);
  const { left, right } = node;
  const between = withToken({ start: left.end, end: right.start }, operatorOf(node, text), operator);
  return [...operand(left, level), ...between, ...operand(right, level + 1)];
}

function joinsStrings({ left, right }: Binary): boolean {
  const before = bare(left);
  return isString(bare(right)) || isString(before.type === 'BinaryExpression' ? bare(before.right) : before);
}

function droppedOperand(path: Path<Binary>, text: string): Candidate[] {
  const { node } = path;
  const { left, right, operator } = node;
  if (operator === '??') {
    const description = `the fallback ${quoted(text, right, 'value')} can be deleted`;
    return reducedTo(path, left, 'DroppedOperand', description, asConditional(node, text, 'false'));
  }
  if (!(operator in OPERATIONS)) return [];
  const keepsRight = bare(left).type === 'Literal' && bare(right).type !== 'Literal';
  const [kept, dropped] = keepsRight ? [right, left] : [left, right];
  // A literal's own mutant already empties it.
  if (isString(bare(dropped))) return [];
  const description = joinsStrings(node)
    ? `${quoted(text, dropped, 'a part')} can be left out of the text`
    : `the ${OPERATIONS[operator]} can be deleted`;
  return reducedTo(path, kept, 'DroppedOperand', description, asFunction(node, text, keepsRight ? 'r' : 'l', dropped));
}

export function binaryMutants(path: Path<Binary>, { text }: Tree): Candidate[] {
  const { node } = path;
  const swap = swaps.get(node.operator);
  if (!swap || (swap.family === 'ArithmeticOperator' && joinsStrings(node))) return droppedOperand(path, text);
  const swapped = swap.to.map((operator) =>
    replaced(
      path,
      swap.family,
      `\`${node.operator}\` can become \`${operator}\``,
      withOperator(node, text, operator),
      precedenceOfOperator(operator),
      node.type === 'LogicalExpression'
        ? asConditional(node, text, GOES_ON[operator]!)
        : asFunction(node, text, `l ${operator} r`),
    ),
  );
  return [...swapped, ...droppedOperand(path, text)];
}

export function assignmentMutants(path: Path<NodeOf<'AssignmentExpression'>>, { text }: Tree): Candidate[] {
  const { node } = path;
  const swap = swaps.get(node.operator.slice(0, -1));
  if (!swap || (swap.family !== 'LogicalOperator' && isString(bare(node.right)))) return [];
  const operator = `${swap.to[0]}=`;
  const pieces = withToken(node, operatorOf(node, text), operator);
  const description = `\`${node.operator}\` can become \`${operator}\``;
  return [replaced(path, 'AssignmentOperator', description, pieces, precedenceOf(node))];
}

/** Evaluates the argument of a prefix operator first, and then chooses the operator. */
function withPrefix(node: Node, from: string, to: string): InPlace {
  return {
    edits: (on) => [
      wrap(node, `(${HELD}=`, `,${on}?${to}${HELD}:${from} ${HELD})`, Layer.operation),
      overwrite({ start: node.start, end: node.start + from.length }, ''),
    ],
  };
}

export function unaryMutants(path: Path<NodeOf<'UnaryExpression'>>): Candidate[] {
  const { node } = path;
  const { operator, argument } = node;
  if (operator === '!' || operator === '~') {
    const family = operator === '!' ? 'BooleanLiteral' : 'UnaryOperator';
    return reducedTo(path, argument, family, `the \`${operator}\` can be deleted`, withPrefix(node, operator, ''));
  }
  if (operator !== '+' && operator !== '-') return [];
  const sign = operator === '+' ? '-' : '+';
  const inPlace = withPrefix(node, operator, sign);
  return [replaced(path, 'UnaryOperator', 'the sign can be flipped', [sign, argument], Precedence.unary, inPlace)];
}

export function updateMutants(path: Path<NodeOf<'UpdateExpression'>>): Candidate[] {
  const { operator, prefix, argument } = path.node;
  const opposite = operator === '++' ? '--' : '++';
  const pieces = prefix ? [opposite, argument] : [argument, opposite];
  return [replaced(path, 'UpdateOperator', `\`${operator}\` can become \`${opposite}\``, pieces, Precedence.postfix)];
}

export function awaitMutants(path: Path<NodeOf<'AwaitExpression'>>): Candidate[] {
  const { node } = path;
  return reducedTo(path, node.argument, 'DroppedAwait', 'the `await` can be deleted', withPrefix(node, 'await', ''));
}
