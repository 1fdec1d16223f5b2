import { type AST, RegExpParser } from '@eslint-community/regexpp';

const LONGEST = 60;
const CHARACTERS = [...'a0 /Z9._-:\n'];

/** Characters that a class or an escape such as `\d` accepts. */
function membersOf(
  node: AST.CharacterClass | AST.CharacterSet | AST.ExpressionCharacterClass,
  flags: string,
): string[] {
  const edges = node.type === 'CharacterClass' ? node.elements : [];
  const named = edges.flatMap((edge) => {
    if (edge.type === 'CharacterClassRange') return [edge.min.value, edge.max.value];
    return edge.type === 'Character' ? [edge.value] : [];
  });
  const accepts = new RegExp(node.raw, flags.replace(/[gy]/g, ''));
  return [...named.map((code) => String.fromCodePoint(code)), ...CHARACTERS].filter((text) => accepts.test(text));
}

/** Each `turn` takes other alternatives, repeats and members. */
function sample(node: AST.Node, flags: string, turn: number): string {
  switch (node.type) {
    case 'Pattern':
    case 'Group':
    case 'CapturingGroup': {
      const { alternatives } = node;
      return sample(alternatives[turn % alternatives.length]!, flags, Math.floor(turn / alternatives.length));
    }
    case 'Alternative':
      return node.elements.map((element) => sample(element, flags, turn)).join('');
    case 'Quantifier': {
      const times = Math.min(LONGEST, node.max, node.min + ((turn + 1) % 3));
      return sample(node.element, flags, turn).repeat(times).slice(0, LONGEST);
    }
    case 'Character':
      return String.fromCodePoint(node.value);
    case 'CharacterClass':
    case 'CharacterSet':
    case 'ExpressionCharacterClass': {
      const members = membersOf(node, flags);
      return members[turn % members.length] ?? '';
    }
    default:
      return '';
  }
}

/** Short texts that a regular expression, given as a literal, is likely to match. */
export function samplesOf(literal: string, count: number): string[] {
  try {
    const { pattern, flags } = new RegExpParser().parseLiteral(literal);
    return Array.from({ length: count }, (_, turn) => sample(pattern, flags.raw, turn).slice(0, LONGEST));
  } catch {
    return [];
  }
}
