import { contains, type Span } from '../../model/mutant.ts';
import { field, fields, parts, textOf } from '../common/nodes.ts';
import type { Node, Tree } from '../common/syntax-tree.ts';
import { isFunction } from './syntax.ts';

export interface Binding {
  /** Absent for a name that another file declares, or an import. */
  name?: Node;
  /** The compiler rejects the file if nothing uses it. */
  mustBeUsed: boolean;
  /** The mentions that are sure to count as a use. */
  uses: Node[];
}

export interface Names {
  bindingOf(mention: Node): Binding | undefined;
  /** The names on the left of a `:=` that it only assigns to, since its block has declared them already. */
  redeclared: Set<Node>;
  /** Whether a variable, label or import could be left unused if the node, or all of it but `kept`, were taken out. */
  orphansWithout(node: Node, kept?: Span): boolean;
}

const OPENS_SCOPE =
  /^(block|(if|for|expression_switch|type_switch)_statement|(expression|type|communication|default)_case)$/;
const MENTIONS = /^(identifier|package_identifier|type_identifier|label_name)$/;

/** Assigning to a variable does not use it, and a key in a literal may be a field's name. */
function isSureUse({ parent, field: role }: Node): boolean {
  if (parent!.type === 'expression_list') return parent!.field !== 'left';
  return role !== 'label' && parent!.field !== 'key' && !/^(inc|dec)_statement$/.test(parent!.type);
}

/** The names that a node declares, which come into scope after it. */
function declaredBy(node: Node): Node[] {
  if (/^(var_spec|const_spec|(variadic_)?parameter_declaration)$/.test(node.type))
    return fields(node, 'name').filter(({ named }) => named);
  return node.children.some(({ type }) => type === ':=') ? parts(field(node, 'left')) : [];
}

/** Finds what each name in a file refers to, as far as one file tells. */
export function resolveNames(tree: Tree): Names {
  const bindings = new Map<Node, Binding>();
  const redeclared = new Set<Node>();
  const outside = new Map<string, Binding>();
  const hasDotImport = tree.nodes.some(({ type }) => type === 'dot');
  const scopes: Map<string, Binding>[] = [];

  function declare(name: Node, mustBeUsed: boolean): void {
    const [text, scope] = [textOf(tree, name), scopes.at(-1) ?? outside];
    if (text === '_') return;
    if (scope.has(text) && scope !== outside) redeclared.add(name);
    else
      scope.set(
        text,
        Object.assign(scope.get(text) ?? { uses: [] }, { name, mustBeUsed: mustBeUsed && scope !== outside }),
      );
    bindings.set(name, scope.get(text)!);
  }

  function mention(node: Node): void {
    const isLabel = node.type === 'label_name';
    const text = `${isLabel ? `${scopes.length > 0 ? topOf(node).start : 0}:` : ''}${textOf(tree, node)}`;
    const local = scopes.findLast((scope) => scope.has(text))?.get(text);
    if (!local && !outside.has(text)) outside.set(text, { mustBeUsed: false, uses: [] });
    const binding = local ?? outside.get(text)!;
    const mayBeImport =
      node.type === 'package_identifier' || (node.field === 'operand' && node.parent!.type === 'selector_expression');
    if (!binding.name && (isLabel || mayBeImport || (hasDotImport && /^\p{Lu}/u.test(text)))) binding.mustBeUsed = true;
    bindings.set(node, binding);
    if (isSureUse(node)) binding.uses.push(node);
  }

  const topOf = (node: Node): Node => (node.parent === tree.root ? node : topOf(node.parent!));

  function visit(node: Node): void {
    if (node.type === 'import_declaration' || node.type === 'package_clause') return;
    if (MENTIONS.test(node.type)) return mention(node);
    // A function's parameters are in the scope of its body.
    const opens =
      isFunction(node) ||
      node.type === 'function_type' ||
      node.type === 'method_elem' ||
      (OPENS_SCOPE.test(node.type) && !isFunction(node.parent!));
    if (opens) scopes.push(new Map());
    const names = declaredBy(node);
    for (const child of node.children) {
      if (child.type === '{' && node.type === 'type_switch_statement')
        for (const alias of parts(field(node, 'alias'))) declare(alias, true);
      const isName = names.includes(child) || (names.length > 0 && child.field === 'left') || child.field === 'alias';
      if (child.named && !isName) visit(child);
    }
    for (const name of names) declare(name, !/parameter|const/.test(node.type));
    if (opens) scopes.pop();
  }
  visit(tree.root);

  function orphans(node: Node, whole: Node, kept: Span | undefined): boolean {
    const binding = bindings.get(node);
    if (!binding?.mustBeUsed) return node.children.some((child) => orphans(child, whole, kept));
    const isGone = (place: Node) => contains(whole, place) && !(kept && contains(kept, place));
    return isGone(node) && !(binding.name && isGone(binding.name)) && binding.uses.every(isGone);
  }

  return {
    bindingOf: (node) => bindings.get(node),
    redeclared,
    orphansWithout: (node, kept) => orphans(node, node, kept),
  };
}
