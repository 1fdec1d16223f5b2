import { contains, type Span } from '../../model/mutant.ts';
import type { Tree } from '../common/syntax-tree.ts';

const MODIFIER = '(?:public|internal|protected|private|file|new|unsafe|partial|readonly)';
/** `(A, List<B>, (int, int))`. */
const CASE_TYPES = String.raw`\((?:[\p{L}\d_\s,.:<>?[\]]|\([\p{L}\d_\s,.<>?[\]]*\))*\)`;
const UNION = String.raw`\bunion(?<=(?:^|[;{}\]]|\b${MODIFIER})[ \t\uFEFF]*union)(?<name>\s+(?!is\b)[\p{L}\d_]+\s*(?:<[^<>]*>)?)`;

/** Syntax that the grammar does not know, and syntax that it does with the same parts in the same places. */
const SPELLINGS: [RegExp, string][] = [
  [new RegExp(String.raw`${UNION}\s*${CASE_TYPES}`, 'gmu'), 'class'],
  [new RegExp(String.raw`\bclosed(?=(?:\s+${MODIFIER})*\s+(?:class|record)\b)`, 'g'), 'sealed'],
  [/\b(?:break|continue)(?=[ \t]+[\p{L}\d_@]+\s*;)/gu, 'goto'],
  [/\ballows ref struct\b/g, 'struct'],
  [/\basync(?=\s*[,)?;:&|=.])/g, 'Async'],
];

/** Only one in an `extension` block is lost, and it is read as a property. */
const INDEXER = /\bthis\s*\[(?:[^[\]]|\[[^[\]]*\])*\](?=\s*(?:=>|\{))/g;

/** A text of the same length for the grammar to read, so that its nodes fit the real one. */
export function respelled({ text, comments, errors }: Tree): string {
  const isIn = (spans: Span[], start: number) => spans.some((span) => contains(span, { start, end: start + 1 }));
  const respell = (code: string, pattern: RegExp, known: string, applies: (start: number) => boolean) =>
    code
      .matchAll(pattern)
      .filter(({ index }) => applies(index))
      .reduce(
        (whole, { 0: { length }, index, groups }) =>
          whole.slice(0, index) + (known + (groups?.name ?? '')).padEnd(length) + whole.slice(index + length),
        code,
      );
  return SPELLINGS.reduce(
    (code, [pattern, known]) => respell(code, pattern, known, (start) => !isIn(comments, start)),
    respell(text, INDEXER, 'This', (start) => isIn(errors, start)),
  );
}
