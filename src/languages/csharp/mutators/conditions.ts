import { bare, dressed, field, parts, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { quoted } from '../../common/text.ts';
import { declaresPatternVariable, designations } from '../flow.ts';
import { Precedence } from '../precedence.ts';
import { operatorOf } from '../syntax.ts';
import { mayBeConstantNumber } from '../types.ts';
import { operand, replaced, type Change, type Family, type Mutator } from './change.ts';

const isLogical = (node: Node) => node.type === 'binary_expression' && /^(?:&&|\|\|)$/.test(operatorOf(node));

function forced(tree: Tree, node: Node, family: Family, value: boolean, code = String(value)): Change {
  const description = `${quoted(tree.text, node, 'the condition')} can be always ${value}`;
  return replaced(node, family, description, code, 'flow', Precedence.unary);
}

/** `if (false)` makes unreachable code, which is an error where warnings are. The compiler does not see through this. */
export const opaque = (value: boolean) => `bool.Parse("${value}")`;

function negated(tree: Tree, node: Node): Change[] {
  const inner = bare(node);
  const isOperatorsJob = inner.type === 'is_pattern_expression' || /^(?:!|[=!]=)$/.test(operatorOf(inner));
  if (isOperatorsJob || inner.type === 'boolean_literal' || declaresPatternVariable(node)) return [];
  const description = `${quoted(tree.text, node, 'the condition')} can be negated`;
  return [replaced(node, 'BooleanLiteral', description, `!${operand(tree, node, Precedence.unary)}`, 'flow')];
}

/** For any expression that decides something. */
export const conditionChanges: Mutator = (node, tree) => {
  const holder = node.parent!;
  const decides = node.field === 'condition' ? holder.type : undefined;
  const negation = decides === 'if_statement' || decides === 'while_statement' ? negated(tree, node) : [];
  const around = dressed(node).parent!;
  const isOperand = isLogical(around) && node.named && node.type !== 'parenthesized_expression' && !isLogical(node);
  const isFilter = /^(?:when|where|catch_filter)_clause$/.test(holder.type) && parts(holder)[0] === node;
  const isForced = isOperand || isFilter || decides === 'if_statement' || decides === 'conditional_expression';
  if (!isForced || bare(node).type === 'boolean_literal' || designations(node).length > 0) return negation;
  if (isOperand) return [forced(tree, node, 'ForcedGuard', operatorOf(around) === '&&')];
  if (isFilter) return [forced(tree, node, 'ForcedGuard', true, opaque(true))];
  if (decides === 'if_statement')
    return [...[true, false].map((value) => forced(tree, node, 'ForcedGuard', value, opaque(value))), ...negation];
  const mayBeConstant = ['consequence', 'alternative'].every((role) => mayBeConstantNumber(tree, field(holder, role)!));
  const impact = mayBeConstant ? 'type' : 'flow';
  return [true, false].map((value) => ({ ...forced(tree, node, 'ConditionalExpression', value), impact }));
};

export const booleanChanges: Mutator = (node, tree) => {
  const value = textOf(tree, node);
  const to = value === 'true' ? 'false' : 'true';
  const isPassedOn = /^(?:argument|assignment_expression|variable_declarator)$/.test(node.parent!.type);
  return [replaced(node, 'BooleanLiteral', `\`${value}\` can become \`${to}\``, to, isPassedOn ? 'value' : 'flow')];
};
