import { closest, field, parts } from '../../common/nodes.ts';
import { OPERATIONS } from '../../common/operations.ts';
import type { Node } from '../../common/syntax-tree.ts';
import { operatorOf } from '../syntax.ts';
import type { Change, Family, File, Mutator } from './proposal.ts';

const SWAPS: [Family, Record<string, string[]>][] = [
  ['ArithmeticOperator', { '+': ['-'], '-': ['+'], '*': ['/'], '/': ['*'], '%': ['*'] }],
  [
    'EqualityOperator',
    { '<': ['<=', '>='], '<=': ['<', '>'], '>': ['>=', '<='], '>=': ['>', '<'], '==': ['!='], '!=': ['=='] },
  ],
  ['LogicalOperator', { '&&': ['||'], '||': ['&&'] }],
  ['BitwiseOperator', { '&': ['|'], '|': ['&'], '^': ['&'], '&^': ['&'], '<<': ['>>'], '>>': ['<<'] }],
];
const PRECEDENCE = ['||', '&&', '== != < <= > >=', '+ - | ^', '* / % << >> & &^'].map((level) => level.split(' '));

const precedence = (operator: string) => PRECEDENCE.findIndex((level) => level.includes(operator));
const precedenceOf = (node: Node | undefined) =>
  node?.type === 'binary_expression' ? precedence(operatorOf(node)) : -1;

function swapsOf(operator: string): { family: Family; swapped: string }[] {
  return SWAPS.flatMap(([family, swaps]) => (swaps[operator] ?? []).map((swapped) => ({ family, swapped })));
}

/** The same tree with another operator, so with parentheses wherever the new one binds otherwise. */
function withOperator(node: Node, operator: string, { tree, text }: File): string {
  const [left, token, right] = node.children as [Node, Node, Node];
  const level = precedence(operator);
  const operand = (side: Node) => {
    const own = precedenceOf(side);
    return own >= 0 && (own < level || (own === level && side === right)) ? `(${text(side)})` : text(side);
  };
  const gap = tree.text.slice(token.end, right.start) || (/^[-+*&^<!]/.test(text(right)) ? ' ' : '');
  const changed = operand(left) + tree.text.slice(left.end, token.start) + operator + gap + operand(right);
  const outer = precedenceOf(node.parent);
  return outer > level || (outer === level && node.field === 'right') ? `(${changed})` : changed;
}

function droppedOperand(node: Node, file: File, joinsText: boolean): Change[] {
  const [left, { type: operator }, right] = node.children as [Node, Node, Node];
  // A change to a constant costs a build, and the others to the same operation ask the same of the tests.
  if (closest(node, ({ type }) => type === 'const_declaration')) return [];
  const isLiteral = ({ type }: Node) => type.endsWith('_literal');
  const [kept, dropped] = isLiteral(left) && !isLiteral(right) && /[+*]/.test(operator) ? [right, left] : [left, right];
  // Without a unit such as `time.Second`, the value has another type.
  if (!OPERATIONS[operator] || file.names.orphansWithout(dropped) || file.text(dropped).startsWith('time.')) return [];
  const description = joinsText
    ? `${file.quote(dropped, 'a part')} can be left out of the text`
    : `the ${OPERATIONS[operator]} can be deleted`;
  return [{ node, family: 'DroppedOperand', description, replacement: file.text(kept) }];
}

function binary(node: Node, file: File): Change[] {
  const operator = operatorOf(node);
  const joinsText = file.kindOf(node) === 'string';
  const swaps = (joinsText ? [] : swapsOf(operator)).map(({ family, swapped }) => ({
    node,
    family,
    description: `\`${operator}\` can become \`${swapped}\``,
    replacement: withOperator(node, swapped, file),
  }));
  return [...swaps, ...droppedOperand(node, file, joinsText)];
}

function assignment(node: Node, file: File): Change[] {
  const [left, token, right] = node.children as [Node, Node, Node];
  if (token.type === '=') return [];
  const change = (family: Family, operator: string): Change => ({
    node,
    family,
    description: `\`${token.type}\` can become \`${operator}\``,
    replacement: file.tree.text.slice(node.start, token.start) + operator + file.tree.text.slice(token.end, node.end),
  });
  const joinsText = [left, right].some((side) => file.kindOf(parts(side)[0]!) === 'string');
  const swaps = (joinsText ? [] : swapsOf(token.type.slice(0, -1))).map(({ swapped }) =>
    change('AssignmentOperator', `${swapped}=`),
  );
  return file.names.orphansWithout(left) ? swaps : [...swaps, change('DroppedOperand', '=')];
}

function unary(node: Node, { text }: File): Change[] {
  const operator = operatorOf(node);
  const family = ({ '-': 'UnaryOperator', '^': 'BitwiseOperator', '!': 'BooleanLiteral' } as const)[operator];
  return family
    ? [{ node, family, description: `the \`${operator}\` can be deleted`, replacement: text(field(node, 'operand')) }]
    : [];
}

function update(node: Node, { text }: File): Change[] {
  const [operator, opposite] = node.type === 'inc_statement' ? ['++', '--'] : ['--', '++'];
  const description = `\`${operator}\` can become \`${opposite}\``;
  return [{ node, family: 'UpdateOperator', description, replacement: text(node).slice(0, -2) + opposite }];
}

export const OPERATORS: Record<string, Mutator> = {
  binary_expression: binary,
  assignment_statement: assignment,
  unary_expression: unary,
  inc_statement: update,
  dec_statement: update,
};
