import { contains } from '../../model/mutant.ts';
import { bare, closest, descendants, field, textOf } from '../common/nodes.ts';
import type { Node, Tree } from '../common/syntax-tree.ts';
import { leaves } from './flow.ts';
import type { Change } from './mutators/change.ts';
import { functionOf, hasModifier, initializerOf, isMember, isStatement, isType } from './syntax.ts';
import { operatorOf, ownCode, statementOf } from './syntax.ts';
import { declarationOf, kindOf, typeOfDeclaration } from './types.ts';

/** The uses of names that a change deletes outright. */
function droppedNames(tree: Tree, { node, replacement }: Change): Node[] {
  const kept = new Set(replacement.match(/[\p{L}\d_]+/gu));
  return descendants(node).filter((inner) => inner.type === 'identifier' && !kept.has(textOf(tree, inner)));
}

const withThis = (name: Node) =>
  name.field === 'name' && name.parent!.children[0]!.type === 'this' ? name.parent! : name;

function isWritten(name: Node): boolean {
  const { field: role, parent } = withThis(name);
  if (parent!.type === 'assignment_expression') return role === 'left';
  const isInTarget = parent!.parent?.type === 'tuple_expression' && parent!.parent.field === 'left';
  return isInTarget || /^(?:out|ref|\+\+|--)$/.test(operatorOf(parent!));
}

const isRead = (name: Node) => !isWritten(name) || !/^(?:=|out)$/.test(operatorOf(withThis(name).parent!));

/** The uses of a declared name that a change leaves in a scope. */
function usesLeft(tree: Tree, scope: Node, declaration: Node, { node }: Change): Node[] {
  const name = field(declaration, 'name');
  const word = textOf(tree, name);
  return descendants(scope).filter(
    (use) => use.type === 'identifier' && use !== name && textOf(tree, use) === word && !contains(node, use),
  );
}

/** Whether the compiler would call a field never assigned, never used, or null after its constructor. */
function strandsField(tree: Tree, change: Change, use: Node): boolean {
  const declaration = declarationOf(tree, withThis(use));
  const holder = declaration?.type === 'variable_declarator' ? declaration.parent!.parent : declaration;
  const isPrimary = declaration?.type === 'parameter' && isType(declaration.parent!.parent);
  if (!declaration || !(isMember(holder) || isPrimary) || hasModifier(tree, holder, 'const')) return false;
  const value = initializerOf(declaration);
  const left = usesLeft(tree, closest(declaration, isType)!, declaration, change);
  if (isPrimary) return left.length === 0;
  const isHidden = !['public', 'protected'].some((word) => hasModifier(tree, holder, word));
  const isField = holder!.type !== 'property_declaration';
  if (isRead(use) && !left.some(isRead)) {
    const values = [value, ...left.map((write) => field(withThis(write).parent, 'right'))];
    const isConstant = (given: Node | undefined) => !given || /_literal$|^member_access/.test(given.type);
    if (holder!.type === 'event_field_declaration' || (isField && isHidden && values.every(isConstant))) return true;
  }
  if (!isWritten(use) || value) return false;
  const mayStayNull =
    typeOfDeclaration(declaration)?.type === 'nullable_type' ||
    /^(?:number|bool|time)$/.test(kindOf(tree, withThis(use)) ?? '');
  return (
    (functionOf(use)?.type === 'constructor_declaration' && !mayStayNull) ||
    (isField && !left.some(isWritten) && (isHidden || !hasModifier(tree, closest(declaration, isType), 'public')))
  );
}

/**
 * Whether a change is likely to draw a warning about a whole member. No copy of a body could show it, so where
 * warnings are errors the change is not made.
 */
export function warnsOfMember(tree: Tree, change: Change): boolean {
  if (change.impact === 'value') return false;
  return change.family === 'DeletedBody' || droppedNames(tree, change).some((use) => strandsField(tree, change, use));
}

/** Whether code could tell the compiler that something is null, or is not. */
function speaksOfNull(tree: Tree, node: Node): boolean {
  return descendants(node).some(
    (inner) =>
      /^(?:null_literal|(?:is|is_pattern|as|conditional_access|default|switch|invocation)_expression|\?\?=?)$/.test(
        inner.type,
      ) ||
      (/^[=!]=$/.test(inner.type) &&
        !inner.parent!.children.some((side) => side.named && /^(?:number|bool)$/.test(kindOf(tree, side) ?? ''))) ||
      (inner.field === 'name' && /^(?:Has|Is|Succe)/.test(textOf(tree, inner))),
  );
}

/** Whether the rest of a function learns anything about null from a statement. */
function teaches(tree: Tree, node: Node): boolean {
  if (leaves(node)) {
    const branch = node.parent!.type === 'block' && node.parent!.children.length === 3 ? node.parent! : node;
    const guard = branch.parent!;
    const isPlainGuard =
      guard.type === 'if_statement' && !field(guard, 'alternative') && guard.parent!.type === 'block';
    return !isPlainGuard || node.type === 'break_statement' || speaksOfNull(tree, field(guard, 'condition')!);
  }
  return ownCode(node).some((inner) => {
    if (inner.type === 'invocation_expression')
      return /Null|Assert|Throw|Guard|Ensure|Require|Init|Valid|Check|Fail/.test(
        textOf(tree, field(inner, 'function')),
      );
    if (inner.type !== 'assignment_expression')
      return leaves(inner) || inner.type === '!' || inner.type === 'out' || inner.type === 'ref';
    const [target, { type: operator }] = inner.children as [Node, Node];
    return /^(?:\?\?)?=$/.test(operator) && !/^(?:number|bool)$/.test(kindOf(tree, target) ?? '');
  });
}

function leavesLocalUnused(tree: Tree, change: Change): boolean {
  const dropped = new Set(droppedNames(tree, change).map((name) => textOf(tree, name)));
  const member = closest(change.node, isMember) ?? tree.root;
  return (
    dropped.size > 0 &&
    descendants(member).some(
      (declaration) =>
        /^(?:variable_declarator|catch_declaration|local_function_statement)$/.test(declaration.type) &&
        dropped.has(textOf(tree, field(declaration, 'name'))) &&
        // Two variables of one name, or a function that calls itself, would pass for a use.
        usesLeft(
          tree,
          closest(declaration.parent, ({ type }) => type === 'block' || type === 'catch_clause') ?? member,
          declaration,
          change,
        ).every((use) => !isRead(use) || contains(declaration, use)),
    )
  );
}

const NEVER_NULL = /^(?:ArithmeticOperator|UnaryOperator|Checked|Wrong\w+|DroppedField|Initializer|StringLiteral)$/;

/** Whether a change could draw a warning about code in its function, so that only a copy of it all can tell. */
export function mayWarn(tree: Tree, change: Change): boolean {
  const { node, family, impact } = change;
  if (impact === 'value') return false;
  // What such a function promises depends on what it returns.
  const hasContract = /\[[^\]]*(?:NotNull|MaybeNull|DoesNotReturn)/.test(textOf(tree, closest(node, isMember)));
  if (hasContract || leavesLocalUnused(tree, change)) return true;
  if (isStatement(node)) return teaches(tree, node) || (node.type === 'block' && node.field === 'body');
  if (NEVER_NULL.test(family) && node.type !== 'invocation_expression') return false;
  if (family === 'DroppedOperand' && operatorOf(node) !== '??') return false;
  if ((impact === 'type' && family !== 'ConditionalExpression') || node.type.endsWith('_pattern')) return true;
  const whole = statementOf(node);
  return whole.field === 'condition'
    ? bare(whole).type === 'boolean_literal' || speaksOfNull(tree, whole)
    : speaksOfNull(
        tree,
        closest(node, (around) => around.field === 'condition' || around === whole)!,
      );
}
