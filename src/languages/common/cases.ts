import type { BoundaryCase, CaseTable } from '../../model/cases.ts';
import type { Source, Span } from '../../model/mutant.ts';
import { descendants, textOf } from './nodes.ts';
import type { Node, Tree } from './syntax-tree.ts';
import { Unreadable } from './unreadable.ts';

export const FROM_THE_RULE =
  'The expected values come from the rule. If a row fails, do not change it to match the code.';
export const FILL_IN_OUTCOME = 'Fill in: call the code, and return its outcome as the rows have it.';

/** A text as code. JSON leaves alone some characters that end a line, or that a compiler refuses. */
export function literal(text: string): string {
  return JSON.stringify(text.replace(/\p{Surrogate}/gu, '\uFFFD')).replace(
    /[\u0085\u2028\u2029\uFEFF]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** A rule's text must not be able to end the comment that quotes it. */
export const comment = (text: string) => `// ${text.replace(/[\s\p{Cc}]+/gu, ' ')}`;

export const indented = (lines: string[], by: string) => lines.map((line) => line && by + line);

/** Blocks of lines with an empty line between them. */
export const spaced = (blocks: string[][]) =>
  blocks.filter(({ length }) => length > 0).flatMap((lines, index) => (index > 0 ? ['', ...lines] : lines));

/** `Ship010` for SHIP.010. Numbers stay apart, so that REQ-1.2 is not REQ-12. */
export function identifierOf(id: string): string {
  const words = id
    .toLowerCase()
    .replace(/(?<=\d)[^\p{L}\d]+(?=\d)/gu, '\0')
    .split(/[^\p{L}\d\0]+/u);
  const name = words
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join('')
    .replaceAll('\0', '_');
  return /^\p{Lu}/u.test(name) ? name : `Rule${name}`;
}

/** The rows of one limit, which one function of the user's answers. */
export interface LimitRows {
  limit: string;
  rows: BoundaryCase[];
  /** Tells its names from those of the table's other limits. */
  suffix: string;
  note: string;
  /** Every value fits an integer of 32 bits. */
  isWhole: boolean;
}

export function limitsOf({ cases }: CaseTable): LimitRows[] {
  return [...new Set(cases.map(({ limit }) => limit))].map((limit, index, all) => {
    const rows = cases.filter((row) => row.limit === limit);
    return {
      limit,
      rows,
      suffix: all.length > 1 ? String(index + 1) : '',
      note: `Fill in: call the code, and return true if it treats the value as "${limit}".`,
      isWhole: rows.every(({ value }) => value === (value | 0)),
    };
  });
}

/** How a grammar spells the head of a function. */
export interface SignatureRules {
  /** The name of the function that a node declares, after those of its owners. */
  namesOf(node: Node, tree: Tree): string[] | undefined;
  /** What is shown in the place of a part that could give away a value. */
  concealed(node: Node): string | undefined;
}

export function signatureFinder(parse: (text: string) => Tree, { namesOf, concealed }: SignatureRules) {
  function headOf(found: Node, tree: Tree): string {
    const cuts: (Span & { shown: string })[] = [
      ...tree.comments.map(({ start, end }) => ({ start, end, shown: ' ' })),
      ...descendants(found, (node) => concealed(node) !== undefined).flatMap((node) => {
        const shown = concealed(node);
        return shown === undefined ? [] : { start: node.start, end: node.end, shown };
      }),
    ];
    let [head, next] = ['', found.start];
    for (const { start, end, shown } of cuts.sort((a, b) => a.start - b.start))
      if (start >= next && end <= found.end) [head, next] = [head + tree.text.slice(next, start) + shown, end];
    return (head + textOf(tree, { start: next, end: found.end })).replace(/\s+/g, ' ').replace(/^ | ?;? ?$/g, '');
  }

  return ({ text }: Source, name: string): string | undefined => {
    try {
      const tree = parse(text);
      const found = tree.nodes.find((node) => ['', ...(namesOf(node, tree) ?? [])].join('.').endsWith(`.${name}`));
      // Around what the grammar cannot read, a body may pass for a part of the head.
      const isSound =
        found && !tree.errors.some(({ start }) => found.start <= start && start < (found.children.at(-1)?.start ?? 0));
      return isSound ? headOf(found, tree) : undefined;
    } catch (error) {
      if (error instanceof Unreadable) return undefined;
      throw error;
    }
  };
}
