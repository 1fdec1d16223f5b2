import { closest, field, parts } from '../../common/nodes.ts';
import { type Noise, REASONS } from '../../common/noise.ts';
import type { Node } from '../../common/syntax-tree.ts';
import { calleeOf, isCondition, operatorOf, statementsOf } from '../syntax.ts';
import type { Change, File } from './proposal.ts';

const PRINTS = /^(fmt\.Print(f|ln)?|print(ln)?)$/;
/** `Fatal` and `Panic` do more than log. */
const LOGS =
  /(^|\.)(s?log|k?glog|\w*[lL]ogger|Log|logrus)(\.\w+\([^]*\))*\.(Print|Trace|Debug|Info|Warn|Warning|Error|Msg)(f|ln|w|Context)?$/;

/** Output is judged, since a test may read it, but is not listed if none does. */
function outputOf(node: Node, { tree }: File): string | undefined {
  const callee = calleeOf(tree, node.type === 'expression_statement' ? parts(node)[0] : node);
  return PRINTS.test(callee) ? REASONS.console : LOGS.test(callee) ? REASONS.logging : undefined;
}

function output(node: Node, file: File): string | undefined {
  const around = closest(
    node,
    (one) => one.type === 'statement_list' || isCondition(one) || outputOf(one, file) !== undefined,
  );
  if (!around) return undefined;
  const guard = around.parent!;
  if (guard.type !== 'if_statement' || field(guard, 'alternative')) return outputOf(around, file);
  const reasons = statementsOf(field(guard, 'consequence')).map((statement) => outputOf(statement, file));
  return reasons.includes(undefined) ? undefined : reasons[0];
}

function equivalent({ node, family, description }: Change, { text }: File): string | undefined {
  const [left, right] = [text(field(node, 'left')), text(field(node, 'right'))];
  if (/^[*/]$/.test(operatorOf(node)) && right === '1') return REASONS.neutralOperand;
  if (family !== 'EqualityOperator' || !/^`([<>])=?` can become `\1/.test(description) || /\(/.test(left + right))
    return undefined;
  const [only, more] = statementsOf(field(node.parent, 'consequence'));
  const isClamp =
    !more && !field(node.parent, 'alternative') && [`${left} = ${right}`, `${right} = ${left}`].includes(text(only));
  return isClamp ? 'the assignment changes nothing when the two sides are equal' : undefined;
}

/** Why a mutant says little about the tests, if it does. */
export function noiseOf(change: Change, file: File): Noise {
  const [same, arid] = [equivalent(change, file), output(change.node, file)];
  return same ? { setAside: `equivalent: ${same}` } : arid ? { arid } : {};
}
