import { bare, dressed, field, textOf } from '../../common/nodes.ts';
import { OPERATIONS } from '../../common/operations.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { quoted } from '../../common/text.ts';
import { declaresPatternVariable } from '../flow.ts';
import { parenthesized, Precedence, precedenceOf, precedenceOfOperator } from '../precedence.ts';
import { isNumberLiteral, isStringLiteral, operatorOf } from '../syntax.ts';
import { declarationOf, kindOf, typeOfDeclaration } from '../types.ts';
import { becomes, operand, reducedTo, replaced, swapTable, withPart } from './change.ts';
import type { Change, Family, Impact, Mutator } from './change.ts';

const RELATIONS = '< <= >, <= < >, > >= <, >= > <';

const SWAPS: [Family, Map<string, string[]>][] = [
  ['ArithmeticOperator', swapTable('+ -, - +, * /, / *, % *')],
  ['EqualityOperator', swapTable(`${RELATIONS}, == !=, != ==`)],
  ['LogicalOperator', swapTable('&& ||, || &&')],
  ['BitwiseOperator', swapTable('& |, | &, << >>, >> <<, >>> << >>')],
];

const ASSIGNMENTS = swapTable(
  '+= -=, -= +=, *= /=, /= *=, %= *=, &= |= ^=, |= &= ^=, ^= |= &=, <<= >>=, >>= <<=, >>>= <<= >>=, ??= =',
);

const sidesOf = (node: Node) => node.children as [Node, Node, Node];
const isNull = (node: Node) => bare(node).type === 'null_literal';
const isLiteral = (node: Node) => bare(node).type.endsWith('_literal');

function withOperator(tree: Tree, node: Node, family: Family, operator: string, impact: Impact): Change {
  const [left, token, right] = sidesOf(node);
  const level = precedenceOfOperator(operator);
  const between = withPart(tree, { start: left.end, end: right.start }, token, operator);
  const code = operand(tree, left, level) + between + operand(tree, right, level + 1);
  return replaced(node, family, becomes(token.type, operator), code, impact, level);
}

function impactOfSwap(tree: Tree, node: Node, family: Family): Impact {
  const [left, { type: operator }, right] = sidesOf(node);
  if (family === 'LogicalOperator') return 'flow';
  if (operator === '==' || operator === '!=') {
    const provesNothing =
      [left, right].some((side) => kindOf(tree, side) === 'number') && !textOf(tree, node).includes('?');
    return provesNothing ? 'value' : 'flow';
  }
  // The quotient of two spans of time is a number, and so is the difference of two pointers.
  return family === 'ArithmeticOperator' && !kindOf(tree, left) && !kindOf(tree, right) ? 'type' : 'value';
}

function swapped(tree: Tree, node: Node): Change[] {
  const [left, { type: operator }, right] = sidesOf(node);
  const [family, table] = SWAPS.find(([, swaps]) => swaps.has(operator)) ?? [];
  if (!family || kindOf(tree, node) === 'string') return [];
  if (family === 'ArithmeticOperator' && kindOf(tree, right) === 'time') return [];
  if (family === 'LogicalOperator' && declaresPatternVariable(left)) return [];
  return table!.get(operator)!.map((to) => withOperator(tree, node, family, to, impactOfSwap(tree, node, family)));
}

function exclusiveOr(tree: Tree, node: Node): Change[] {
  const [left, , right] = sidesOf(node);
  const inverted = `~(${textOf(tree, node)})`;
  return [left, right].some((side) => kindOf(tree, side) === 'bool')
    ? [withOperator(tree, node, 'LogicalOperator', '==', 'value')]
    : [replaced(node, 'BitwiseOperator', 'the bits can be inverted', inverted, 'value', Precedence.unary)];
}

function mayBeNull(tree: Tree, expression: Node): boolean {
  const node = bare(expression);
  if (operatorOf(node) === '??') return mayBeNull(tree, field(node, 'right')!);
  const declaration = declarationOf(tree, node);
  if (declaration) return typeOfDeclaration(declaration)?.type === 'nullable_type';
  return node.type === 'as_expression' || /^[\w.]+\?[.[]|OrDefault\(/.test(textOf(tree, node));
}

function coalescing(tree: Tree, node: Node): Change[] {
  const [left, token, right] = sidesOf(node);
  const fallback = quoted(tree.text, right, 'value');
  const isStrykers = mayBeNull(tree, right) || right.type === 'collection_expression';
  const family = isStrykers ? 'NullCoalescing' : 'DroppedOperand';
  const isBare = isNumberLiteral(right) || right.type === 'boolean_literal';
  const changes = isBare ? [] : [reducedTo(tree, node, left, family, `the fallback ${fallback} can be deleted`)];
  if (right.type === 'throw_expression') return changes;
  changes.push(reducedTo(tree, node, right, 'NullCoalescing', `the fallback ${fallback} can be always used`));
  if (!mayBeNull(tree, right)) return changes;
  const level = precedenceOfOperator(token.type);
  const code = `${operand(tree, right, level + 1)} ?? ${operand(tree, left, level)}`;
  return [...changes, replaced(node, 'NullCoalescing', 'the sides of `??` can change places', code, 'type', level)];
}

function droppedOperand(tree: Tree, node: Node): Change[] {
  const [left, { type: operator }, right] = sidesOf(node);
  if (!OPERATIONS[operator] || kindOf(tree, right) === 'time') return [];
  const isText = kindOf(tree, node) === 'string';
  const [kept, dropped] = isLiteral(left) && !isLiteral(right) && !isText ? [right, left] : [left, right];
  // A literal's own mutant already empties it.
  if (isStringLiteral(bare(dropped))) return [];
  const description = isText
    ? `${quoted(tree.text, dropped, 'a part')} can be left out of the text`
    : `the ${OPERATIONS[operator]} can be deleted`;
  return [reducedTo(tree, node, kept, 'DroppedOperand', description)];
}

export const binaryChanges: Mutator = (node, tree) => {
  const [, { type: operator }, right] = sidesOf(node);
  if (operator === '??') return isNull(right) ? [] : coalescing(tree, node);
  return operator === '^' ? exclusiveOr(tree, node) : [...swapped(tree, node), ...droppedOperand(tree, node)];
};

export const assignmentChanges: Mutator = (node, tree) => {
  const [left, token, right] = sidesOf(node);
  if (token.type === '+=' && [left, right].some((side) => kindOf(tree, side) === 'string')) return [];
  return (ASSIGNMENTS.get(token.type) ?? []).map((to) => {
    const [code, impact] = [withPart(tree, node, token, to), to === '=' ? 'type' : 'value'] as const;
    return replaced(node, 'AssignmentOperator', becomes(token.type, to), code, impact, precedenceOf(node));
  });
};

export const unaryChanges: Mutator = (node, tree) => {
  const isPrefix = node.type === 'prefix_unary_expression';
  const [token, argument] = (isPrefix ? node.children : node.children.toReversed()) as [Node, Node];
  const sign = token.type;
  if (sign === '++' || sign === '--') {
    const to = sign === '++' ? '--' : '++';
    return [replaced(node, 'UpdateOperator', becomes(sign, to), withPart(tree, node, token, to), 'value')];
  }
  if (isPrefix && (sign === '-' || sign === '+')) {
    const flipped = (sign === '-' ? '+' : '-') + parenthesized(textOf(tree, argument), argument.type === node.type);
    // `a+-b` must not become `a++b`.
    const code = parenthesized(flipped, tree.text[node.start - 1] === flipped[0]);
    return [replaced(node, 'UnaryOperator', 'the sign can be flipped', code, 'value', Precedence.unary)];
  }
  if (!isPrefix || (sign !== '!' && sign !== '~') || declaresPatternVariable(node)) return [];
  const family = sign === '!' ? 'BooleanLiteral' : 'UnaryOperator';
  const change = reducedTo(tree, node, argument, family, `the \`${sign}\` can be deleted`);
  return [sign === '!' ? { ...change, impact: 'flow' } : change];
};

export const checkedChanges: Mutator = (node, tree) =>
  operatorOf(node) === 'checked'
    ? [reducedTo(tree, node, node.children[2]!, 'Checked', 'the check for overflow can be deleted')]
    : [];

export const awaitChanges: Mutator = (node, tree) => {
  if (node.parent!.type !== 'expression_statement') return [];
  const code = `_ = ${textOf(tree, node.children[1])}`;
  return [replaced(node, 'DroppedAwait', 'the `await` can be deleted', code, 'type')];
};

export const nullConditionalChanges: Mutator = (node, tree) => {
  const [before, mark] = sidesOf(node);
  let chain = node;
  while (
    chain.parent!.children[0] === chain &&
    precedenceOf(chain.parent!) === Precedence.primary &&
    chain.parent!.type.endsWith('_expression')
  )
    chain = chain.parent!;
  // Without its `?` a number has no need of `??`, and the compiler says so.
  const { parent } = dressed(chain);
  if (operatorOf(parent!) === '??' && kindOf(tree, field(parent, 'right')!) !== 'string') return [];
  const description = `the \`?\` after ${quoted(tree.text, before, 'the value')} can be deleted`;
  return [replaced(node, 'NullConditional', description, withPart(tree, node, mark, ''), 'type')];
};

export const isPatternChanges: Mutator = (node, tree) => {
  const pattern = field(node, 'pattern')!;
  if (declaresPatternVariable(pattern)) return [];
  const isNegated = pattern.type === 'negated_pattern';
  const code = isNegated
    ? withPart(tree, node, pattern, textOf(tree, pattern.children[1]))
    : // `is not` needs C# 9.
      `!(${textOf(tree, node)})`;
  const description = isNegated ? becomes('is not', 'is') : becomes('is', 'is not');
  return [replaced(node, 'EqualityOperator', description, code, 'flow', Precedence.relational)];
};

export const relationalPatternChanges: Mutator = (node, tree) => {
  const token = node.children[0]!;
  return swapTable(RELATIONS)
    .get(token.type)!
    .map((to) => replaced(node, 'EqualityOperator', becomes(token.type, to), withPart(tree, node, token, to), 'flow'));
};

export const logicalPatternChanges: Mutator = (node, tree) => {
  const [left, token, right] = sidesOf(node);
  // No value equals two constants, and the compiler knows it.
  const isConstant = (side: Node): boolean =>
    side.type === 'constant_pattern' || (side.type === 'or_pattern' && isConstant(side.children[2]!));
  if (token.type === 'or' ? isConstant(left) && isConstant(right) : declaresPatternVariable(node)) return [];
  const to = token.type === 'or' ? 'and' : 'or';
  const side = (part: Node) => parenthesized(textOf(tree, part), part.type === 'or_pattern');
  const code = parenthesized(`${side(left)} ${to} ${side(right)}`, node.parent!.type === 'and_pattern');
  return [replaced(node, 'LogicalOperator', becomes(token.type, to), code, 'flow')];
};
