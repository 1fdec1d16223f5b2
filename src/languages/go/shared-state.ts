import { closest, descendants, field, parts, textOf } from '../common/nodes.ts';
import type { Node, Tree } from '../common/syntax-tree.ts';
import type { Names } from './names.ts';
import { calleeOf, isFunction } from './syntax.ts';

/** Calls that change what they are called on or given, or the state of the process. */
const CHANGES =
  /(^|\.)(delete|clear|Do|Store|LoadOrStore|Swap|CompareAndSwap|Put|Push\w*|Delete|Reset|Seed|Chdir|(Add|Set|Unset|Register|Handle)\w*)$/;

function rootOf(node: Node): Node {
  const inner = field(node, 'operand') ?? (node.type === 'parenthesized_expression' ? parts(node)[0] : undefined);
  return inner ? rootOf(inner) : node;
}

/**
 * Makes a function that tells whether a change could be hidden by what an earlier test left in the package's
 * variables. That is so in a function that writes to them, in one that calls such a function, and for a call of a
 * function of another file that is made only for its effect.
 */
export function orderSensitivity(tree: Tree, names: Names): (node: Node) => boolean {
  const isShared = (node: Node | undefined) => {
    const root = node && rootOf(node);
    return (
      root?.type === 'identifier' && textOf(tree, root) !== '_' && !closest(names.bindingOf(root)?.name, isFunction)
    );
  };
  function writes(node: Node): boolean {
    if (node.type === 'assignment_statement') return parts(field(node, 'left')).some(isShared);
    if (node.type === 'inc_statement' || node.type === 'dec_statement') return isShared(parts(node)[0]);
    if (node.type === 'unary_expression') return node.children[0]!.type === '&' && isShared(parts(node)[0]);
    const callee = calleeOf(tree, node);
    return (
      CHANGES.test(callee) &&
      isShared(callee.includes('.') ? field(node, 'function') : parts(field(node, 'arguments'))[0])
    );
  }

  const functions = parts(tree.root).filter(isFunction);
  const callers = new Map<string, Node[]>();
  const writers = new Set<Node>();
  for (const top of functions) {
    for (const node of descendants(top)) {
      if (writes(node)) writers.add(top);
      const name = calleeOf(tree, node).split('.').at(-1);
      if (name) callers.getOrInsert(name, []).push(top);
    }
  }
  for (const writer of writers)
    for (const caller of callers.get(textOf(tree, field(writer, 'name'))) ?? []) writers.add(caller);

  return (node) => {
    if (writers.has(closest(node, ({ parent }) => parent === tree.root)!)) return true;
    const call = closest(node, ({ type }) => type === 'expression_statement' || type === 'statement_list');
    return call?.type === 'expression_statement' && isShared(field(parts(call)[0], 'function'));
  };
}
