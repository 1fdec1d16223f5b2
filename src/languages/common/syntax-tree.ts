import { Language, Parser, type TreeCursor } from 'web-tree-sitter';
import { distFile } from '../../host/install.ts';
import type { Span } from '../../model/mutant.ts';
import type { Comment } from './ignore-comments.ts';
import { MAX_DEPTH, TOO_DEEP } from './limits.ts';
import { Unreadable } from './unreadable.ts';

/** A node of a tree-sitter tree as plain data, since each look at a real one is a call into WebAssembly. */
export interface Node extends Span {
  /** The grammar's name for it. A token that has no name, such as `+` or `if`, is its own type. */
  type: string;
  named: boolean;
  /** Its role in its parent, such as `left`. */
  field: string | undefined;
  parent: Node | undefined;
  /** Tokens included, comments not. */
  children: Node[];
}

export interface Tree {
  text: string;
  root: Node;
  /** Every node in source order, each before its children. */
  nodes: Node[];
  comments: Comment[];
  /** What the grammar could not read. The tree around it is still of use. */
  errors: Span[];
}

function treeOf(text: string, cursor: TreeCursor, hasError: boolean, grammar: Language): Tree {
  const [nodes, comments, errors]: [Node[], Comment[], Span[]] = [[], [], []];
  const named = new Map<number, boolean>();
  const visit = (parent: Node | undefined, depth: number) => {
    if (depth > MAX_DEPTH) throw new Unreadable(TOO_DEEP);
    const [id, start, end] = [cursor.nodeTypeId, cursor.startIndex, cursor.endIndex];
    const type = grammar.types[id] ?? 'ERROR';
    if (type === 'comment') return void comments.push({ start, end, value: commentText(text.slice(start, end)) });
    if (!named.has(id)) named.set(id, cursor.nodeIsNamed);
    const field = grammar.fields[cursor.currentFieldId] ?? undefined;
    const node: Node = { type, named: named.get(id)!, field, start, end, parent, children: [] };
    nodes.push(node);
    parent?.children.push(node);
    if (hasError && (type === 'ERROR' || cursor.nodeIsMissing)) errors.push({ start, end });
    if (!node.named || !cursor.gotoFirstChild()) return;
    do visit(node, depth + 1);
    while (cursor.gotoNextSibling());
    cursor.gotoParent();
  };
  visit(undefined, 0);
  return { text, root: nodes[0]!, nodes, comments, errors };
}

const commentText = (code: string) => (code.startsWith('/*') ? code.slice(2, -2) : code.slice(2));

/** Loads a grammar that the build has copied. The parser throws `Unreadable` at code that is nested too deeply. */
export async function loadParser(asset: string): Promise<(text: string) => Tree> {
  await Parser.init();
  const grammar = await Language.load(distFile(`assets/${asset}`));
  const parser = new Parser().setLanguage(grammar);
  let last: Tree | undefined;
  return (text) => {
    if (last?.text === text) return last;
    // A byte-order mark is no part of either grammar, and a space keeps the offsets.
    const parsed = parser.parse(text.replace(/^\uFEFF/, ' '))!;
    const cursor = parsed.walk();
    try {
      return (last = treeOf(text, cursor, parsed.rootNode.hasError, grammar));
    } finally {
      cursor.delete();
      parsed.delete();
    }
  };
}
