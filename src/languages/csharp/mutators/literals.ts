import { closest, field, parts, textOf } from '../../common/nodes.ts';
import { changedPatterns } from '../../common/regex.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { quoted } from '../../common/text.ts';
import { argumentsOf, calleeOf, childOfType, initializerOf, isStatement, isCollectionArguments } from '../syntax.ts';
import { replaced, withPart, type Change, type Mutator } from './change.ts';

const FILLER = '"Stryker was here!"';
/** In a longer table, a mutant for each number says more about the table than about the tests. */
const MOST_NUMBERS_IN_TABLE = 32;

/** What takes the node as an argument, such as `new Regex` or `Regex.Match`, and as which. */
function takerOf(tree: Tree, node: Node): string {
  const call = node.parent!.type === 'argument' ? node.parent!.parent!.parent! : undefined;
  if (!call) return '';
  const position = textOf(tree, field(node.parent, 'name')) || argumentsOf(call).indexOf(node);
  if (call.type === 'invocation_expression') {
    const { name, receiver } = calleeOf(call);
    return `${textOf(tree, receiver)}.${textOf(tree, name)} ${position}`;
  }
  const typed = call.type === 'object_creation_expression' ? call : call.parent!.parent;
  return `new ${textOf(tree, field(typed, 'type')).split('.').at(-1)} ${position}`;
}

function regexChanges(tree: Tree, node: Node): Change[] {
  const code = textOf(tree, node);
  const isVerbatim = node.type === 'verbatim_string_literal';
  if (!isVerbatim && (node.type !== 'string_literal' || /\\/.test(code.replaceAll(/\\[\\"]/g, '')))) return [];
  const pattern = isVerbatim ? code.slice(2, -1).replaceAll('""', '"') : code.slice(1, -1).replaceAll(/\\(.)/g, '$1');
  // JavaScript's syntax, which the shared mutator reads, has another meaning for these.
  if (/\\[pPk]|-\[|\(\?[^:=!<]/.test(pattern)) return [];
  return changedPatterns(pattern, '').map((changed) =>
    replaced(node, 'RegexPattern', changed.description, `@"${changed.pattern.replaceAll('"', '""')}"`, 'value'),
  );
}

export const stringChanges: Mutator = (node, tree) => {
  const taker = takerOf(tree, node);
  const code = textOf(tree, node);
  if (/^new Regex (?:0|pattern)$/.test(taker)) return regexChanges(tree, node);
  if (taker.startsWith('new Guid ') || /u8$/i.test(code)) return [];
  const isEmpty = /^@?""$/.test(code);
  const description = isEmpty
    ? 'the empty string can hold text'
    : `${quoted(tree.text, node, 'the text')} can be emptied`;
  const emptied = replaced(node, 'StringLiteral', description, isEmpty ? FILLER : '""', 'value');
  return /^Regex\.(?:IsMatch|Match|Matches|Replace|Split) (?:1|pattern)$/.test(taker)
    ? [emptied, ...regexChanges(tree, node)]
    : [emptied];
};

export const interpolationChanges: Mutator = (node, tree) =>
  /^[$@]+""$/.test(textOf(tree, node))
    ? []
    : [replaced(node, 'StringLiteral', `${quoted(tree.text, node, 'the text')} can be emptied`, '$""', 'flow')];

export const emptyStringChanges: Mutator = (node, tree) =>
  textOf(tree, node) === 'string.Empty'
    ? [replaced(node, 'StringLiteral', 'the empty string can hold text', FILLER, 'value')]
    : [];

/** The next number, written in the same way. At the top of a type's range it is the one before, to keep the type. */
function neighbour(code: string): string | undefined {
  const whole = /^(0[xb])?([\da-f]+?)(u?l?|lu)$/i.exec(code.replaceAll('_', ''));
  if (whole && (whole[1] || /^\d+$/.test(whole[2]!))) {
    const [, prefix = '', digits, suffix] = whole;
    const value = BigInt(prefix + digits);
    const isTop = [7n, 8n, 15n, 16n, 31n, 32n, 63n, 64n].some((bits) => value + 1n === 1n << bits);
    const radix = { '': 10, '0x': 16, '0b': 2 }[prefix.toLowerCase()];
    return prefix + (isTop ? value - 1n : value + 1n).toString(radix).toUpperCase() + suffix;
  }
  const [, digits, rest] = /^(\d{0,15})((?:\.\d+)?[fdm]?)$/i.exec(code.replaceAll('_', '')) ?? [];
  // A float has too few digits for a larger number to differ from the next.
  return rest === undefined || (/f$/i.test(rest) && digits!.length > 6) ? undefined : `${Number(digits) + 1}${rest}`;
}

export const numberChanges: Mutator = (node, tree) => {
  const code = textOf(tree, node);
  const to = neighbour(code);
  const around = (type: RegExp) => closest(node, (outer) => type.test(outer.type) || isStatement(outer))?.type ?? '';
  const table = closest(node, ({ type }) => type === 'initializer_expression' || type === 'collection_expression');
  // The next label is likely to be taken.
  const isLabel =
    node.parent!.type === 'constant_pattern' && around(/^(?:is_pattern|switch)_/) !== 'is_pattern_expression';
  const isSize =
    node.parent!.type === 'array_rank_specifier' && childOfType(node.parent!.parent!.parent, 'initializer_expression');
  if (!to || isLabel || isSize || parts(table).length > MOST_NUMBERS_IN_TABLE) return [];
  return [replaced(node, 'NumberLiteral', `${code} can become ${to}`, to, 'value')];
};

export const enumChanges: Mutator = (node, tree) => {
  const value = initializerOf(node);
  const to = value?.type === 'integer_literal' ? neighbour(textOf(tree, value)) : undefined;
  const description = `the value of \`${textOf(tree, field(node, 'name'))}\` can become \`${to}\``;
  return to ? [replaced(value!, 'EnumValue', description, to, 'value')] : [];
};

function droppedFields(tree: Tree, list: Node): Change[] {
  const members = parts(list);
  if (members.length < 2 || members.length > MOST_NUMBERS_IN_TABLE) return [];
  return members.flatMap((member, index) => {
    const name = member.children[0];
    if (name?.type !== 'identifier' || member.children[1]?.type !== '=') return [];
    const span =
      index > 0 ? { start: members[index - 1]!.end, end: member.end } : { start: member.start, end: members[1]!.start };
    const description = `the field \`${textOf(tree, name)}\` can be left out`;
    return [replaced(list, 'DroppedField', description, withPart(tree, list, span, ''), 'flow')];
  });
}

export const initializerChanges: Mutator = (node, tree) => {
  const holder = node.parent!;
  const members = parts(node);
  const isSized = parts(field(field(holder, 'type'), 'rank')).length > 0;
  if (members.length === 0 || isSized || members.some(({ type }) => type === 'preproc_if')) return [];
  if (holder.type === 'implicit_object_creation_expression') return droppedFields(tree, node);
  if (!/^(?:(?:array|object)_creation_expression|variable_declarator|property_declaration)$/.test(holder.type))
    return [];
  return [replaced(node, 'Initializer', 'the initializer can be emptied', '{ }', 'flow'), ...droppedFields(tree, node)];
};

export const collectionChanges: Mutator = (node, tree) => {
  const elements = parts(node);
  const kept = elements.filter((element) => isCollectionArguments(tree, element.children[0]!.children[0]));
  const holding = (...added: string[]) => `[${[...kept.map((one) => textOf(tree, one)), ...added].join(', ')}]`;
  return [
    elements.length > kept.length
      ? replaced(node, 'CollectionExpression', 'the collection can be emptied', holding(), 'type')
      : replaced(node, 'CollectionExpression', 'the empty collection can hold an element', holding('default!'), 'type'),
  ];
};
