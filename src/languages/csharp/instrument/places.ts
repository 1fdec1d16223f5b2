import { contains, type Span } from '../../../model/mutant.ts';
import { bare, closest, descendants, field, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { assignsFirst, bearsOnFlow, designations } from '../flow.ts';
import type { Change } from '../mutators/change.ts';
import { functionOf, initializerOf, isInConstant, isLambda, isMember } from '../syntax.ts';
import { isCollectionArguments, isStatement, operatorOf, ownerOfBody } from '../syntax.ts';
import { mayBeConstantNumber, typeOfDeclaration } from '../types.ts';

/**
 * Code that a switch can exchange for a changed copy of itself.
 * - `value`: an expression, by `?:`. Any type that converts to its `target` will do, and otherwise only its own.
 * - `statement`: by `if`.
 * - `body`: all the code of a function, so that the compiler judges the copy just as it would the patch.
 */
export interface Place {
  kind: 'value' | 'statement' | 'body';
  node: Node;
  span: Span;
  target?: string;
}

/** Where a `?:` would end up in an expression tree, or is not allowed. */
function isOpaque(node: Node): boolean {
  if (node.type === 'lambda_expression') return field(node, 'body')?.type !== 'block';
  return /^(?:query_expression|fixed_statement|ref_expression|\w*stackalloc_expression|\w+_pattern)$/.test(node.type);
}

function isCondition(node: Node): boolean {
  const holder = node.parent!;
  if (node.field === 'condition') return isStatement(holder) || holder.type === 'conditional_expression';
  if (holder.type === 'binary_expression') return /^(?:&&|\|\|)$/.test(operatorOf(holder));
  return holder.type === 'when_clause' || holder.type === 'catch_filter_clause';
}

function initialised(node: Node): Node | undefined {
  const holder = node.parent!;
  const isVariable = holder.type === 'variable_declarator' || holder.type === 'property_declaration';
  return isVariable && initializerOf(holder) === node ? holder : undefined;
}

/** These mean something else, or nothing, unless they stand right where their type is known. */
const NEEDS_TARGET =
  /^(?:throw|ref|lambda|anonymous_method|collection|implicit_object_creation|interpolated_string|tuple|switch|conditional|initializer|default|declaration)_expression$/;

/** Parts of an expression that may not be evaluated with the rest, or of which there may be very many. */
function isBranch(node: Node): boolean {
  const holder = node.parent!;
  if (holder.type === 'conditional_expression' || holder.type === 'expression_element') return true;
  if (holder.type === 'switch_expression_arm') return holder.children.at(-1) === node;
  if (holder.type === 'initializer_expression') return node.type !== 'assignment_expression';
  return node.field === 'right' && (operatorOf(holder) === '??' || holder.parent!.type === 'initializer_expression');
}

/** An argument of `: base(…)`, around which there is no statement. */
function isHandedUp(node: Node): boolean {
  const holder = node.parent!;
  const isLast =
    holder.type === 'argument' && holder.children.at(-1) === node && !/^(?:ref|out|in)$/.test(operatorOf(holder));
  return (
    isLast && /^(?:constructor_initializer|primary_constructor_base_type|base_list)$/.test(holder.parent!.parent!.type)
  );
}

function valuePlace(tree: Tree, node: Node): Place | undefined {
  const place: Place = { kind: 'value', node, span: node };
  const variable = initialised(node);
  const isSubject = node.parent!.type === 'foreach_statement' && node.field === 'right';
  if (!node.named || !(variable || isSubject || isCondition(node) || isBranch(node) || isHandedUp(node)))
    return undefined;
  if (isCollectionArguments(tree, node)) return undefined;
  const around = closest(node.parent, (outer) => isOpaque(outer) || outer.type === 'block');
  if ((around && around.type !== 'block') || isInConstant(tree, node) || assignsFirst(tree, node)) return undefined;
  if (descendants(node).some(({ type }) => /stackalloc|^ref_expression$/.test(type))) return undefined;
  if (isCondition(node)) return bare(node).type === 'boolean_literal' ? undefined : { ...place, target: 'bool' };
  const type = variable && typeOfDeclaration(variable);
  // No type argument can be a span or a pointer.
  if (type && type.type !== 'implicit_type' && !/Span\b|\*|\s*\n|^(?:ref|scoped)\b/.test(textOf(tree, type)))
    return { ...place, target: textOf(tree, type) };
  if (isHandedUp(node)) return isLambda(node) ? undefined : place;
  if (type?.type === 'implicit_type') return isLambda(node) ? undefined : place;
  return NEEDS_TARGET.test(bare(node).type) || mayBeConstantNumber(tree, node) ? undefined : place;
}

/** Whether a name that the statement declares is used after it. */
function leaksName(tree: Tree, node: Node): boolean {
  if (/^(?:local_declaration|local_function|labeled)_statement$/.test(node.type)) return true;
  const names = new Set(
    /^(?:block|while|do|for|foreach|using)/.test(node.type) ? [] : designations(node).map((name) => textOf(tree, name)),
  );
  if (names.size === 0) return false;
  const scope = closest(node.parent, ({ type }) => type === 'block' || type === 'compilation_unit')!;
  return descendants(scope).some(
    (use) => use.type === 'identifier' && use.start >= node.end && names.has(textOf(tree, use)),
  );
}

function bodyPlace(node: Node): Place | undefined {
  if (node.type === 'compilation_unit') {
    const statements = node.children.filter(({ type }) => type === 'global_statement');
    return statements.length > 0
      ? { kind: 'body', node, span: { start: statements[0]!.start, end: statements.at(-1)!.end } }
      : undefined;
  }
  if (node.type === 'block') return { kind: 'body', node, span: node };
  const end = node.parent!.children[node.parent!.children.indexOf(node) + 1];
  return end?.type === ';' ? { kind: 'body', node, span: { start: node.children[0]!.end, end: end.start } } : undefined;
}

function placeAt(tree: Tree, node: Node): Place | undefined {
  if (!node.parent || ownerOfBody(node)) return bodyPlace(node);
  // Nothing can follow a directive on its line.
  if (textOf(tree, node).endsWith('#endif') || node.type === 'preproc_if') return undefined;
  if (!isStatement(node)) return valuePlace(tree, node);
  return leaksName(tree, node) ? undefined : { kind: 'statement', node, span: node };
}

/** How much a switch copies: as little as is safe, the whole function, or the whole member. */
export type Extent = 'least' | 'function' | 'member';

/** Makes a function that finds where to switch a change. Nothing if it can only be a patch. */
export function placeFinder(tree: Tree): (change: Change, extent: Extent) => Place | undefined {
  const known = new Map<Node, Place | undefined>();
  const placesAround = (start: Node): Place[] => {
    const places: Place[] = [];
    for (let node: Node | undefined = start; node; node = node.parent) {
      // A directive cannot stand inside a string.
      if (node.type === 'interpolation') places.length = 0;
      const place = known.getOrInsertComputed(node, () => placeAt(tree, node));
      if (place && contains(place.span, start)) places.push(place);
    }
    return places;
  };
  return ({ node, impact, family }, extent) => {
    if (isInConstant(tree, node) && !closest(node, isStatement)) return undefined;
    const result = closest(node, isStatement);
    const typed =
      impact === 'type' && (result === node || result?.type === 'return_statement') ? functionOf(node) : undefined;
    // A forced choice between constants is itself one.
    const places = placesAround(family === 'ConditionalExpression' && impact === 'type' ? node.parent! : node).filter(
      (place) =>
        (place.kind !== 'value' || impact !== 'type' || place.target !== undefined) &&
        // Every `return` of a lambda has a say in its type, so there two versions cannot stand side by side.
        !(isLambda(typed) && place.kind !== 'value' && functionOf(place.node) === typed),
    );
    const isWhole = (place: Place) =>
      place.kind === 'body' ||
      isMember(
        closest(
          place.node,
          (outer) => isMember(outer) || isStatement(outer) || outer.type === 'arrow_expression_clause',
        ),
      );
    if (extent === 'member') return places.findLast(({ kind, target }) => kind !== 'value' || target !== undefined);
    const isRisky = impact !== 'value' && bearsOnFlow(tree, riskedBy(node));
    return extent === 'function' || isRisky ? places.find(isWhole) : places[0];
  };
}

/** The code whose paths a change to the node can alter: a statement, or all of an expression. */
function riskedBy(node: Node): Node {
  if (isStatement(node)) return node;
  const whole = closest(node, ({ parent }) => !parent || isStatement(parent) || isMember(parent) || isLambda(parent))!;
  // In `a = b + 1`, `a` is assigned whatever becomes of the right side.
  return whole.type === 'assignment_expression' && whole !== node
    ? (whole.children.find((side) => contains(side, node)) ?? whole)
    : whole;
}
