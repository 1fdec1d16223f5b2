import type { Amount, Binding, Located, Module, NameRules } from '../../common/chart/rules.ts';
import { closest, descendants, field, parts, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { argumentsOf, childOfType, hasModifier, initializerOf, isType } from '../syntax.ts';

const SCOPE =
  /^(?:compilation_unit|block|switch_body|switch_expression_arm|catch_clause|(?:lambda|anonymous_method)_expression|(?:for|foreach|using|local_function)_statement|(?:method|constructor|indexer|(?:conversion_)?operator|delegate)_declaration)$/;
const DECLARING =
  /^(?:variable_declarator|parameter|property_declaration|enum_member_declaration|declaration_(?:pattern|expression))$/;
const TYPE_NAME = /\b(?:class|struct|record|interface|enum)\s+(?!class\b|struct\b)(\w+)/g;
const MILLISECONDS: Record<string, number> = { Milliseconds: 1, Seconds: 1e3, Minutes: 6e4, Hours: 36e5, Days: 864e5 };
/** A longer line of base classes than this is taken for a cycle. */
const MOST_BASES = 8;

/** What a declaration sets its name to, or what a property always answers. */
function valueOf(declaration: Node): Node | undefined {
  const arrow = field(declaration, 'value');
  return arrow?.type === 'arrow_expression_clause' ? parts(arrow)[0] : initializerOf(declaration);
}

function bindingsAt(node: Node): Binding[] {
  const holder = node.parent?.type;
  const isLoose =
    node.type === 'implicit_parameter' ||
    holder === 'tuple_pattern' ||
    (node.field === 'left' && holder === 'foreach_statement');
  const name = isLoose ? node : DECLARING.test(node.type) && field(node, 'name');
  const scope = name && closest(node.parent, (around) => isType(around) || SCOPE.test(around.type));
  if (!name || !scope) return [];
  const value = valueOf(node);
  const declared = field(node, 'type') ?? field(node.parent, 'type');
  const type = declared?.type === 'implicit_type' ? field(value, 'type') : declared;
  return [{ name, scope, value, type, isMember: isType(scope) }];
}

function isWritten({ parent, field: role }: Node): boolean {
  if (parent!.type === 'assignment_expression')
    return role === 'left' && parent!.parent!.type !== 'initializer_expression';
  return (
    /^(?:argument|\w+fix_unary_expression)$/.test(parent!.type) &&
    parent!.children.some(({ type }) => /^(?:out|ref|\+\+|--)$/.test(type))
  );
}

function amountOf(node: Node, tree: Tree, evaluate: (inner: Node) => Amount | undefined): Amount | undefined {
  const code = textOf(tree, node).replaceAll('_', '');
  if (node.type === 'integer_literal') return { value: Number(code.replace(/[ul]+$/i, '')), whole: true };
  if (node.type === 'real_literal') {
    const suffix = /[mfd]?$/i.exec(code)![0];
    return { value: Number.parseFloat(code), spell: (value) => `${value}${suffix}` };
  }
  const unit =
    MILLISECONDS[/^(?:System\.)?TimeSpan\.From(\w+)$/.exec(textOf(tree, field(node, 'function')))?.[1] ?? ''];
  const [only, ...others] = argumentsOf(node);
  const amount = unit && only && others.length === 0 ? evaluate(only) : undefined;
  return amount && { value: amount.value * unit!, spell: (value) => `System.TimeSpan.FromMilliseconds(${value}d)` };
}

/** The name of the field that an argument of a row fills: its own, or that of a record's parameter or a tuple's element. */
function fieldOf(argument: Node, module: Module, records: Node[]): string {
  const row = argument.parent!;
  const declaration = closest(row, ({ type }) => /^(?:variable|property)_declaration$/.test(type));
  const types = descendants(field(row.parent, 'type') ?? field(declaration, 'type') ?? argument);
  const names = new Set(types.map((node) => textOf(module, node)));
  const record = records.find((node) => names.has(textOf(module, field(node, 'name'))));
  const list =
    row.type === 'tuple_expression'
      ? types.find(({ type }) => type === 'tuple_type')
      : childOfType(record, 'parameter_list');
  return textOf(module, field(argument, 'name') ?? field(parts(list)[parts(row).indexOf(argument)], 'name'));
}

function* cellsOf(module: Module): Iterable<[string, Node]> {
  const records = module.nodes.filter(isType);
  const stored = module.nodes.filter(({ type }) => /^(?:field|property)_declaration$/.test(type));
  for (const node of stored.flatMap((member) => descendants(member, ({ type }) => type === 'accessor_list'))) {
    const isCell = node.type === 'argument' && node.parent!.parent!.type !== 'invocation_expression';
    const value = parts(node).at(-1);
    if (value && node.type === 'assignment_expression') yield [textOf(module, field(node, 'left')), value];
    if (value && isCell) yield [fieldOf(node, module, records), value];
  }
}

function lastIn(item: Node): Node {
  const inner = /_element$|^(?:initializer|assignment)_expression$/.test(item.type) && parts(item).at(-1);
  return inner ? lastIn(inner) : item;
}

function itemsOf(table: Node): Node[] {
  const list = table.type.endsWith('creation_expression') ? parts(table).at(-1) : table;
  return /^(?:initializer|collection)_expression$/.test(list?.type ?? '') ? parts(list).map(lastIn) : [];
}

const isPartial = ({ module, node }: Located) => hasModifier(module, node, 'partial');

const homes: NameRules['homes'] = ({ read, list }, open) => {
  let index: Map<string, Set<string>> | undefined;
  const found = new Map<string, Located[]>();

  /** Files are searched for the name, and only those that may declare it are parsed. */
  function declarationsOf(name: string): Located[] {
    if (!index) {
      index = new Map();
      for (const file of list().filter((one) => one.endsWith('.cs')))
        for (const [, type] of (read(file) ?? '').matchAll(TYPE_NAME)) index.getOrInsert(type!, new Set()).add(file);
    }
    const declaredIn = (module: Module) =>
      module.nodes
        .filter((node) => isType(node) && textOf(module, field(node, 'name')) === name)
        .map((node) => ({ module, node }));
    return found.getOrInsertComputed(name, () =>
      [...(index!.get(name) ?? [])].flatMap((file) => open(file) ?? []).flatMap(declaredIn),
    );
  }

  /** Of several types with one name, the one whose path is most like the user's, with all its parts and its bases. */
  function named(name: string, user: Module, depth = 0): Located[] {
    const folders = user.file.split('/');
    const likeness = ({ module }: Located) =>
      [...module.file.split('/'), ''].findIndex((part, at) => part !== folders[at]);
    const all = depth > MOST_BASES ? [] : declarationsOf(name).toSorted((a, b) => likeness(b) - likeness(a));
    const own = all[0] && isPartial(all[0]) ? all.filter(isPartial) : all.slice(0, 1);
    const bases = own.flatMap(({ module, node }) => {
      const [base] = parts(childOfType(node, 'base_list'));
      const baseName = /^[\w.]*?(\w+)(?![\w.])/.exec(textOf(module, base))?.[1];
      return baseName && baseName !== name ? named(baseName, module, depth + 1) : [];
    });
    return [...own, ...bases];
  }

  return {
    named,
    neighbours: (module) => [module],
    around({ module, node }) {
      const types = Array.from(module.text.matchAll(/\busing static [\w.]*?(\w+);/g), ([, name]) => name!);
      for (let type = closest(node, isType); type; type = closest(type.parent, isType))
        types.unshift(textOf(module, field(type, 'name')));
      return types.flatMap((name) => named(name, module));
    },
  };
};

export const nameRules: NameRules = {
  types: {
    member: 'member_access_expression',
    index: 'element_access_expression',
    call: 'invocation_expression',
    unary: 'prefix_unary_expression',
  },
  unwrapped: (node) =>
    /^(?:parenthesized_\w+|cast_expression|constant_pattern)$/.test(node.type) || node.children[1]?.type === '!'
      ? parts(node).at(-1)
      : undefined,
  bindingsAt,
  isWritten,
  initialValue: ({ parent }) =>
    closest(parent, ({ type }) => type === 'constructor_declaration') && initializerOf(parent!),
  amountOf,
  cellsOf,
  itemsOf,
  homes,
};
