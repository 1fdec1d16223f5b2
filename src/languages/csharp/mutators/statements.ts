import { closest, field, parts, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { quoted } from '../../common/text.ts';
import { designations, endingOf, isEndless, isIndispensable, leaves, typesLambda } from '../flow.ts';
import { isFunction, isLoop, ownCode, ownerOfBody, resultType } from '../syntax.ts';
import type { Change, Family, Mutator } from './change.ts';

function deletion(tree: Tree, node: Node, family: Family, description: string, replacement: string): Change {
  return { node, family, description, replacement, impact: typesLambda(tree, node) ? 'type' : 'flow' };
}

const isOut = (tree: Tree, node: Node) => textOf(tree, node.children[0]) === 'out';

/** The least that a function can do and still compile. */
function emptyBody(tree: Tree, body: Node, owner: Node): string {
  // Only a file that shows it has nullable references is sure to be C# 8, and only there is `default` a warning.
  const nothing = /\b(?:string|object|T)\?|#nullable|^namespace .*;/m.test(tree.text) ? 'default!' : 'default';
  const outs = parts(field(owner, 'parameters'))
    .filter((parameter) => isOut(tree, parameter))
    .map((parameter) => `${textOf(tree, field(parameter, 'name'))} = ${nothing};`);
  const ending = { value: [`return ${nothing};`], yield: ['yield break;'], void: [] }[endingOf(tree, body)];
  return ['{', ...outs, ...ending, '}'].join(' ');
}

export const blockChanges: Mutator = (node, tree) => {
  if (parts(node).length === 0) return [];
  const owner = ownerOfBody(node);
  if (owner) {
    if (resultType(tree, owner)?.startsWith('ref ')) return [];
    return [
      deletion(tree, node, 'BlockStatement', 'the body of the function can be deleted', emptyBody(tree, node, owner)),
    ];
  }
  const isAllOfLoop = isLoop(node.parent) && isEndless(tree, node.parent!);
  return isAllOfLoop || isIndispensable(tree, node)
    ? []
    : [deletion(tree, node, 'BlockStatement', 'the block can be emptied', '{ }')];
};

/** Stryker.NET leaves alone whatever assigns, and jumps in a `switch`. */
function familyOf(tree: Tree, node: Node): Family {
  if (leaves(node)) {
    const isInSwitch =
      closest(node, (around) => around.type === 'switch_section' || isFunction(around))?.type === 'switch_section';
    return isInSwitch ? 'DeletedStatement' : 'Statement';
  }
  const assigns = (inner: Node) =>
    inner.type === 'assignment_expression' || (inner.type === 'argument' && isOut(tree, inner));
  return node.type === 'expression_statement' && ownCode(node).some(assigns) ? 'DeletedStatement' : 'Statement';
}

export const statementChanges: Mutator = (node, tree) => {
  if (node.type === 'return_statement' && node.children.length > 2) return [];
  if (designations(node).length > 0 || isIndispensable(tree, node)) return [];
  const code = { start: node.start, end: node.end - 1 };
  const name = quoted(tree.text, code, node.type === 'throw_statement' ? 'the `throw`' : 'the statement');
  return [deletion(tree, node, familyOf(tree, node), `${name} can be deleted`, '{ }')];
};
