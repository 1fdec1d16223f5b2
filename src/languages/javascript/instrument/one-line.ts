import type { Node } from 'oxc-parser';
import type { Span } from '../../../model/mutant.ts';
import type { Path, Tree } from '../paths.ts';
import { firstFrom } from '../syntax.ts';

const LINE_BREAK = /[\n\r\u2028\u2029]/;

const ENDS_IN_SEMICOLON = new Set([
  'ExpressionStatement',
  'VariableDeclaration',
  'ReturnStatement',
  'ThrowStatement',
  'BreakStatement',
  'ContinueStatement',
  'DebuggerStatement',
  'DoWhileStatement',
  'PropertyDefinition',
  'AccessorProperty',
  'TSExportAssignment',
  'TSTypeAliasDeclaration',
  'TSDeclareFunction',
]);

/** A statement that relies on automatic semicolon insertion. */
export function lacksSemicolon({ node, key }: { node: Node; key?: string }, text: string): boolean {
  const takesOne =
    node.type === 'ExportDefaultDeclaration'
      ? !/Declaration$|^TSDeclare/.test(node.declaration.type)
      : ENDS_IN_SEMICOLON.has(node.type) && key !== 'init' && key !== 'left';
  return takesOne && text[node.end - 1] !== ';';
}

/** What must be written for a span when its lines are joined. Without `text`, they cannot be. */
interface Rewrite extends Span {
  text?: string;
}

function rewriteOf(node: Node, parent: Path, text: string): Rewrite | undefined {
  if (node.type !== 'JSXText' && node.type !== 'TemplateElement' && node.type !== 'Literal') return undefined;
  const { start, end } = node;
  const code = text.slice(start, end);
  if (!LINE_BREAK.test(code)) return undefined;
  if (node.type === 'JSXText') {
    return {
      start,
      end,
      text: code
        .split(/[ \t]*[\r\n][ \t\r\n]*/)
        .filter(Boolean)
        .join(' '),
    };
  }
  // A tag can read the raw text, where an escaped line break is not the same as a real one.
  const isPlainText =
    node.type === 'TemplateElement' && parent.key !== 'quasi' && !/\\[\r\n]|[\u2028\u2029]/.test(code);
  return isPlainText ? { start, end, text: code.replaceAll(/\r\n?|\n/g, '\\n') } : { start, end };
}

function rewritesOf({ text, paths, comments, unvisited }: Tree): Rewrite[] {
  const rewrites: Rewrite[] = comments.map(({ start, end }) => ({ start, end, text: ' ' }));
  for (const node of unvisited) {
    // Line breaks can separate the members of a type, and can end a declaration.
    const { start, end } = node;
    if (lacksSemicolon({ node }, text) || /[{`][^]*[\r\n]/.test(text.slice(start, end))) rewrites.push({ start, end });
  }
  for (const path of paths) {
    const { node, parent } = path;
    if (lacksSemicolon(path, text)) rewrites.push({ start: node.end, end: node.end, text: ';' });
    const rewrite = rewriteOf(node, parent, text);
    if (rewrite) rewrites.push(rewrite);
  }
  return rewrites.sort((a, b) => a.start - b.start || a.end - b.end);
}

/** Makes a function that gives a part of an expression on one line, or nothing if that would change its meaning. */
export function lineJoiner(tree: Tree): (span: Span) => string | undefined {
  const { text } = tree;
  let rewrites: Rewrite[] | undefined;
  return ({ start, end }) => {
    const code = text.slice(start, end);
    if (!LINE_BREAK.test(code)) return code;
    rewrites ??= rewritesOf(tree);
    let joined = '';
    let cursor = start;
    const copyUpTo = (offset: number) => text.slice(cursor, offset).replaceAll(/[\n\r\u2028\u2029]\s*/g, ' ');
    for (let index = firstFrom(rewrites, start); (rewrites[index]?.start ?? end) < end; index++) {
      const rewrite = rewrites[index]!;
      if (rewrite.start < cursor) continue;
      if (rewrite.text === undefined) return undefined;
      joined += copyUpTo(rewrite.start) + rewrite.text;
      cursor = rewrite.end;
    }
    return joined + copyUpTo(end);
  };
}
