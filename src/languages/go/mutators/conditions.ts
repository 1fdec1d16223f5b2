import { dressed, field } from '../../common/nodes.ts';
import type { Node } from '../../common/syntax-tree.ts';
import { isComparison, isCondition, isLogical, operatorOf } from '../syntax.ts';
import type { Change, Family, File } from './proposal.ts';

function isErrorCheck(node: Node, { text, kindOf }: File): boolean {
  const left = field(node, 'left');
  if (operatorOf(node) !== '!=' || field(node, 'right')?.type !== 'nil') return false;
  return kindOf(left!) === 'error' || /(^|\.)err\w*$|Err(or)?(\(\))?$/.test(text(left));
}

function forcedValues(node: Node): [Family, boolean[]] | undefined {
  const whole = dressed(node);
  const { type } = whole.parent!;
  if (isCondition(whole)) return ['ConditionalExpression', type.startsWith('for_') ? [false] : [true, false]];
  const isEvident = isComparison(node) || isLogical(node);
  // The other value would settle the whole condition, which is forced in its own right.
  if (isLogical(whole.parent))
    return [isEvident ? 'ConditionalExpression' : 'ForcedGuard', [operatorOf(whole.parent) === '&&']];
  return isEvident ? ['ConditionalExpression', [true, false]] : undefined;
}

/** A condition with its value fixed. It stays in the text, unevaluated, if the compiler would miss its variables. */
export function forced(node: Node, value: boolean, { text, names }: Pick<File, 'text' | 'names'>): string {
  if (!names.orphansWithout(node)) return String(value);
  const kept = `${value} ${value ? '||' : '&&'} ${isLogical(node) ? `(${text(node)})` : text(node)}`;
  return node.parent!.type.endsWith('ary_expression') ? `(${kept})` : kept;
}

export function forcedConditions(node: Node, file: File): Change[] {
  if (/^(parenthesized_expression|true|false)$/.test(node.type)) return [];
  const [family, values] = forcedValues(node) ?? [];
  return (values ?? []).map((value) => {
    const replacement = forced(node, value, file);
    return !value && isErrorCheck(node, file)
      ? {
          node,
          family: 'DroppedErrorCheck',
          description: `the check ${file.quote(node, 'of the error')} can be dropped`,
          replacement,
        }
      : {
          node,
          family: family!,
          description: `${file.quote(node, 'the condition')} can be always ${value}`,
          replacement,
        };
  });
}
