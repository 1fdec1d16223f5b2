import type { Span } from '../../../model/mutant.ts';
import { closest, descendants, field, parts, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { isBoolean } from '../kinds.ts';
import { isCondition, isDeclaration, isFunction, isLogical, unlabelled } from '../syntax.ts';

/**
 * The code of which a mutant's switch chooses a changed copy. Nothing is known of types, so it is one that can be
 * chosen without naming any.
 * - `condition`: a boolean, chosen with `&&` and `||`.
 * - `statements`: chosen with `if`. A declaration takes the rest of its block with it, to keep its names in scope.
 * - `value`: an expression of the top level that is harmless to work out both ways.
 */
export interface Host extends Span {
  kind: 'condition' | 'statements' | 'value';
  node: Node;
}

const hosting = (kind: Host['kind'], node: Node, end = node.end): Host => ({ kind, node, start: node.start, end });

function statementsFrom(node: Node, list: Node): Host {
  // `fallthrough` has to stay the last statement of its case.
  const last = parts(list).findLast((statement) => unlabelled(statement).type !== 'fallthrough_statement')!;
  return hosting('statements', node, last.end);
}

function inFunction(node: Node, tree: Tree): Host {
  if (node.type === 'statement_list') return statementsFrom(node, node);
  const isStatement = ({ type, parent, field: role }: Node) =>
    parent!.type === 'statement_list' ||
    parent!.type === 'labeled_statement' ||
    (role === 'alternative' && type === 'if_statement');
  const statement = closest(node, isStatement)!;
  if (isDeclaration(statement))
    return statementsFrom(
      statement,
      closest(statement, ({ type }) => type === 'statement_list')!,
    );
  const label = textOf(tree, field(statement.parent, 'label'));
  const needsLabel =
    label && new RegExp(`\\b(break|continue)\\s+${label}(?![\\p{L}\\d_])`, 'u').test(textOf(tree, statement));
  return hosting('statements', needsLabel ? statement.parent! : statement);
}

function isHarmless(node: Node): boolean {
  if (/^(\w+_literal|identifier)$/.test(node.type))
    return node.type !== 'func_literal' && node.type !== 'composite_literal';
  if (node.type === 'selector_expression') return field(node, 'operand')!.type === 'identifier';
  const isArithmetic =
    node.type === 'binary_expression' || (node.type === 'unary_expression' && /^[-+^]$/.test(node.children[0]!.type));
  return (isArithmetic || node.type === 'parenthesized_expression') && parts(node).every(isHarmless);
}

/** Making the literal calls nothing. */
function isInert(literal: Node): boolean {
  const isCall = ({ type, children }: Node) =>
    type === 'call_expression' || type === 'index_expression' || children[0]?.type === '<-';
  return !descendants(literal, isFunction).some(isCall);
}

function atTopLevel(node: Node, tree: Tree, replacement: string): Host | undefined {
  if (node.type === 'keyed_element') {
    const literal = closest(node, ({ type }) => type === 'composite_literal')!;
    return isInert(literal) ? hosting('value', literal) : undefined;
  }
  if (!isHarmless(node)) return undefined;
  const whole = closest(node, ({ parent }) => !isHarmless(parent!))!;
  // A changed copy is worked out with no mutant on too, and must not divide by zero then.
  const divisors = `${textOf(tree, whole)} ${replacement}`.match(/[/%]\s*\S+/g) ?? [];
  return divisors.every((divisor) => /^.\s*([1-9]|time\.)/.test(divisor)) ? hosting('value', whole) : undefined;
}

/** Nothing if the change can only be built as a patch. */
export function hostOf(node: Node, replacement: string, tree: Tree): Host | undefined {
  const frame = closest(node, (around) => isFunction(around) || around.type === 'const_declaration');
  const isLocal = closest(node, isFunction) !== undefined;
  if (frame?.type === 'const_declaration') return isLocal ? inFunction(frame, tree) : undefined;
  const isTruth = (around: Node) => isBoolean(around) || isCondition(around) || isLogical(around.parent);
  const nearest = closest(node, (around) => isTruth(around) || around.type === 'statement_list');
  if (nearest && nearest.type !== 'statement_list') return hosting('condition', nearest);
  return isLocal ? inFunction(node, tree) : atTopLevel(node, tree, replacement);
}
