import type { Patch } from '../../../model/mutant.ts';
import { SHIFTED } from '../../common/chart/comparisons.ts';
import { withPart } from '../../common/chart/logic.ts';
import type { OtherForms } from '../../common/chart/rules.ts';
import { closest, field, parts, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { argumentsOf, childOfType } from '../syntax.ts';

const CONNECTIVES: Record<string, '&&' | '||' | '!'> = { and_pattern: '&&', or_pattern: '||', negated_pattern: '!' };

const combines = ({ type }: Node) => type in CONNECTIVES || type === 'parenthesized_pattern';
const orders = (pattern: Node): boolean =>
  pattern.type === 'relational_pattern' || (combines(pattern) && parts(pattern).some(orders));

/** In `age is > 18 and < 65` the patterns are the decisions, and `is` only encloses them. */
export const enclosesPatterns = (node: Node) =>
  node.type === 'is_pattern_expression' && orders(field(node, 'pattern')!);

function subjectOf(pattern: Node): Node {
  const holder = closest(pattern.parent, (around) => !combines(around))!;
  if (holder.type === 'switch_section') return field(holder.parent!.parent, 'value') ?? holder;
  return parts(holder.type === 'switch_expression_arm' ? holder.parent : holder)[0]!;
}

const replacing = ({ start, end }: Node, replacement: string) => ({ start, end, replacement });

/** No pattern is always true or false, so what holds it is changed. */
function forced(pattern: Node, value: boolean, tree: Tree): Omit<Patch, 'file'> {
  const holder = pattern.parent!;
  const connective = CONNECTIVES[holder.type];
  if (connective === (value ? '&&' : '||'))
    return replacing(
      holder,
      textOf(
        tree,
        parts(holder).find((other) => other !== pattern),
      ),
    );
  if (combines(holder)) return forced(holder, connective === '!' ? !value : value, tree);
  if (holder.type === 'is_pattern_expression') return replacing(holder, String(value));
  if (holder.type.startsWith('switch_')) {
    const guard = childOfType(holder, 'when_clause');
    if (value) return replacing(pattern, 'var _');
    return guard ? replacing(guard, 'when false') : replacing(pattern, `${textOf(tree, pattern)} when false`);
  }
  const whole = closest(holder, ({ type }) => /^(?:recursive|list)_pattern$/.test(type));
  return value || !whole ? replacing(pattern, '_') : forced(whole, false, tree);
}

export const otherForms: OtherForms = {
  connectiveOf: (node) => CONNECTIVES[node.type] && { operator: CONNECTIVES[node.type]!, operands: parts(node) },
  comparedIn: (node) => (node.type === 'is_pattern_expression' && !enclosesPatterns(node) ? parts(node) : undefined),
  orderingAt(node, tree) {
    if (node.type !== 'relational_pattern') return undefined;
    const [token, constant] = node.children as [Node, Node];
    const shifted = withPart(tree, node, token, SHIFTED[token.type]!);
    return { operator: token.type, sides: [subjectOf(node), constant], shifted };
  },
  sumAt(node, tree) {
    const [callee, [right]] = [field(node, 'function'), argumentsOf(node)];
    const adds = /^Add(?:Years|Months|Days|Hours|Minutes|Seconds|Milliseconds)?$/.test(
      textOf(tree, field(callee, 'name')),
    );
    return adds && right ? { operator: '+', left: callee!.children[0]!, right } : undefined;
  },
  perturbed(node, tree, value) {
    if (!node.type.endsWith('_pattern')) return undefined;
    return value === undefined ? replacing(node, `not (${textOf(tree, node)})`) : forced(node, value, tree);
  },
};
