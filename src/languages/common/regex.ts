import { RegExpParser, visitRegExpAST, type AST } from '@eslint-community/regexpp';

export interface PatternChange {
  pattern: string;
  description: string;
}

const parser = new RegExpParser();

/** Nothing for an invalid pattern: it has no mutants, and a change that makes one is no mutant. */
function unlessInvalid<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function otherCase(letter: string): string {
  return letter === letter.toLowerCase() ? letter.toUpperCase() : letter.toLowerCase();
}

/** Patterns that differ by one anchor, quantifier or negation. */
export function changedPatterns(pattern: string, flags: string): PatternChange[] {
  const mode = { unicode: flags.includes('u'), unicodeSets: flags.includes('v') };
  const tree = unlessInvalid(() => parser.parsePattern(pattern, 0, pattern.length, mode));
  if (!tree) return [];
  const changes: PatternChange[] = [];
  const change = (start: number, end: number, text: string, description: string) =>
    changes.push({ pattern: pattern.slice(0, start) + text + pattern.slice(end) || '(?:)', description });
  const negateClass = ({ start, negate, raw }: AST.CharacterClass | AST.ExpressionCharacterClass) =>
    change(start + 1, start + (negate ? 2 : 1), negate ? '' : '^', `the pattern's \`${raw}\` can be negated`);

  visitRegExpAST(tree, {
    onAssertionEnter(node) {
      if (node.kind === 'start' || node.kind === 'end') {
        change(node.start, node.end, '', `the pattern's \`${node.raw}\` can be deleted`);
      } else if (node.kind === 'lookahead' || node.kind === 'lookbehind') {
        const sign = node.start + (node.kind === 'lookahead' ? 2 : 3);
        change(sign, sign + 1, node.negate ? '=' : '!', `the pattern's ${node.kind} can be negated`);
      }
    },
    onCharacterClassEnter: negateClass,
    onExpressionCharacterClassEnter: negateClass,
    onCharacterSetEnter({ kind, start, raw }) {
      if (kind !== 'any') change(start + 1, start + 2, otherCase(raw[1]!), `the pattern's \`${raw}\` can be negated`);
    },
    onQuantifierEnter({ element, end }) {
      change(element.end, end, '', `the pattern's \`${pattern.slice(element.end, end)}\` can be deleted`);
    },
  });
  return changes.filter((changed) => unlessInvalid(() => new RegExp(changed.pattern, flags)));
}
