import { inParentheses, type Path, type Tree } from '../paths.ts';
import { isLoop } from '../syntax.ts';
import { quoted } from '../../common/text.ts';
import { replaced, type Candidate, type Family } from './candidate.ts';
import { isComparison } from './operators.ts';

/** Whether only the truth of the value matters. */
export function isTested(path: Path): boolean {
  const { key, parent } = inParentheses(path);
  if (parent.node.type === 'LogicalExpression') return parent.node.operator !== '??' && isTested(parent);
  if (parent.node.type === 'UnaryExpression') return parent.node.operator === '!';
  return key === 'test' && parent.node.type !== 'SwitchCase';
}

function forcedValues(path: Path): [Family, boolean[]] | undefined {
  const { node } = path;
  const { key, parent } = inParentheses(path);
  if (key === 'test' && isLoop(parent.node)) return ['ConditionalExpression', [false]];
  if (key === 'test' && parent.node.type === 'IfStatement') return ['ConditionalExpression', [true, false]];
  const joiner =
    parent.node.type === 'LogicalExpression' && parent.node.operator !== '??' ? parent.node.operator : undefined;
  // The other value would settle the whole condition, which is forced in its own right.
  const values = joiner ? [joiner === '&&'] : [true, false];
  if (isComparison(node) || (node.type === 'LogicalExpression' && node.operator !== '??')) {
    return ['ConditionalExpression', values];
  }
  const isGuard = joiner
    ? isTested(path) || (joiner === '&&' && key === 'left')
    : key === 'test' && parent.node.type === 'ConditionalExpression';
  return isGuard && node.type !== 'Literal' ? ['ForcedGuard', values] : undefined;
}

export function forcedConditions(path: Path, { text }: Tree): Candidate[] {
  const forced = path.node.type === 'ParenthesizedExpression' ? undefined : forcedValues(path);
  if (!forced) return [];
  const [family, values] = forced;
  const condition = quoted(text, path.node, 'the condition');
  return values.map((value) => replaced(path, family, `${condition} can be always ${value}`, [String(value)]));
}
