import { contains } from '../../../model/mutant.ts';
import { closest, descendants, field, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { isInConstant, isMember, isStringLiteral, ownerOfBody } from '../syntax.ts';
import { callChanges } from './calls.ts';
import { STRYKER_FAMILIES, type Change, type Mutator } from './change.ts';
import { booleanChanges, conditionChanges } from './conditions.ts';
import * as literals from './literals.ts';
import * as operators from './operators.ts';
import { blockChanges, statementChanges } from './statements.ts';
import { nearMisses } from './values.ts';

const MUTATORS: Partial<Record<string, Mutator>> = {
  binary_expression: operators.binaryChanges,
  assignment_expression: operators.assignmentChanges,
  prefix_unary_expression: operators.unaryChanges,
  postfix_unary_expression: operators.unaryChanges,
  checked_expression: operators.checkedChanges,
  await_expression: operators.awaitChanges,
  conditional_access_expression: operators.nullConditionalChanges,
  is_pattern_expression: operators.isPatternChanges,
  relational_pattern: operators.relationalPatternChanges,
  and_pattern: operators.logicalPatternChanges,
  or_pattern: operators.logicalPatternChanges,
  boolean_literal: booleanChanges,
  string_literal: literals.stringChanges,
  verbatim_string_literal: literals.stringChanges,
  raw_string_literal: literals.stringChanges,
  interpolated_string_expression: literals.interpolationChanges,
  member_access_expression: literals.emptyStringChanges,
  integer_literal: literals.numberChanges,
  real_literal: literals.numberChanges,
  enum_member_declaration: literals.enumChanges,
  initializer_expression: literals.initializerChanges,
  collection_expression: literals.collectionChanges,
  invocation_expression: callChanges,
  block: blockChanges,
  expression_statement: statementChanges,
  return_statement: statementChanges,
  throw_statement: statementChanges,
  break_statement: statementChanges,
  continue_statement: statementChanges,
  goto_statement: statementChanges,
  yield_statement: statementChanges,
};

const NOT_CODE =
  /^(?:ERROR|parameter|attribute_list|global_attribute|using_directive|interpolation_(?:format|alignment)_clause)$/;

export function hasAttribute(tree: Tree, node: Node, name: RegExp): boolean {
  return node.children.some((child) => child.type === 'attribute_list' && name.test(textOf(tree, child)));
}

/** The members, and the statements of a program with no class, in which the grammar lost its way. */
function unreadable({ nodes, errors }: Tree): Set<Node> {
  // The members of a class whose head is lost look like statements.
  const isLost = (node: Node) =>
    node.type === 'global_statement' || (isMember(node) && errors.some((error) => contains(node, error)));

  return new Set(errors.length === 0 ? [] : nodes.filter(isLost));
}

/** Every node that is run or evaluated, and that somebody wrote. */
export function mutableNodes(tree: Tree): Node[] {
  const lost = unreadable(tree);
  const isClosed = (node: Node) =>
    NOT_CODE.test(node.type) ||
    lost.has(node) ||
    (node.field === 'condition' && node.parent!.type.startsWith('preproc_')) ||
    node.parent?.type === 'enum_member_declaration' ||
    node.parent?.type === 'goto_statement' ||
    (node.type === 'invocation_expression' && textOf(tree, field(node, 'function')) === 'nameof') ||
    hasAttribute(tree, node, /\b(?:GeneratedCode|CompilerGenerated)(?:Attribute)?\b/);
  if (isClosed(tree.root)) return [];
  return descendants(tree.root, isClosed).filter((node) => node.parent && !isClosed(node));
}

/** Stryker.NET leaves constants alone, so their mutants are in no family of its. */
function forConstant(tree: Tree, change: Change): Change[] {
  const { node, family } = change;
  if (!isInConstant(tree, node) || family === 'NumberLiteral' || family === 'EnumValue') return [change];
  if (isStringLiteral(node)) return [{ ...change, family: 'StringConstant' }];
  return family in STRYKER_FAMILIES ? [{ ...change, family: 'ConstantValue' }] : [];
}

/** As in Stryker.NET, a block is emptied only if nothing in it can change. A whole function is, as redcheck's own. */
function withoutNeedlessBlocks(changes: Change[]): Change[] {
  const busy = new Set<Node>();
  for (const { node, family } of changes) {
    if (!(family in STRYKER_FAMILIES)) continue;
    for (let around = node.parent; around && !busy.has(around); around = around.parent) busy.add(around);
  }
  const isOnlyStatement = ({ parent }: Node) => parent!.type === 'block' && parent!.children.length === 3;
  const emptied = new Set(
    changes.filter(({ node }) => node.type === 'block' && !busy.has(node)).map(({ node }) => node),
  );
  const deleted = new Set(
    changes
      .filter(({ node }) => node.type.endsWith('_statement') && isOnlyStatement(node))
      .map(({ node }) => node.parent),
  );
  return changes.flatMap((change): Change[] => {
    const { node, family } = change;
    if (family === 'DeletedStatement') return isOnlyStatement(node) && emptied.has(node.parent!) ? [] : [change];
    if (family !== 'BlockStatement' || emptied.has(node)) return [change];
    return ownerOfBody(node) && !deleted.has(node) ? [{ ...change, family: 'DeletedBody' }] : [];
  });
}

/** A change that keeps only some of an `#if` and its `#endif`, or joins a directive to other code, is no C#. */
function cutsDirective({ node }: Change): boolean {
  const isDirective = (part: Node | undefined) => part?.type === 'preproc_if';
  return node.type !== 'block' && (node.children.some(isDirective) || closest(node, isDirective) === node);
}

export function propose(tree: Tree, nodes: Node[], probes?: Mutator): Change[] {
  const changes = nodes.flatMap((node) => [
    ...((node.named ? MUTATORS[node.type]?.(node, tree) : undefined) ?? []),
    ...conditionChanges(node, tree),
    ...nearMisses(node, tree),
    ...(probes?.(node, tree) ?? []),
  ]);
  return withoutNeedlessBlocks(
    changes.filter((change) => !cutsDirective(change)).flatMap((change) => forConstant(tree, change)),
  );
}
