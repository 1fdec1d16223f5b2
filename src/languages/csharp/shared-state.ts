import { closest, descendants, textOf } from '../common/nodes.ts';
import type { Node, Tree } from '../common/syntax-tree.ts';
import { calleeOf, hasModifier, initializerOf, isMember, operatorOf } from './syntax.ts';
import { declarationOf } from './types.ts';

const STORES =
  /^(?:Add|TryAdd|GetOrAdd|GetOrCreate|Insert|Remove|TryRemove|Clear|Push|Pop|Enqueue|Dequeue|Set|TryUpdate|Append|Register)/;

/** What a node writes to, if it is an assignment, a step, a `ref` argument or a call that stores. */
function targetOf(tree: Tree, node: Node): Node | undefined {
  switch (node.type) {
    case 'assignment_expression':
      return node.children[0];
    case 'prefix_unary_expression':
    case 'postfix_unary_expression':
      return /^(?:\+\+|--)$/.test(operatorOf(node)) ? node.children.find(({ named }) => named) : undefined;
    case 'argument':
      return /^(?:ref|out)$/.test(operatorOf(node)) ? node.children.at(-1) : undefined;
    case 'invocation_expression':
      return STORES.test(textOf(tree, calleeOf(node).name)) ? calleeOf(node).receiver : undefined;
    default:
      return undefined;
  }
}

function isStatic(tree: Tree, target: Node, isAssigned: boolean): boolean {
  if (target.type !== 'identifier')
    return target.type.endsWith('_access_expression') && isStatic(tree, target.children[0]!, isAssigned);
  const declaration = declarationOf(tree, target);
  // `Settings.Current = x`, where `Settings` is nothing that this file declares, is most likely a class.
  if (!declaration)
    return isAssigned && target.parent!.type === 'member_access_expression' && /^[A-Z]/.test(textOf(tree, target));
  const holder = declaration.type === 'variable_declarator' ? declaration.parent!.parent : declaration;
  return isMember(holder) && hasModifier(tree, holder, 'static');
}

function makesStaticState(tree: Tree, member: Node): boolean {
  const runsOnce = /^(?:constructor|field|event_field)_/.test(member.type) || initializerOf(member) !== undefined;
  if (runsOnce && hasModifier(tree, member, 'static')) return true;
  return descendants(member).some((node) => {
    const target = targetOf(tree, node);
    return target !== undefined && isStatic(tree, target, node.type === 'assignment_expression');
  });
}

/** Makes a function that tells whether a node is in a member whose work outlives a test. */
export function orderSensitivity(tree: Tree): (node: Node) => boolean {
  const known = new Map<Node, boolean>();
  return (node) => {
    const member = closest(node, isMember);
    return member !== undefined && known.getOrInsertComputed(member, () => makesStaticState(tree, member));
  };
}
