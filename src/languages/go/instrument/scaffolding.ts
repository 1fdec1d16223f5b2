import { contains, type Span } from '../../../model/mutant.ts';
import { overwrite, wrap, type Edit } from '../../common/edits.ts';
import { bare, closest, descendants, field, parts, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import type { Names } from '../names.ts';
import { calleeOf, loopCondition, operatorOf } from '../syntax.ts';

export const Layer = { turn: 0, loop: 1, assignment: 2, choice: 3, list: 4 } as const;

/** Edits that stand or fall together. A copy of code gets those whose node lies whole in it, unchanged at its edges. */
export interface Scaffold {
  node: Node;
  edits: Edit[];
}

function isPlainValue(node: Node, tree: Tree): boolean {
  if (calleeOf(tree, node) === 'len') return parts(field(node, 'arguments')).every((one) => isPlainValue(one, tree));
  if (node.type === 'selector_expression') return isPlainValue(field(node, 'operand')!, tree);
  if (node.type === 'binary_expression')
    return /^[-+*]$/.test(operatorOf(node)) && parts(node).every((one) => isPlainValue(one, tree));
  return /^(identifier|int_literal|float_literal)$/.test(node.type);
}

/** How far a loop's counter is from its bound, as Go. Reading it again must have no effect. */
function gapOf(loop: Node, tree: Tree): string | undefined {
  let condition = loopCondition(loop);
  while (condition && operatorOf((condition = bare(condition))) === '&&') condition = field(condition, 'left');
  const operator = operatorOf(condition);
  const sides = parts(condition);
  if (!/^[<>]=?$/.test(operator) || !sides.every((side) => isPlainValue(side, tree))) return undefined;
  const [high, low] = (operator[0] === '<' ? sides.reverse() : sides).map((side) => textOf(tree, side));
  return `${high}${low}`.includes('\n') ? undefined : `float64(${high})-float64(${low})`;
}

/** Counts the turns of each run of a loop that could be endless. */
export function loopBudgets(top: Node, tree: Tree, gauged: boolean): Scaffold[] {
  const nodes = descendants(top);
  const jumpedTo = new Set(
    nodes.filter(({ type }) => type === 'goto_statement').map((jump) => textOf(tree, parts(jump)[0])),
  );
  return nodes
    .filter((node) => node.type === 'for_statement' && parts(node)[0]!.type !== 'range_clause')
    .flatMap((loop) => {
      const isLabelled = loop.parent!.type === 'labeled_statement';
      // No `goto` may lead into the block that holds the counter.
      if (isLabelled && jumpedTo.has(textOf(tree, field(loop.parent, 'label')))) return [];
      const node = isLabelled ? loop.parent! : loop;
      const brace = field(loop, 'body')!.children[0]!;
      const turn = `if __rcl.Turns++;__rcl.Turns&255==0{__rcl.Lap(${(gauged && gapOf(loop, tree)) || '__rc.NoGap'})};`;
      return [
        { node, edits: [wrap(node, '{var __rcl __rc.Loop;', '}', Layer.loop), wrap(brace, '', turn, Layer.turn)] },
      ];
    });
}

/**
 * In `b, err := g()`, an `err` that the block has declared already is assigned to. Inside the braces of a switch it
 * would be declared anew, so it gets its value by way of another name.
 */
export function keptVariables(top: Node, tree: Tree, names: Names, wrapped: { node: Node; end: number }[]): Scaffold[] {
  const listOf = (node: Node) => closest(node, ({ type }) => type === 'statement_list');
  const starts = new Map(wrapped.toReversed().map(({ node }) => [listOf(node), node.start]));
  return descendants(top).flatMap((node) => {
    if (node.type !== 'short_var_declaration' || !(node.start >= starts.get(listOf(node))!)) return [];
    const kept = parts(field(node, 'left')).filter((name) => names.redeclared.has(name));
    const standIn = (name: Node) => `__rc${name.start}`;
    const assignments = kept.map((name) => `;${textOf(tree, name)}=${standIn(name)}`).join('');
    const edits = [
      ...kept.map((name) => overwrite(name, standIn(name))),
      wrap(node, '', assignments, Layer.assignment),
    ];
    return kept.length > 0 ? [{ node, edits }] : [];
  });
}

/** A function has one label of each name, so a copy gets its own. */
export function renamedLabels(labels: Node[], copy: Span, suffix: string, tree: Tree): Edit[] {
  const inside = labels.filter((label) => contains(copy, label));
  const declared = new Set(inside.filter((label) => label.field === 'label').map((label) => textOf(tree, label)));
  return inside
    .filter((label) => declared.has(textOf(tree, label)))
    .map((label) => overwrite(label, textOf(tree, label) + suffix));
}
