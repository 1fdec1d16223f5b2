import { contains, type Span } from '../../model/mutant.ts';
import { loadParser, type Tree } from '../common/syntax-tree.ts';
import { regroup } from './regroup.ts';
import { respelled } from './respell.ts';

const parseLoosely = await loadParser('tree-sitter-c-sharp/tree-sitter-c_sharp.wasm');

/** From `#if` to `#endif`, with all of it that is not its first branch. */
interface Conditional extends Span {
  rest: Span[];
}

function conditionalsIn(text: string): Conditional[] {
  const [open, closed]: [{ head: Span; others?: number }[], Conditional[]] = [[], []];
  for (const match of text.matchAll(/(?<=^[ \t\uFEFF]*)#[ \t]*(if|elif|else|endif)\b.*/gm)) {
    const [start, end] = [match.index, match.index + match[0].length];
    if (match[1] === 'if') open.push({ head: { start, end } });
    const current = open.at(-1);
    if (!current || match[1] === 'if') continue;
    current.others ??= start;
    if (match[1] !== 'endif') continue;
    closed.push({ start: current.head.start, end, rest: [current.head, { start: current.others, end }] });
    open.pop();
  }
  return closed;
}

const sizeOf = (spans: Span[]) => spans.reduce((sum, { start, end }) => sum + end - start + 1, 0);

/**
 * An `#if` that cuts a statement in two can cost the grammar a whole class. Such a one is read as its first branch, and
 * the rest of it counts as an error, which costs only the member that it is in.
 */
function readAroundConditionals(tree: Tree): Tree {
  const { text, nodes, errors } = tree;
  const isSound = (node: Span) => !errors.some((error) => contains(node, error));
  const read = new Set(
    nodes.filter((node) => node.type.startsWith('preproc_if') && isSound(node)).map(({ start }) => start),
  );
  const unread = conditionalsIn(text).filter(({ start }) => !read.has(start));
  const hidden = unread
    .filter((outer) => !unread.some((inner) => inner !== outer && contains(outer, inner)))
    .flatMap(({ rest }) => rest);
  if (hidden.length === 0) return tree;
  const blank = (code: string, { start, end }: Span) =>
    code.slice(0, start) + ' '.repeat(end - start) + code.slice(end);
  const retried = parseLoosely(hidden.reduce(blank, text));
  return sizeOf(retried.errors) < sizeOf(errors) ? { ...retried, text, errors: [...retried.errors, ...hidden] } : tree;
}

let last: Tree | undefined;

export function parse(text: string): Tree {
  if (last?.text === text) return last;
  const first = parseLoosely(text);
  const tree = parseLoosely(respelled(first));
  const read = tree.errors.length > 0 ? readAroundConditionals(tree) : tree;
  return (last = regroup({ ...read, text, comments: tree === first ? read.comments : first.comments }));
}
