import path from 'node:path';
import type { Amount, Binding, Module, NameRules } from '../../common/chart/rules.ts';
import { closest, field, fields, parts, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { packageFinder } from '../imports.ts';

const { dirname } = path.posix;

const SCOPE =
  /^(?:source_file|block|func_literal|function_type|method_elem|(?:function|method)_declaration|(?:if|for|\w+_switch)_statement|\w+_case)$/;
const CONVERSION = /^(?:u?int\d*|float\d+|byte|rune|time\.Duration)$/;
const MILLISECONDS: Record<string, number> = {
  Microsecond: 1e-3,
  Millisecond: 1,
  Second: 1e3,
  Minute: 6e4,
  Hour: 36e5,
};
/** A function with such a name fills in settings. */
const CONSTRUCTOR = /^(?:new|default)/i;

function bindingsAt(node: Node): Binding[] {
  const isShort = node.children.some(({ type }) => type === ':=');
  if (!isShort && !/^(?:const_spec|var_spec|(?:variadic_)?parameter_declaration)$/.test(node.type)) return [];
  const names = isShort
    ? parts(field(node, 'left') ?? field(node, 'alias'))
    : fields(node, 'name').filter(({ named }) => named);
  const list = field(node, isShort ? 'right' : 'value');
  const values = list?.type === 'expression_list' && parts(list).length === names.length ? parts(list) : [];
  const scope = closest(node, ({ type }) => SCOPE.test(type))!;
  return names.map((name, index) => ({ name, scope, value: values[index] }));
}

function isWritten({ parent }: Node): boolean {
  if (parent!.type === 'unary_expression') return parent!.children[0]!.type === '&';
  if (parent!.type === 'expression_list')
    return parent!.field === 'left' && parent!.parent!.type === 'assignment_statement';
  return /^(?:inc|dec)_statement$/.test(parent!.type);
}

function amountOf(node: Node, tree: Tree): Amount | undefined {
  const code = textOf(tree, node).replaceAll('_', '');
  if (node.type === 'int_literal') return { value: Number(code.replace(/^0(?=\d)/, '0o')), whole: true };
  if (node.type === 'float_literal') return { value: Number(code) };
  const value = code.startsWith('time.') ? MILLISECONDS[code.slice('time.'.length)] : undefined;
  return value ? { value, spell: (milliseconds) => `${milliseconds}*1e6` } : undefined;
}

const valueIn = (element: Node) => parts(field(element, 'value') ?? element)[0]!;

/** The names of the fields of the structure that a row of a table is, where the file declares it. */
function fieldsOf(row: Node, module: Module): string[] {
  const written = field(
    closest(row, ({ type }) => type === 'composite_literal'),
    'type',
  );
  const type = field(written, 'element') ?? field(written, 'value') ?? written;
  const name = textOf(module, type).replace('*', '');
  const declared = module.root.children
    .flatMap(parts)
    .find((node) => node.type === 'type_spec' && textOf(module, field(node, 'name')) === name);
  const structure = field(declared, 'type') ?? type;
  return parts(parts(structure)[0]).flatMap((line) => fields(line, 'name').map((one) => textOf(module, one)));
}

function* cellsOf(module: Module): Iterable<[string, Node]> {
  for (const row of module.nodes.filter(({ type }) => type === 'literal_value')) {
    const owner = closest(row, ({ type }) => /^(?:function|method)_declaration$/.test(type));
    if (owner && !CONSTRUCTOR.test(textOf(module, field(owner, 'name')))) continue;
    const cells = parts(row);
    const isList = /(?:slice|array|map)_type$/.test(field(row.parent, 'type')?.type ?? '');
    const names = !isList && cells[0]?.type === 'literal_element' ? fieldsOf(row, module) : [];
    for (const [index, cell] of cells.entries()) {
      const name = cell.type === 'keyed_element' ? textOf(module, field(cell, 'key')) : names[index];
      if (name) yield [name, valueIn(cell)];
    }
  }
}

const tops = (files: Module[]) => files.map((module) => ({ module, node: module.root }));
const packageName = (module?: Module) => module && textOf(module, parts(module.root.children[0])[0]);

const homes: NameRules['homes'] = (project, open) => {
  const packages = new Map<string, Module[]>();
  function packageIn(folder: string): Module[] {
    const isOwn = (file: string) => dirname(file) === folder && /(?<!_test)\.go$/.test(file);
    return packages.getOrInsertComputed(folder, () =>
      project
        .list()
        .filter(isOwn)
        .flatMap((file) => open(file) ?? []),
    );
  }
  const folderOf = packageFinder(project);
  return {
    around: ({ module }) => tops(packageIn(dirname(module.file))),
    neighbours: ({ file }) => packageIn(dirname(file)),
    named: (name, user) =>
      user.root.children
        .filter(({ type }) => type === 'import_declaration')
        .flatMap(parts)
        .flatMap((spec) => (spec.type === 'import_spec' ? spec : parts(spec)))
        .flatMap((spec) => {
          const folder = folderOf(textOf(user, field(spec, 'path')).slice(1, -1));
          const files = folder === undefined ? [] : packageIn(folder);
          return (textOf(user, field(spec, 'name')) || packageName(files[0])) === name ? tops(files) : [];
        }),
  };
};

export const nameRules: NameRules = {
  types: {
    member: 'selector_expression',
    index: 'index_expression',
    call: 'call_expression',
    unary: 'unary_expression',
  },
  unwrapped(node, tree) {
    if (node.type === 'parenthesized_expression') return parts(node)[0];
    const converts = node.type === 'call_expression' && CONVERSION.test(textOf(tree, field(node, 'function')));
    return converts ? parts(field(node, 'arguments'))[0] : undefined;
  },
  bindingsAt,
  isWritten,
  amountOf,
  cellsOf,
  itemsOf: (table) => (table.type === 'composite_literal' ? parts(field(table, 'body')).map(valueIn) : []),
  homes,
};
