import { bare, field, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { quoted } from '../../common/text.ts';
import { Precedence, precedenceOfOperator } from '../precedence.ts';
import { functionOf, isLambda, operatorOf, resultType } from '../syntax.ts';
import { kindOf, kindOfType, type Kind } from '../types.ts';
import { operand, replaced, type Family, type Mutator } from './change.ts';

const SUM = precedenceOfOperator('+');

const NEAR_MISSES: Partial<Record<Kind, { before: string; after: string; precedence: number; outcome: string }>> = {
  number: { before: '', after: ' + 1', precedence: SUM, outcome: 'can be off by one' },
  bool: { before: '!', after: '', precedence: Precedence.unary, outcome: 'can be flipped' },
  string: { before: '', after: ' + "x"', precedence: SUM, outcome: 'can gain a character' },
};

/** Literals have mutants of their own, and the rest take their type from where they stand. */
const UNFIT = /_literal$|^(?:throw|default|ref|interpolated_string|implicit_object_creation)_expression$/;

function roleOf(tree: Tree, node: Node): { family: Family; subject: string; kind: Kind | undefined } | undefined {
  const holder = node.parent!;
  if (holder.type === 'return_statement' || holder.type === 'arrow_expression_clause') {
    const owner = functionOf(node);
    const kind = !owner || isLambda(owner) ? kindOf(tree, node) : kindOfType(resultType(tree, owner));
    return { family: 'WrongReturn', subject: 'the returned value', kind };
  }
  if (node.field === 'right' && operatorOf(holder) === '=' && holder.parent!.type === 'initializer_expression') {
    const subject = `the field ${quoted(tree.text, field(holder, 'left')!, 'here')}`;
    return { family: 'WrongField', subject, kind: kindOf(tree, node) };
  }
  const isPassed = holder.type === 'argument' && holder.parent!.type === 'argument_list' && node.field !== 'name';
  const isName = node.type === 'identifier' || node.type === 'member_access_expression';
  if (!isPassed || !isName || /^(?:ref|out|in)$/.test(textOf(tree, holder.children.at(-2)))) return undefined;
  return {
    family: 'WrongArgument',
    subject: `the argument ${quoted(tree.text, node, 'here')}`,
    kind: kindOf(tree, node),
  };
}

/** For any expression that is returned, stored in a field or passed on. */
export const nearMisses: Mutator = (node, tree) => {
  const role = node.named ? roleOf(tree, node) : undefined;
  const miss = role?.kind && NEAR_MISSES[role.kind];
  const inner = bare(node);
  if (!miss || UNFIT.test(inner.type) || textOf(tree, inner) === 'string.Empty') return [];
  // Their operators' mutants flip them already.
  if (role.kind === 'bool' && (/^(?:!|[=!]=)$/.test(operatorOf(inner)) || inner.type === 'is_pattern_expression'))
    return [];
  const code = miss.before + operand(tree, node, miss.precedence) + miss.after;
  return [replaced(node, role.family, `${role.subject} ${miss.outcome}`, code, 'flow', miss.precedence)];
};
