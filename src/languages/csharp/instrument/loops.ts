import { wrap, type Edit } from '../../common/edits.ts';
import { bare, field, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { operatorOf } from '../syntax.ts';
import { kindOf } from '../types.ts';
import { Layer, SWITCH } from './switch.ts';

/** A `foreach` ends when its source does, and a source that never ends has a loop of its own. */
export function needsBudget(tree: Tree, node: Node): boolean {
  return /^(?:while|do|for)_statement$/.test(node.type) && !textOf(tree, node).endsWith('#endif');
}

/** The two sides of the comparison that keeps a loop going, if reading them again can do no harm. */
function boundsOf(tree: Tree, condition: Node | undefined): [string, string] | undefined {
  const test = condition && bare(condition);
  if (test?.type !== 'binary_expression') return undefined;
  const [left, , right] = test.children as [Node, Node, Node];
  if (operatorOf(test) === '&&') return boundsOf(tree, left);
  const [low, high] = [textOf(tree, left), textOf(tree, right)];
  const isPlain = (side: string) => /^-?\w+(?:\.(?:Length|Count))?(?: ?[-+] ?\w+)?$/.test(side);
  const isNumber = [left, right].some((side) => kindOf(tree, side) === 'number');
  if (!isPlain(low) || !isPlain(high) || !isNumber) return undefined;
  if (/^<=?$/.test(operatorOf(test))) return [low, high];
  return /^>=?$/.test(operatorOf(test)) ? [high, low] : undefined;
}

/**
 * Counts the turns of one execution of a loop in a local, so that all but a few turns cost one addition.
 * `changed` is the code that a copy replaces, after which the condition may say nothing about the bounds.
 */
export function budget(tree: Tree, loop: Node, number: number, changed?: Node): Edit[] {
  const condition = field(loop, 'condition');
  const isChanged = changed && condition && changed.start < condition.end && condition.start < changed.end;
  // Before its first test, the variables in the condition of a `do` may have no value.
  const bounds = isChanged || loop.type === 'do_statement' ? undefined : boundsOf(tree, condition);
  const turns = `__rct${number}`;
  const report = `${SWITCH}.Turn(${number}, ${turns}, ${(bounds ?? ['null', 'null']).join(', ')})`;
  return [
    wrap(loop, `{ long ${turns} = 0; `, ' }', Layer.loop),
    wrap(field(loop, 'body')!, `{ if ((++${turns} & 255) == 0) ${report}; `, ' }', Layer.turn),
  ];
}
