import { closest, descendants, field, textOf } from '../common/nodes.ts';
import type { Node, Tree } from '../common/syntax-tree.ts';
import { POSTFIXES, Precedence, precedenceOf, precedenceOfOperator } from './precedence.ts';
import { isFunction } from './syntax.ts';

/** Directives that may stand between any two tokens. */
const LOOSE_DIRECTIVE = /^preproc_(?:region|endregion|pragma|nullable|line|warning|error|define|undef)$/;

/** The fields of each kind of node that an operator makes. */
const FIELDS: Record<string, (string | undefined)[]> = {
  binary_expression: ['left', 'operator', 'right'],
  is_expression: ['left', 'operator', 'right'],
  as_expression: ['left', 'operator', 'right'],
  is_pattern_expression: ['expression', undefined, 'pattern'],
  conditional_expression: ['condition', undefined, 'consequence', undefined, 'alternative'],
  and_pattern: ['left', 'operator', 'right'],
  or_pattern: ['left', 'operator', 'right'],
  negated_pattern: [],
  relational_pattern: [],
  constant_pattern: [],
};

function adopt(parent: Node, children: Node[], fields: (string | undefined)[]): Node {
  for (const [index, child] of children.entries()) Object.assign(child, { parent, field: fields[index] });
  return Object.assign(parent, { children, start: children[0]!.start, end: children.at(-1)!.end });
}

function joined(type: string, ...children: Node[]): Node {
  const node = { type, named: true, field: undefined, parent: undefined, start: 0, end: 0, children };
  return adopt(node, children, FIELDS[type] ?? []);
}

function withChild(parent: Node, index: number, child: Node): Node {
  const fields = parent.children.map((old) => old.field);
  return adopt(parent, parent.children.with(index, child), fields);
}

/** `(!a)?.b` becomes `!(a?.b)`. */
function sunk(postfix: Node): Node {
  const first = postfix.children[0]!;
  const last = first.children.at(-1);
  if (precedenceOf(first) === Precedence.primary || !last?.named || last.type.endsWith('_pattern')) return postfix;
  const fields = first.children.map((child) => child.field);
  return adopt(first, first.children.with(-1, sunk(withChild(postfix, 0, last))), fields);
}

/** `(a) - b` is a subtraction unless `a` is a keyword. */
function uncast(cast: Node): Node {
  const [open, type, close, value] = cast.children as [Node, Node, Node, Node];
  const [sign, operand] = value.type === 'prefix_unary_expression' ? value.children : [];
  if (!operand || !/^[-+*&^]$/.test(sign!.type) || !/^(?:identifier|qualified_name)$/.test(type.type)) return cast;
  return joined('binary_expression', joined('parenthesized_expression', open, type, close), sign!, operand);
}

/** The operands and operators of a run that no bracket breaks. */
function flattened(node: Node): Node[] {
  if (!(node.type in FIELDS)) return [node];
  return node.children.flatMap((child) => (child.field === 'consequence' ? [child] : flattened(child)));
}

/** Groups a run by C#'s precedence. */
function grouped(items: Node[]): Node {
  let at = 0;
  const next = () => items[at++]!;
  const ahead = () => items[at]?.type ?? '';
  const constant = () => expression(Precedence.relational + 1);
  const simplePattern = (): Node => {
    if (ahead() === 'not') return joined('negated_pattern', next(), simplePattern());
    if (/^[<>]=?$/.test(ahead())) return joined('relational_pattern', next(), constant());
    return /_pattern$|^discard$/.test(ahead()) ? next() : joined('constant_pattern', constant());
  };
  const chain = (word: string, operand: () => Node) => {
    let left = operand();
    while (ahead() === word) left = joined(`${word}_pattern`, left, next(), operand());
    return left;
  };
  const pattern = () => chain('or', () => chain('and', simplePattern));
  const expression = (least: number): Node => {
    for (let left = next(); ;) {
      const operator = ahead();
      const level = operator === '?' ? Precedence.conditional : precedenceOfOperator(operator);
      if (!(level >= least)) return left;
      const token = next();
      if (operator === '?') left = joined('conditional_expression', left, token, next(), next(), expression(level));
      else if (operator === 'as') left = joined('as_expression', left, token, next());
      else if (operator !== 'is')
        left = joined('binary_expression', left, token, expression(operator === '??' ? level : level + 1));
      else if (token.field === 'operator') left = joined('is_expression', left, token, next());
      else left = joined('is_pattern_expression', left, token, pattern());
    }
  };
  const whole = expression(0);
  return at === items.length ? whole : joined('ERROR', whole, ...items.slice(at));
}

/** A label that only `break` and `continue` name must stay with its statement, so it becomes a part of that. */
function withLabel(labelled: Node, tree: Tree): Node {
  const [name, colon, statement] = labelled.children as [Node, Node, Node];
  const jumps = descendants(closest(labelled, isFunction) ?? tree.root)
    .filter(({ type, children }) => type === 'goto_statement' && textOf(tree, children[1]) === textOf(tree, name))
    .map((jump) => textOf(tree, jump));
  if (jumps.length === 0 || jumps.some((jump) => jump.startsWith('goto'))) return labelled;
  const fields = statement.children.map((child) => child.field);
  return adopt(statement, [name, colon, ...statement.children], [undefined, undefined, ...fields]);
}

const isRun = (node: Node) => node.type in FIELDS && node.type.endsWith('_expression');

/** Rewrites each node after its children. */
function rewritten(node: Node, rewrite: (node: Node) => Node): Node {
  const { parent, field: role } = node;
  node.children = node.children.map((child) => rewritten(child, rewrite));
  return Object.assign(rewrite(node), { parent, field: role });
}

/**
 * The grammar lets a pattern swallow what follows it, as in `a is (null || b)`, and binds `?.` too loosely. This gives
 * the tree the compiler's grouping. It also takes loose directives out of `children`, and leaves them in `nodes`.
 */
export function regroup(tree: Tree): Tree {
  const directives = tree.nodes.filter(({ type }) => LOOSE_DIRECTIVE.test(type));
  for (const { parent } of directives)
    parent!.children = parent!.children.filter(({ type }) => !LOOSE_DIRECTIVE.test(type));
  const isSound = (node: Node) => !tree.errors.some(({ start, end }) => start <= node.end && node.start <= end);
  rewritten(tree.root, (node) => {
    if (node.type === 'labeled_statement' && isSound(node)) return withLabel(node, tree);
    if (POSTFIXES.has(node.type) && isSound(node)) return sunk(node);
    return node.type === 'cast_expression' && field(node, 'value') && isSound(node) ? uncast(node) : node;
  });
  rewritten(tree.root, (node) => {
    const isWhole = isRun(node) && (!(node.parent!.type in FIELDS) || node.field === 'consequence');
    if (!isWhole || !isSound(node)) return node;
    const items = flattened(node);
    return items.some(({ type }) => type === 'preproc_if') ? node : grouped(items);
  });
  const nodes = [...descendants(tree.root), ...directives];
  tree.nodes = directives.length > 0 ? nodes.sort((a, b) => a.start - b.start) : nodes;
  return tree;
}
