import { field } from '../common/nodes.ts';
import type { Node } from '../common/syntax-tree.ts';

export const Precedence = { assignment: 0, conditional: 1, relational: 9, range: 14, unary: 15, primary: 16 } as const;

const LEVELS = ['??', '||', '&&', '|', '^', '&', '== !=', '< > <= >= is as', '<< >> >>>', '+ -', '* / %'];
const OF_OPERATOR = new Map(LEVELS.flatMap((level, index) => level.split(' ').map((sign) => [sign, index + 2])));

export const precedenceOfOperator = (operator: string): number => OF_OPERATOR.get(operator)!;

const OF_TYPE: Partial<Record<string, number>> = {
  assignment_expression: Precedence.assignment,
  lambda_expression: Precedence.assignment,
  query_expression: Precedence.assignment,
  throw_expression: Precedence.assignment,
  conditional_expression: Precedence.conditional,
  is_expression: Precedence.relational,
  is_pattern_expression: Precedence.relational,
  as_expression: Precedence.relational,
  switch_expression: Precedence.range - 1,
  with_expression: Precedence.range - 1,
  range_expression: Precedence.range,
  prefix_unary_expression: Precedence.unary,
  cast_expression: Precedence.unary,
  await_expression: Precedence.unary,
};

/** Expressions that go on after their first child, which must be primary. */
export const POSTFIXES = new Set([
  'member_access_expression',
  'conditional_access_expression',
  'element_access_expression',
  'invocation_expression',
  'postfix_unary_expression',
]);

export function precedenceOf(node: Node): number {
  if (node.type === 'binary_expression') return precedenceOfOperator(field(node, 'operator')!.type);
  return OF_TYPE[node.type] ?? Precedence.primary;
}

/** What an expression needs in order to stand in the node's place without parentheses. */
export function precedenceNeeded(node: Node): number {
  const parent = node.parent!;
  const isFirst = parent.children[0] === node;
  if (POSTFIXES.has(parent.type)) return Precedence.primary;
  if (parent.type === 'interpolation') return Precedence.conditional + 1;
  if (parent.type === 'conditional_expression') return isFirst ? Precedence.conditional + 1 : 0;
  if (parent.type.endsWith('_pattern')) return Precedence.relational + 1;
  if (parent.type === 'binary_expression') {
    const isAgainstGrain = isFirst === (field(parent, 'operator')!.type === '??');
    return precedenceOf(parent) + Number(isAgainstGrain);
  }
  const level = precedenceOf(parent);
  return level === Precedence.primary ? 0 : level;
}

export function parenthesized(code: string, isNeeded: boolean): string {
  return isNeeded ? `(${code})` : code;
}
