import type { Span } from '../../model/mutant.ts';
import type { Commented } from './ignore-comments.ts';
import type { Node, Tree } from './syntax-tree.ts';
import { lineAround } from './text.ts';

export function field(node: Node | undefined, name: string): Node | undefined {
  return node?.children.find((child) => child.field === name);
}

export function fields(node: Node | undefined, name: string): Node[] {
  return node?.children.filter((child) => child.field === name) ?? [];
}

/** The children that are not bare tokens. */
export function parts(node: Node | undefined): Node[] {
  return node?.children.filter(({ named }) => named) ?? [];
}

export function textOf({ text }: Pick<Tree, 'text'>, span: Span | undefined): string {
  return span ? text.slice(span.start, span.end) : '';
}

/** The nearest of the node and those around it that fits. */
export function closest(node: Node | undefined, fits: (node: Node) => boolean): Node | undefined {
  while (node && !fits(node)) node = node.parent;
  return node;
}

/** The node and all in it, in source order. Nothing is taken from inside a node that `stopsAt` is true for. */
export function descendants(node: Node, stopsAt?: (node: Node) => boolean): Node[] {
  const found: Node[] = [];
  const visit = (next: Node) => {
    found.push(next);
    if (next === node || !stopsAt?.(next)) next.children.forEach(visit);
  };
  visit(node);
  return found;
}

export function commentsOf({ text, comments, nodes, root }: Tree): Commented {
  const from = (offset: number) => nodes.find((node) => node !== root && node.start >= offset);
  return {
    text,
    end: text.length,
    comments,
    standsAlone: ({ start }) => text.slice(lineAround(text, start).start, start).trim() === '',
    codeAfter: ({ end }) => from(end)?.start ?? text.length,
    endOfCodeAt(start) {
      const largest = from(start);
      // A list of statements starts where its first one does.
      return (largest?.type === 'statement_list' ? largest.children[0] : largest)?.end;
    },
  };
}

/** Without its parentheses. */
export function bare(node: Node): Node {
  return node.type === 'parenthesized_expression' ? bare(parts(node)[0] ?? node.children[0]!) : node;
}

/** With all the parentheses around it. */
export function dressed(node: Node): Node {
  return node.parent?.type === 'parenthesized_expression' ? dressed(node.parent) : node;
}
