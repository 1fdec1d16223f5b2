import type { Node } from 'oxc-parser';
import type { Chart } from '../../../model/chart.ts';
import type { Span } from '../../../model/mutant.ts';
import { decisionsOf, type Fork, type Refusal } from '../../common/chart/decisions.ts';
import { isTested } from '../mutators/conditions.ts';
import { isComparison } from '../mutators/operators.ts';
import { inParentheses, isReturned, type Path } from '../paths.ts';
import { replacementText } from '../splice.ts';
import { bare, dottedName, isFunction, isLoop } from '../syntax.ts';
import { comparisonAt, isOrdering } from './comparisons.ts';
import type { Evaluator } from './constants.ts';
import type { Module } from './modules.ts';

const PREDICATE = /\.(?:includes|has|test|startsWith|endsWith)$/;
const ERROR_ANSWER =
  /^return\b[^]*?(?:\b(?:err(?:ors?)?|fail(?:ure)?|reject|forbidden|denied|unauthori[sz]ed)\b|\b(?:ok|success|valid|allowed): false|status\W+40\d)/i;
const BARE_NO = /^return(?: (?:false|null|undefined))?;?$/;

const calls = (node: Node | undefined, name: RegExp) =>
  node?.type === 'CallExpression' && name.test(dottedName(node.callee));

function refusalIn(branch: Node | null, text: string): Refusal | undefined {
  const last = branch?.type === 'BlockStatement' ? branch.body.at(-1) : branch;
  if (!last) return undefined;
  const code = text.slice(last.start, last.end);
  return last.type === 'ThrowStatement' || ERROR_ANSWER.test(code) ? 'error' : BARE_NO.test(code) ? 'no' : undefined;
}

function forkAt(path: Path, text: string): Fork | undefined {
  if (path.key !== 'test' || !isTested(path)) return undefined;
  const fork = path.parent.node;
  if (fork.type !== 'IfStatement') return { loops: isLoop(fork), branches: isLoop(fork) ? undefined : fork };
  const refusals: Fork['refusals'] = [refusalIn(fork.consequent, text), refusalIn(fork.alternate, text)];
  return { loops: false, branches: fork.consequent, refusals };
}

export function decisionsIn(module: Module, evaluator: Evaluator): Pick<Chart, 'decisions' | 'conditions'> {
  const { file, text } = module;
  const pathOf = (node: Node) => module.pathOf.get(node)!;
  const patch = (node: Node, pieces: (string | Span)[]) => ({
    file,
    start: node.start,
    end: node.end,
    replacement: replacementText(text, pathOf(node), node, pieces),
  });
  return decisionsOf<Node>({
    file,
    text,
    nodes: [...module.pathOf.keys()],
    enclosed: (node) => inParentheses(pathOf(node)).node,
    parentOf: (node) => pathOf(node).parent.node,
    bare,
    connectiveOf(node) {
      if (node.type === 'UnaryExpression' && node.operator === '!') return { operator: '!', operands: [node.argument] };
      return node.type === 'LogicalExpression' && node.operator !== '??'
        ? { operator: node.operator, operands: [node.left, node.right] }
        : undefined;
    },
    comparedIn: (node) =>
      node.type === 'BinaryExpression' && isComparison(node) ? [node.left, node.right] : undefined,
    decidesNothing: ({ type }) => type === 'ParenthesizedExpression' || type === 'Literal',
    forkAt: (condition) => forkAt(pathOf(condition), text),
    isReturned: (condition) => isReturned(pathOf(condition)),
    quantifierOf(condition) {
      const path = pathOf(condition);
      const call = isReturned(path) && path.owner?.key === 'arguments' ? path.owner.parent.node : undefined;
      return calls(call, /\.(?:some|every)$/) ? call : undefined;
    },
    isPredicate: (node) => calls(node, PREDICATE),
    storedAs(condition) {
      const { node } = pathOf(condition).parent;
      return node.type === 'VariableDeclarator' ? node.id : undefined;
    },
    isNothing: (node) => dottedName(node) === 'undefined' || (node.type === 'Literal' && node.value === null),
    isName: ({ type }) => type === 'Identifier',
    symbolOf: (node) => pathOf(node).symbol,
    definitionOf(operand) {
      const { module: home, node } = evaluator.definitionOf(module, operand) ?? {};
      return home && node && !isFunction(node) ? { start: node.start, end: node.end, text: home.text } : undefined;
    },
    numbersOf: (node) => evaluator.numbersOf(module, node),
    orders: isOrdering,
    comparisonAt: (node, loops) => comparisonAt(pathOf(node), module, evaluator, loops),
    forced: (node, value) => patch(node, [String(value)]),
    negated: (node) => patch(node, ['!(', node, ')']),
  });
}
