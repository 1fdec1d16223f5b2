import type { Constant } from '../../../model/test-code.ts';
import { closest, descendants, field, fields, parts, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import type { Dialect, Write } from '../../common/tests/dialect.ts';
import type { Origins } from '../../common/tests/origins.ts';
import { isFunction, isString } from '../syntax.ts';
import { bare, rootOf } from './syntax.ts';

const SCOPE = /^(?:block|(?:if|for|\w+_switch)_statement|\w+_case|source_file)$/;
const BUILT_IN =
  /^(?:_|append|cap|clear|close|copy|delete|len|make|max|min|new|panic|recover|iota|any|bool|byte|rune|string|error|u?int\d*|float\d+)$/;
const STANDARD =
  /^(?:bufio|bytes|cmp|context|crypto|encoding|errors|fmt|io|log|maps|math|net|os|path|reflect|regexp|runtime|slices|sort|strconv|strings|sync|testing|time|unicode)(?:\/|$)/;
const LIBRARY = /\/testify\/|\/go-cmp\/|\/gomock$/;

function scopeOf(declaration: Node): Write['scope'] {
  const holder = closest(declaration, ({ type }) => SCOPE.test(type))!;
  return holder.parent ? { start: declaration.end, end: holder.end } : holder;
}

function paired(names: Node[], values: Node[], scope?: Write['scope']): Write[] {
  return names.map((target, index): Write => {
    const name = rootOf(target);
    const isOwn = names.length === values.length;
    return {
      name,
      values: isOwn ? [values[index]!] : values,
      share: isOwn && name === target ? 'whole' : 'part',
      scope,
    };
  });
}

export function writesAt(node: Node): Write[] {
  const [left, right] = [parts(field(node, 'left')), field(node, 'right')];
  switch (node.type) {
    case 'short_var_declaration':
      return paired(left, parts(right), scopeOf(node));
    case 'assignment_statement':
      return paired(left, parts(right));
    case 'inc_statement':
    case 'dec_statement':
      return paired(parts(node), []);
    case 'var_spec':
    case 'const_spec':
      return paired(fields(node, 'name'), parts(field(node, 'value')), scopeOf(node));
    case 'range_clause':
    case 'receive_statement':
      return left.map((name) => ({ name, values: [right!], share: 'part', scope: scopeOf(node) }));
    case 'function_declaration':
      return paired([field(node, 'name')!], fields(node, 'body'), node.parent).map((write) => ({
        ...write,
        share: 'part',
      }));
    case 'parameter_declaration':
    case 'variadic_parameter_declaration': {
      const owner = node.parent!.parent!;
      const names = isFunction(owner) ? fields(node, 'name') : [];
      return names.map((name) => ({ name, values: [], share: 'part', scope: owner, received: true }));
    }
    case 'call_expression': {
      // What is handed over by its address is filled in by the call.
      const addresses = parts(field(node, 'arguments')).filter(({ children }) => children[0]?.type === '&');
      return addresses.map((address) => ({ name: rootOf(address), values: [node], share: 'part' }));
    }
    default:
      return [];
  }
}

export const roleOf: Dialect['roleOf'] = (node) => {
  if (node.type === 'field_identifier' || node.type === 'type_identifier') return 'label';
  if (node.type !== 'identifier') return undefined;
  const isDeclared =
    node.field === 'name' || (node.parent!.field === 'left' && node.parent!.type === 'expression_list');
  return isDeclared || node.parent!.field === 'key' ? 'label' : 'reference';
};

/** The path of each import, under the name by which the file uses it. */
export function importsOf(tree: Tree): Map<string, string> {
  const specs = parts(tree.root).flatMap((node) => (node.type === 'import_declaration' ? descendants(node) : []));
  return new Map(
    specs
      .filter(({ type }) => type === 'import_spec')
      .map((spec) => {
        const path = textOf(tree, field(spec, 'path')).slice(1, -1);
        return [
          textOf(tree, field(spec, 'name')) ||
            path
              .replace(/\/v\d+$/, '')
              .split('/')
              .at(-1)!,
          path,
        ];
      }),
  );
}

export function toolsOf(tree: Tree): (name: string) => boolean {
  const imports = importsOf(tree);
  return (name) => {
    const path = imports.get(name);
    return path === undefined ? BUILT_IN.test(name) : STANDARD.test(path) || LIBRARY.test(path);
  };
}

function tableOf(node: Node, origins: Origins, depth = 0): Node | undefined {
  if (node.type === 'composite_literal') return node;
  const values = node.type === 'index_expression' ? [field(node, 'operand')!] : origins.latestWrite(node)?.values;
  return values?.length === 1 && depth < 6 ? tableOf(bare(values[0]!), origins, depth + 1) : undefined;
}

function columnsOf(table: Node, origins: Origins): string[] {
  const type = field(table, 'type')!;
  const named = origins.text(descendants(type).findLast((node) => node.type === 'type_identifier'));
  const isRow = (node: Node) => node.type === 'struct_type';
  const row =
    descendants(type).find(isRow) ??
    origins.tree.nodes.find((node) => isRow(node) && origins.text(field(node.parent, 'name')) === named);
  return parts(parts(row)[0]).flatMap((column) => fields(column, 'name').map((name) => origins.text(name)));
}

export function columnOf(name: Node, origins: Origins): Node[] | undefined {
  const selector = name.parent!;
  const table = selector.type === 'selector_expression' ? tableOf(name, origins) : undefined;
  if (!table || !/^(?:slice|map|\w*array)_type$/.test(field(table, 'type')!.type)) return undefined;
  const wanted = origins.text(field(selector, 'field'));
  const index = columnsOf(table, origins).indexOf(wanted);
  if (index < 0) return undefined;
  return parts(field(table, 'body')).flatMap((row) => {
    const cells = parts(descendants(field(row, 'value') ?? row).find(({ type }) => type === 'literal_value'));
    if (cells[0]?.type !== 'keyed_element') return cells[index] ?? [];
    return fields(
      cells.find((cell) => origins.text(field(cell, 'key')) === wanted),
      'value',
    );
  });
}

const isSpec = ({ type }: Node) => type === 'const_spec' || type === 'var_spec';

export function privateNames(tree: Tree): string[] {
  const declared = descendants(tree.root, isFunction).filter((node) => isFunction(node) || isSpec(node));
  return declared
    .flatMap((node) => fields(node, 'name').map((name) => textOf(tree, name)))
    .filter((name) => /^[a-z_]/.test(name));
}

export function constantAt(literal: Node, tree: Tree): Constant | undefined {
  const spec = closest(literal, isSpec);
  if (!spec || closest(literal, isFunction)) return undefined;
  // A text that goes into a call makes something else, such as an error that is known by its identity.
  if (isString(literal) && closest(literal, ({ type }) => type === 'argument_list')) return undefined;
  const index = parts(field(spec, 'value')).findIndex(({ end }) => literal.end <= end);
  const name = fields(spec, 'name')[index];
  const isTyped = /^(?!(?:string|u?int\d*|float\d+|time\.Duration)$)./.test(textOf(tree, field(spec, 'type')));
  const isOneOfMany = spec.type === 'const_spec' && parts(spec.parent).length > 1;
  return (
    name && { name: textOf(tree, name), isMember: isOneOfMany && (isTyped || /\biota\b/.test(textOf(tree, spec))) }
  );
}
