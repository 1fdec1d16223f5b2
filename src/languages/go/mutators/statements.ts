import { closest, field, parts } from '../../common/nodes.ts';
import type { Node } from '../../common/syntax-tree.ts';
import { isFunction, mustTerminate } from '../syntax.ts';
import type { Change, Family, File, Mutator } from './proposal.ts';

export const NEVER_RUN = 'if false { ';

/** The code stays in the text, never run, if the compiler would miss its variables or imports. */
function deleted(node: Node, family: Family, description: string, { names, tree }: File): Change[] {
  if (mustTerminate(node)) return [];
  const { end } = node.type === 'statement_list' ? parts(node).at(-1)! : node;
  const replacement = names.orphansWithout(node) ? `${NEVER_RUN}${tree.text.slice(node.start, end)} }` : '';
  return [{ node, family, description, replacement, end }];
}

function statement(node: Node, file: File): Change[] {
  if (node.parent!.type !== 'statement_list' || file.text(node).startsWith('_ = ')) return [];
  return deleted(node, 'DeletedStatement', `${file.quote(node, 'the statement')} can be deleted`, file);
}

/** Deleting the only statement of a plain `if` is the same as a condition that is always false. */
function isWholeGuard({ parent: list }: Node): boolean {
  const block = list!.parent!;
  return parts(list).length === 1 && block.field === 'consequence' && !field(block.parent, 'alternative');
}

function step(node: Node, file: File): Change[] {
  return isWholeGuard(node) ? [] : statement(node, file);
}

function jump(node: Node, file: File): Change[] {
  const [word, other] = node.type === 'break_statement' ? ['break', 'continue'] : ['continue', 'break'];
  const label = file.text(parts(node)[0]);
  const targetOf = (types: RegExp) =>
    closest(
      node,
      (around) =>
        isFunction(around) ||
        (types.test(around.type) && (!label || file.text(field(around.parent, 'label')) === label)),
    );
  const target = targetOf(other === 'break' ? /^(for|select|\w+_switch)_statement$/ : /^for_statement$/);
  if (!target || isFunction(target) || (other === 'break' && mustTerminate(target))) return step(node, file);
  const description = `\`${word}\` can become \`${other}\``;
  return [
    { node, family: 'LoopControl', description, replacement: file.text(node).replace(word!, other!) },
    ...step(node, file),
  ];
}

function body(list: Node, file: File): Change[] {
  const holder = list.parent!;
  const statements = parts(list);
  const isCase = holder.type.endsWith('_case');
  // A lone statement is deleted in its own right, but for a `return`.
  if (statements.length < 2 && statements[0]?.type !== 'return_statement') return [];
  if (statements.at(-1)?.type === 'fallthrough_statement') return [];
  if (isCase) return deleted(list, 'BlockStatement', 'the body of the case can be deleted', file);
  if (isFunction(holder.parent!))
    return deleted(list, 'BlockStatement', 'the body of the function can be deleted', file);
  return field(holder.parent, 'alternative') ? deleted(list, 'BlockStatement', 'the block can be emptied', file) : [];
}

function rangeLoop(node: Node, file: File): Change[] {
  const isPlain = node.parent!.type === 'statement_list' && parts(node)[0]!.type === 'range_clause';
  return isPlain ? deleted(node, 'DeletedStatement', 'the loop can be skipped', file) : [];
}

export const STATEMENTS: Record<string, Mutator> = {
  expression_statement: step,
  assignment_statement: step,
  inc_statement: step,
  dec_statement: step,
  send_statement: step,
  go_statement: step,
  return_statement: (node, file) =>
    parts(node).length === 0 && parts(node.parent).length > 1 ? statement(node, file) : [],
  break_statement: jump,
  continue_statement: jump,
  defer_statement: (node, file) =>
    node.parent!.type === 'statement_list'
      ? deleted(node, 'DroppedDefer', `${file.quote(node, 'the `defer`')} can be deleted`, file)
      : [],
  for_statement: rangeLoop,
  statement_list: body,
};
