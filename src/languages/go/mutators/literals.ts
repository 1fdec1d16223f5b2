import { closest, field, parts } from '../../common/nodes.ts';
import type { Node } from '../../common/syntax-tree.ts';
import { calleeOf } from '../syntax.ts';
import type { Change, File, Mutator } from './proposal.ts';

/** Arguments that set a capacity, a base or a width in bits. One more is the same program, or no program at all. */
function isSetting(node: Node, { tree }: File): boolean {
  const argument = closest(node, ({ parent }) => parent?.type === 'argument_list');
  if (!argument) return false;
  const [callee, index] = [calleeOf(tree, argument.parent!.parent), parts(argument.parent).indexOf(argument)];
  const first = parts(argument.parent)[0]!;
  if (callee === 'make') return index === 2 || (index === 1 && first.type === 'map_type');
  return (
    callee.endsWith('.Grow') ||
    (/^strconv\.(Parse|Format|Append)/.test(callee) &&
      argument === node &&
      /^(32|64)$/.test(tree.text.slice(node.start, node.end)))
  );
}

function string(node: Node, file: File): Change[] {
  const isEmpty = node.end - node.start === 2;
  const description = isEmpty ? 'the empty string can hold text' : `${file.quote(node, 'the text')} can be emptied`;
  return [{ node, family: 'StringLiteral', description, replacement: isEmpty ? '"x"' : '""' }];
}

function number(node: Node, file: File): Change[] {
  const raw = file.text(node);
  const digits = raw.replaceAll('_', '');
  // Bit patterns and file modes are not quantities.
  if (/^0[\dxob]/i.test(digits) || isSetting(node, file)) return [];
  const next =
    node.type === 'int_literal' ? `${BigInt(digits) + 1n}` : `${Number((Number(digits) + 1).toPrecision(15))}`;
  if (node.type === 'float_literal' && (!/^[\d.]+$/.test(next) || Number(next) === Number(digits))) return [];
  const replacement = node.type === 'float_literal' && !next.includes('.') ? `${next}.0` : next;
  return [{ node, family: 'NumberLiteral', description: `${raw} can become ${replacement}`, replacement }];
}

function boolean(node: Node): Change[] {
  const replacement = String(node.type === 'false');
  return [
    { node, family: 'BooleanLiteral', description: `\`${node.type}\` can become \`${replacement}\``, replacement },
  ];
}

function droppedField(node: Node, file: File): Change[] {
  const [key, value] = [field(node, 'key')!, field(node, 'value')!];
  const isZero = /^(0|""|nil|false)$/.test(file.text(value));
  if (
    isZero ||
    file.names.orphansWithout(value) ||
    (parts(key)[0]!.type !== 'identifier' && file.names.orphansWithout(key))
  )
    return [];
  const siblings = node.parent!.children;
  const next = siblings[siblings.indexOf(node) + 1];
  const description = `the field ${file.quote(key, 'here')} can be left out`;
  return [
    { node, family: 'DroppedField', description, replacement: '', end: next?.type === ',' ? next.end : undefined },
  ];
}

export const LITERALS: Record<string, Mutator> = {
  interpreted_string_literal: string,
  raw_string_literal: string,
  int_literal: number,
  float_literal: number,
  true: boolean,
  false: boolean,
  keyed_element: droppedField,
};
