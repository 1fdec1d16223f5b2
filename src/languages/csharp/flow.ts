import { contains } from '../../model/mutant.ts';
import { bare, closest, descendants, field, parts, textOf } from '../common/nodes.ts';
import type { Node, Tree } from '../common/syntax-tree.ts';
import { childOfType, functionOf, initializerOf, isFunction, isJump, isLambda, isLoop } from './syntax.ts';
import { isMember, isStatement, ownCode, ownerOfBody, resultType } from './syntax.ts';

export function isEndless(tree: Tree, loop: Node): boolean {
  const condition = field(loop, 'condition');
  return loop.type !== 'foreach_statement' && (!condition || textOf(tree, bare(condition)) === 'true');
}

const isYieldBreak = (node: Node) => node.type === 'yield_statement' && node.children[1]!.type === 'break';

export const leaves = (node: Node): boolean => isJump(node) || isYieldBreak(node);

function isBrokenOutOf(statement: Node, deleted: Node | undefined): boolean {
  const isTarget = (node: Node) => isLoop(node) || node.type === 'switch_statement' || isFunction(node);
  return descendants(statement, (node) => isTarget(node) || node === deleted).some(
    (node) => node.type === 'break_statement' && node !== deleted,
  );
}

/** Whether control can reach the end of a statement, once another is deleted. In doubt it cannot. */
function completes(tree: Tree, node: Node | undefined, deleted?: Node): boolean {
  if (!node || node === deleted) return true;
  const does = (part: Node | undefined) => completes(tree, part, deleted);
  if (leaves(node)) return false;
  if (isLoop(node)) return !isEndless(tree, node) || isBrokenOutOf(node, deleted);
  switch (node.type) {
    case 'if_statement':
      return does(field(node, 'consequence')) || does(field(node, 'alternative'));
    case 'switch_statement': {
      const hasDefault = parts(field(node, 'body')).some((section) => /^default|var_pattern/.test(labelOf(section)));
      return !hasDefault || isBrokenOutOf(node, deleted);
    }
    case 'try_statement':
      return parts(node).some((part) => part.type !== 'finally_clause' && does(part));
    case 'local_function_statement':
      return true;
    default:
      return parts(node)
        .filter((part) => isStatement(part) || part.type.startsWith('preproc_'))
        .every(does);
  }
}

const labelOf = ({ children: [word, pattern] }: Node) => `${word?.type} ${pattern?.type}`;

const returnsValue = (node: Node) => node.type === 'return_statement' && node.children.length > 2;
const yields = (node: Node) => node.type === 'yield_statement';

/** How a function's block or `=>` clause must end. */
export function endingOf(tree: Tree, body: Node): 'value' | 'yield' | 'void' {
  const owner = ownerOfBody(body)!;
  const code = ownCode(body);
  if (code.some(yields)) return 'yield';
  if (isLambda(owner)) return code.some(returnsValue) ? 'value' : 'void';
  return resultType(tree, owner) === 'void' ? 'void' : 'value';
}

function bodyAround(node: Node): Node | undefined {
  return closest(node, (around) => ownerOfBody(around) !== undefined);
}

/** Whether the compiler is sure to miss a statement: a function would lack its result, or a `case` its end. */
export function isIndispensable(tree: Tree, statement: Node): boolean {
  const inside = ownCode(statement);
  if (!inside.some((node) => leaves(node) || yields(node))) return false;
  const section = closest(statement, (around) => around.type === 'switch_section' || isFunction(around));
  if (section?.type === 'switch_section' && completes(tree, section, statement)) return true;
  const body = bodyAround(statement);
  if (!body) return false;
  const ending = endingOf(tree, body);
  if (ending === 'yield') return ownCode(body).every((node) => !yields(node) || contains(statement, node));
  return ending === 'value' && completes(tree, body, statement);
}

/** Whether the delegate types that a lambda fits could depend on a statement of it. */
export function typesLambda(tree: Tree, statement: Node): boolean {
  const body = bodyAround(statement);
  if (!body || !isLambda(body.parent)) return false;
  return ownCode(statement).some(returnsValue) || (!completes(tree, body) && completes(tree, body, statement));
}

const DESIGNATES = /^(?:declaration_expression|(?:declaration|recursive|var|list|tuple)_pattern|\w+_designation)$/;

/** The names that patterns, `out var` and deconstructions declare in a node, for code outside the node as well. */
export function designations(node: Node): Node[] {
  const isScope = (inner: Node) => isFunction(inner) || isStatement(inner) || inner.type === 'switch_expression_arm';
  return descendants(node, isScope).filter((inner) => inner.field === 'name' && DESIGNATES.test(inner.parent!.type));
}

export function declaresPatternVariable(node: Node): boolean {
  return designations(node).some(({ parent }) => parent!.type !== 'declaration_expression');
}

const hasOut = (tree: Tree, node: Node) => node.children.some((child) => textOf(tree, child) === 'out');

/** The variables of a member that the compiler must see assigned before they are read. */
function unassignedIn(tree: Tree, member: Node): Set<string> {
  const names = descendants(member).filter(({ field: role, parent }) => {
    if (role !== 'name') return false;
    if (parent!.type === 'variable_declarator') return !initializerOf(parent!);
    if (parent!.type === 'parameter') return hasOut(tree, parent!);
    return DESIGNATES.test(parent!.type) && parent!.type !== 'tuple_pattern';
  });
  return new Set(names.map((name) => textOf(tree, name)));
}

const unassigned = new WeakMap<Node, Set<string>>();

function unassignedAround(tree: Tree, node: Node): Set<string> {
  const member = closest(node, isMember) ?? tree.root;
  return unassigned.getOrInsertComputed(member, () => unassignedIn(tree, member));
}

function isInStructConstructor(node: Node): boolean {
  const owner = functionOf(node);
  return owner?.type === 'constructor_declaration' && childOfType(owner.parent!.parent, 'struct') !== undefined;
}

/** Whether code gives a variable the value that the compiler demands for it. */
export function assignsFirst(tree: Tree, node: Node): boolean {
  const names = unassignedAround(tree, node);
  const isFirst = (target: Node) =>
    isInStructConstructor(node) ||
    descendants(target).some((name) => name.type === 'identifier' && names.has(textOf(tree, name)));
  return ownCode(node).some((inner) => {
    if (inner.type === 'argument') return hasOut(tree, inner) && isFirst(inner);
    if (inner.type === 'assignment_expression') return inner.children[1]!.type === '=' && isFirst(inner.children[0]!);
    return inner.field === 'name' && DESIGNATES.test(inner.parent!.type) && inner.parent!.type !== 'tuple_pattern';
  });
}

/** Whether a change to the paths through code could make the compiler complain about other code. */
export function bearsOnFlow(tree: Tree, node: Node): boolean {
  if (assignsFirst(tree, node)) return true;
  if (node.field === 'condition' && isLoop(node.parent)) return isEndless(tree, node.parent!);
  return (
    isStatement(node) &&
    ownCode(node).some(leaves) &&
    (unassignedAround(tree, node).size > 0 || isInStructConstructor(node))
  );
}
