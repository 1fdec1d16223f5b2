import { field, parts, textOf } from '../common/nodes.ts';
import { outliner, type Opening } from '../common/outline.ts';
import type { Node, Tree } from '../common/syntax-tree.ts';
import { parse } from './parse.ts';

const TEST_NAME = /^(?:Test(?!Main$)|Fuzz|Example)(?!\p{Ll})/u;
const VARIABLE = /^(?:var_spec|const_spec|short_var_declaration)$/;
const TYPED = /^(?:var_spec|const_spec|(?:variadic_)?parameter_declaration|field_declaration)$/;
const NAMING = /_(?:declaration|spec)$|^(?:method_elem|type_alias)$/;

/** `t.Run("title", …)`. A subtest whose title is worked out is one with the test that holds its table. */
function subtestTitle(statement: Node, tree: Tree): Node | undefined {
  const call = parts(statement)[0];
  const [title, body] = parts(field(call, 'arguments'));
  const isRun = textOf(tree, field(field(call, 'function'), 'field')) === 'Run';
  return isRun && title?.type.endsWith('string_literal') && body?.type === 'func_literal' ? title : undefined;
}

function isRow(node: Node): boolean {
  if (node.parent!.type !== 'literal_value') return false;
  // A field that holds a structure is a part of its row.
  if (node.type === 'keyed_element' && parts(field(node, 'key'))[0]?.type === 'identifier') return false;
  const [value] = parts(field(node, 'value') ?? node);
  return /^(?:literal_value|composite_literal)$/.test((field(value, 'operand') ?? value)?.type ?? '');
}

function opening(node: Node, tree: Tree, file: string): Opening | undefined {
  const { type } = node;
  const isTestFile = file.endsWith('_test.go');
  if (type === 'function_declaration' || type === 'method_declaration') {
    const scope = textOf(tree, field(node, 'name'));
    const exclusive = isTestFile && scope === 'TestMain';
    return { kind: isTestFile && TEST_NAME.test(scope) ? 'test' : 'signature', scope, exclusive };
  }
  if (type === 'func_literal') return { kind: 'signature', scope: '' };
  const title = isTestFile && type === 'expression_statement' ? subtestTitle(node, tree) : undefined;
  if (title) return { kind: 'test', title };
  if (VARIABLE.test(type)) return { kind: 'declaration', as: 'variable' };
  if (type === 'import_spec')
    return { kind: field(node, 'name')?.type === 'blank_identifier' ? 'step' : 'declaration' };
  if (/^(?:type_spec|type_alias|field_declaration|method_elem)$/.test(type)) return { kind: 'declaration' };
  if (/_(?:statement|case)$/.test(type)) return { kind: 'step' };
  return isRow(node) ? { kind: 'row' } : undefined;
}

function isLeftOut(node: Node): boolean {
  const { type, field: role, parent } = node;
  if (type === 'import_spec') return !field(node, 'name');
  if (role === 'type') return TYPED.test(parent!.type) && field(parent, 'name') !== undefined;
  // Results count only for the names that they declare.
  if (role === 'result') return !parts(node).some((result) => field(result, 'name') && node.type === 'parameter_list');
  return /^(?:package_clause|type_parameter_list|empty_statement|var|const|type|import|return|\n)$/.test(type);
}

function declares(name: Node): boolean {
  if (name.field === 'name') return NAMING.test(name.parent!.type);
  const list = name.parent!;
  const isNew = list.parent?.children.some(({ type }) => type === ':=');
  return name.type === 'label_name' || (/^(?:left|alias)$/.test(list.field ?? '') && isNew === true);
}

export const outline = outliner(parse, {
  transparent:
    /^(?:block|statement_list|parenthesized_expression|expression_list|(?:var|const|type|import)_declaration|\w+_spec_list|parameter_declaration)$/,
  names: /identifier$|^label_name$/,
  literals: /^(?!composite|func)\w+_literal$/,
  directives: /^(?:go:build| \+build) /,
  isLeftOut,
  opening,
  declares,
});
