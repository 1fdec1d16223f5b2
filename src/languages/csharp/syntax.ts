import { closest, descendants, field, parts, textOf } from '../common/nodes.ts';
import type { Node, Tree } from '../common/syntax-tree.ts';

const kinds = (names: string) => {
  const types = new Set(names.split(/\s+/));
  return (node: Node | undefined): boolean => node !== undefined && types.has(node.type);
};

export const isLambda = kinds('lambda_expression anonymous_method_expression');
export const isLoop = kinds('while_statement do_statement for_statement foreach_statement');
export const isType = kinds(
  'class_declaration struct_declaration record_declaration interface_declaration enum_declaration',
);
export const isJump = kinds('return_statement throw_statement break_statement continue_statement goto_statement');
export const isStringLiteral = kinds('string_literal verbatim_string_literal raw_string_literal');
export const isNumberLiteral = kinds('integer_literal real_literal');

/** Whatever has a body of code. A property counts for its `=>`. */
export const isFunction = kinds(
  `method_declaration constructor_declaration destructor_declaration operator_declaration accessor_declaration
  conversion_operator_declaration property_declaration indexer_declaration local_function_statement
  lambda_expression anonymous_method_expression`,
);

export const isMember = kinds(
  `method_declaration constructor_declaration destructor_declaration operator_declaration event_declaration
  conversion_operator_declaration property_declaration indexer_declaration field_declaration event_field_declaration
  enum_member_declaration`,
);

export function isStatement({ type }: Node): boolean {
  return type === 'block' || (type.endsWith('_statement') && type !== 'global_statement');
}

export function childOfType(node: Node | undefined, type: string): Node | undefined {
  return node?.children.find((child) => child.type === type);
}

export function operatorOf(node: Node): string {
  return (field(node, 'operator') ?? node.children.find(({ named }) => !named))?.type ?? '';
}

export function hasModifier(tree: Tree, node: Node | undefined, word: string): boolean {
  return node?.children.some((child) => child.type === 'modifier' && textOf(tree, child) === word) ?? false;
}

/** The nearest function around a node. */
export function functionOf(node: Node): Node | undefined {
  return closest(node.parent, isFunction);
}

/** The function whose block or `=>` clause this is. A body under `#if` has the directive for its parent. */
export function ownerOfBody(node: Node): Node | undefined {
  if (node.type !== 'block' && node.type !== 'arrow_expression_clause') return undefined;
  const isBody = node.field === 'body' && node.parent!.type.startsWith('preproc_');
  return isBody || isFunction(node.parent) ? functionOf(node) : undefined;
}

/** What runs as part of the node, and not in a function inside it. */
export function ownCode(node: Node): Node[] {
  return descendants(node, isFunction);
}

/** The value after the `=` of a variable or a property. */
export function initializerOf(node: Node): Node | undefined {
  const equals = node.children.findIndex(({ type }) => type === '=');
  return equals < 0 ? undefined : node.children[equals + 1];
}

/** The `b` of `a.b(…)`, `a?.b<T>(…)` or `b(…)`, and the `a`. */
export function calleeOf(call: Node): { name: Node | undefined; receiver: Node | undefined } {
  const callee = field(call, 'function')!;
  const access = childOfType(callee, 'member_binding_expression') ?? callee;
  const isAccess = access.type.startsWith('member_');
  const name = isAccess ? field(access, 'name') : callee;
  const plain = name?.type === 'generic_name' ? name.children[0] : name;
  return {
    name: plain?.type === 'identifier' ? plain : undefined,
    receiver: isAccess ? callee.children[0] : undefined,
  };
}

export function argumentsOf(call: Node): Node[] {
  return parts(field(call, 'arguments') ?? childOfType(call, 'argument_list')).map(({ children }) => children.at(-1)!);
}

/** The `with(…)` that hands arguments to a collection, which the grammar takes for a call. */
export function isCollectionArguments(tree: Tree, node: Node | undefined): boolean {
  return node?.parent?.type === 'expression_element' && textOf(tree, field(node, 'function')) === 'with';
}

/** The type that `return` takes in a function: `void` for none, and nothing where only the compiler knows. */
export function resultType(tree: Tree, owner: Node): string | undefined {
  if (isLambda(owner)) return undefined;
  const isGetter = owner.type === 'accessor_declaration' && textOf(tree, field(owner, 'name')) === 'get';
  const typed = isGetter ? closest(owner, isMember)! : owner;
  const type = textOf(tree, field(typed, 'returns') ?? field(typed, 'type')) || 'void';
  return hasModifier(tree, owner, 'async') ? (/<([^]*)>/.exec(type)?.[1]?.trim() ?? 'void') : type;
}

/** Whether the compiler must know the node's value, and writes it into every use. */
export function isInConstant(tree: Tree, node: Node): boolean {
  const declaration = closest(node, (around) => isMember(around) || isStatement(around));
  return declaration?.type === 'enum_member_declaration' || hasModifier(tree, declaration, 'const');
}

function nameOfDeclaration(tree: Tree, node: Node): string | undefined {
  if (node.type === 'variable_declarator')
    return isMember(node.parent!.parent) ? textOf(tree, field(node, 'name')) : '';
  if (node.type === 'indexer_declaration') return 'this[]';
  if (node.type === 'operator_declaration') return `operator ${textOf(tree, field(node, 'operator'))}`;
  if (node.type === 'conversion_operator_declaration') return `operator ${textOf(tree, field(node, 'type'))}`;
  const isNamed = isType(node) || isMember(node) || node.type === 'local_function_statement';
  return isNamed ? textOf(tree, field(node, 'name')) : '';
}

/** Such as `Cart.Total`. */
export function symbolOf(tree: Tree, node: Node | undefined): string {
  if (!node) return '';
  return [symbolOf(tree, node.parent), nameOfDeclaration(tree, node)].filter(Boolean).join('.');
}

/** The smallest statement, condition or declaration that holds a node. */
export function statementOf(node: Node): Node {
  const isWhole = (around: Node) =>
    isStatement(around) ||
    isMember(around) ||
    isType(around) ||
    /^(?:arrow_expression_clause|switch_expression_arm|constructor_initializer)$/.test(around.type) ||
    (around.field === 'condition' && isStatement(around.parent!));
  return closest(node, isWhole) ?? node;
}
