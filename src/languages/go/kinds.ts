import { bare, field, parts, textOf } from '../common/nodes.ts';
import type { Node, Tree } from '../common/syntax-tree.ts';
import type { Names } from './names.ts';
import { calleeOf, isComparison, isLogical, isString, operatorOf } from './syntax.ts';

export type Kind = 'string' | 'number' | 'bool' | 'error';

const NUMBER_TYPE = /^(u?int(8|16|32|64)?|float(32|64)|byte|rune|uintptr|time\.Duration)$/;
const MAKES_STRING =
  /^(fmt\.Sprint\w*|strings\.(To|Trim|Replace|Repeat|Join)\w*|strconv\.(Itoa|Format\w+|Quote))$|\.(String|Error)$/;

export function kindOfType(type: string): Kind | undefined {
  return NUMBER_TYPE.test(type)
    ? 'number'
    : type === 'string' || type === 'bool' || type === 'error'
      ? type
      : undefined;
}

export function isBoolean(node: Node): boolean {
  return (
    node.type === 'true' || node.type === 'false' || isComparison(node) || isLogical(node) || operatorOf(node) === '!'
  );
}

/** What the syntax of one file says of a value. It saves mutants that would not compile, and decides no verdict. */
export function evidentKind(dressed: Node, tree: Tree, names: Names, seen = new Set<Node>()): Kind | undefined {
  const node = bare(dressed);
  if (seen.has(node)) return undefined;
  const of = (other: Node | undefined) => other && evidentKind(other, tree, names, seen.add(node));
  if (isString(node)) return 'string';
  if (isBoolean(node)) return 'bool';
  if (node.type === 'int_literal' || node.type === 'float_literal') return 'number';
  if (node.type === 'binary_expression')
    return operatorOf(node) === '+' ? (of(field(node, 'right')) ?? of(field(node, 'left'))) : 'number';
  if (node.type === 'slice_expression') return of(field(node, 'operand'));
  const callee = calleeOf(tree, node);
  if (callee) return MAKES_STRING.test(callee) ? 'string' : callee === 'len' ? 'number' : kindOfType(callee);

  const name = names.bindingOf(node)?.name;
  const holder = name?.parent;
  if (!holder || holder.type === 'variadic_parameter_declaration') return undefined;
  if (field(holder, 'type')) return kindOfType(textOf(tree, field(holder, 'type')));
  const values =
    holder.parent!.type === 'short_var_declaration' ? field(holder.parent, 'right') : field(holder, 'value');
  return of(parts(values)[parts(holder).indexOf(name)]);
}
