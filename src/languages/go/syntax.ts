import { closest, field, fields, parts, textOf } from '../common/nodes.ts';
import type { Node, Tree } from '../common/syntax-tree.ts';

export const isFunction = ({ type }: Node) =>
  type === 'function_declaration' || type === 'method_declaration' || type === 'func_literal';
export const isString = ({ type }: Node) => type === 'interpreted_string_literal' || type === 'raw_string_literal';
export const isDeclaration = ({ type }: Node) => /^(short_var|var|const|type)_declaration$/.test(type);
export const operatorOf = (node: Node | undefined) => field(node, 'operator')?.type ?? '';
export const isComparison = (node: Node) =>
  node.type === 'binary_expression' && /^([<>]=?|[=!]=)$/.test(operatorOf(node));
export const isLogical = (node: Node | undefined) => /^(&&|\|\|)$/.test(operatorOf(node));

export function calleeOf(tree: Tree, node: Node | undefined): string {
  return node?.type === 'call_expression' ? textOf(tree, field(node, 'function')) : '';
}

export function statementsOf(holder: Node | undefined): Node[] {
  return parts(holder?.children.find(({ type }) => type === 'statement_list'));
}

export function unlabelled(statement: Node): Node {
  const inner = statement.type === 'labeled_statement' ? parts(statement)[1] : undefined;
  return inner ? unlabelled(inner) : statement;
}

/** What a `for` asks before each turn. */
export function loopCondition(loop: Node): Node | undefined {
  const head = parts(loop).find((part) => part.field !== 'body');
  return head?.type === 'for_clause' ? field(head, 'condition') : head?.type === 'range_clause' ? undefined : head;
}

/** The whole condition of an `if`, a `for`, or a case of a `switch` that has no tag. */
export function isCondition(node: Node): boolean {
  const { parent } = node;
  if (parent?.type === 'for_statement') return loopCondition(parent) === node;
  const clause = parent?.parent;
  return (
    node.field === 'condition' ||
    (clause?.type === 'expression_case' && parent!.field === 'value' && !field(clause.parent, 'value'))
  );
}

/** The types of a function's results, one for each value. */
export function resultTypes(owner: Node | undefined): Node[] {
  const result = field(owner, 'result');
  if (result?.type !== 'parameter_list') return result ? [result] : [];
  return parts(result).flatMap((one) => Array<Node>(fields(one, 'name').length || 1).fill(field(one, 'type')!));
}

/** Such as `Cart.Total`, or the name of a variable or constant at the top level. */
export function symbolOf(tree: Tree, node: Node): string {
  const top = closest(node, ({ parent }) => parent === tree.root)!;
  if (!isFunction(top))
    return textOf(
      tree,
      field(
        closest(node, ({ type }) => /^(var|const)_spec$/.test(type)),
        'name',
      ),
    );
  const receiver = /[\p{L}\d_]+/u.exec(textOf(tree, field(parts(field(top, 'receiver'))[0], 'type')))?.[0];
  return [receiver, textOf(tree, field(top, 'name'))].filter(Boolean).join('.');
}

/** The smallest statement or condition that holds the node. */
export function statementOf(node: Node): Node {
  const isWhole = (around: Node) =>
    around.parent?.type === 'statement_list' ||
    /^(var|const)_spec$|^statement_list$/.test(around.type) ||
    isCondition(around);
  return closest(node, isWhole) ?? node;
}

/** Whether the compiler needs this statement or block to end in a `return` or the like, to see that a result is given. */
export function mustTerminate(node: Node): boolean {
  const { parent } = node;
  if (!parent) return false;
  if (isFunction(parent)) return node.field === 'body' && field(parent, 'result') !== undefined;
  if (parent.type === 'for_statement') return false;
  if (parent.type === 'statement_list' && parts(parent).findLast(({ type }) => type !== 'empty_statement') !== node)
    return false;
  return node.field !== 'initializer' && node.field !== 'communication' && mustTerminate(parent);
}
