import type { Node } from 'oxc-parser';
import type { Span } from '../../../model/mutant.ts';
import type { Condition, Decision, Chart } from '../../../model/chart.ts';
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
/** Words past this many characters say little about a decision. */
const MOST_TEXT = 300;

const joinerOf = (node: Node) =>
  node.type === 'LogicalExpression' && node.operator !== '??' ? node.operator : undefined;
const isNot = (node: Node): node is Node & { argument: Node } =>
  node.type === 'UnaryExpression' && node.operator === '!';

function holdsComparison(expression: Node): boolean {
  const node = bare(expression);
  if (isNot(node)) return holdsComparison(node.argument);
  return isComparison(node) || (node.type === 'LogicalExpression' && [node.left, node.right].some(holdsComparison));
}

/** The whole condition that a path is part of, and whether an odd number of negations lie between them. */
function conditionOf(path: Path): { top: Path; inverted: boolean } {
  let [top, inverted] = [inParentheses(path), false];
  for (; joinerOf(top.parent.node) || isNot(top.parent.node); top = inParentheses(top.parent)) {
    if (isNot(top.parent.node)) inverted = !inverted;
  }
  return { top, inverted };
}

function isDecision(path: Path): boolean {
  const { node } = path;
  if (isComparison(node)) return true;
  if (node.type === 'ParenthesizedExpression' || node.type === 'Literal' || joinerOf(node)) return false;
  const { parent } = inParentheses(path);
  if (isNot(parent.node) || (isNot(node) && (holdsComparison(node) || joinerOf(bare(node.argument))))) return false;
  const { top } = conditionOf(path);
  if (top.key === 'test' && isTested(top)) return true;
  if (joinerOf(parent.node) && holdsComparison(top.node)) return true;
  return (
    isReturned(top) && (isNot(node) || (node.type === 'CallExpression' && PREDICATE.test(dottedName(node.callee))))
  );
}

/** The `if` or `?:` that a condition steers, also from inside `some` or `every`. */
function forkOf(path: Path): { fork: Node; inverted: boolean } | undefined {
  const { top, inverted } = conditionOf(path);
  if (top.key === 'test') return { fork: top.parent.node, inverted };
  const call = isReturned(top) && top.owner?.key === 'arguments' ? top.owner.parent : undefined;
  const outer =
    call?.node.type === 'CallExpression' && /\.(?:some|every)$/.test(dottedName(call.node.callee))
      ? forkOf(call)
      : undefined;
  return outer && { fork: outer.fork, inverted: outer.inverted !== inverted };
}

function refusalIn(branch: Node | null, text: string): 'error' | 'no' | undefined {
  const last = branch?.type === 'BlockStatement' ? branch.body.at(-1) : branch;
  if (!last) return undefined;
  const code = text.slice(last.start, last.end);
  return last.type === 'ThrowStatement' || ERROR_ANSWER.test(code) ? 'error' : BARE_NO.test(code) ? 'no' : undefined;
}

function guardOf(path: Path, text: string): Decision['refuses'] {
  const { fork, inverted } = forkOf(path) ?? {};
  if (fork?.type !== 'IfStatement') return undefined;
  const [first, second] = [refusalIn(fork.consequent, text), refusalIn(fork.alternate, text)];
  const by = first && second ? undefined : (first ?? second);
  return by && { when: Boolean(first) !== inverted, by };
}

/** `a` forced false in `a && b` settles the whole, which is then what gets replaced. */
function settledBy(path: Path, value: boolean): Path {
  const { parent } = inParentheses(path);
  return joinerOf(parent.node) === (value ? '||' : '&&') ? settledBy(parent, value) : path;
}

function isPresenceCheck(expression: Node): boolean {
  const node = bare(expression);
  if (isNot(node)) return isPresenceCheck(node.argument);
  if (node.type !== 'BinaryExpression')
    return node.type === 'Identifier' && !/^(?:is|has|can|may)[A-Z]/.test(node.name);
  return [node.left, node.right].some(
    (side) => dottedName(side) === 'undefined' || (side.type === 'Literal' && side.value === null),
  );
}

export function decisionsIn(module: Module, evaluator: Evaluator): Pick<Chart, 'decisions' | 'conditions'> {
  const { file, text } = module;
  const codeOf = ({ start, end }: Span, from = text) => from.slice(start, Math.min(end, start + MOST_TEXT));
  const patch = (path: Path, pieces: (string | Span)[]) => ({
    file,
    start: path.node.start,
    end: path.node.end,
    replacement: replacementText(text, path, path.node, pieces),
  });

  const conditionAt = (path: Path): Condition => ({
    start: path.node.start,
    end: path.node.end,
    forced: (value) => patch(settledBy(path, value), [String(value)]),
    negated: patch(path, ['!(', path.node, ')']),
  });

  const paths = [...module.pathOf.values()].filter(isDecision).sort((a, b) => a.node.start - b.node.start);
  const decisions = paths.map((path): Decision => {
    const { node, symbol } = path;
    const { top } = conditionOf(path);
    const fork = forkOf(path)?.fork;
    const loops = fork !== undefined && isLoop(fork);
    const operands = node.type === 'BinaryExpression' ? [node.left, node.right] : [isNot(node) ? node.argument : node];
    const definitions = operands.flatMap((operand) => {
      const { module: home, node: value } = evaluator.definitionOf(module, operand) ?? {};
      return home && value && !isFunction(value) ? codeOf(value, home.text) : [];
    });
    const branches =
      fork?.type === 'IfStatement'
        ? fork.consequent
        : fork?.type === 'ConditionalExpression'
          ? fork
          : top.parent.node.type === 'VariableDeclarator'
            ? top.parent.node.id
            : undefined;
    return {
      ...conditionAt(path),
      kind: 'decision',
      file,
      symbol,
      label: text.slice(node.start, node.end).replace(/\s+/g, ' '),
      condition: top.node.start,
      ownWords: [codeOf(node), ...definitions].join(' '),
      branchWords: branches ? codeOf(branches) : '',
      numbers: operands.flatMap((operand) => evaluator.numbersOf(module, operand)),
      orders: isOrdering(node),
      comparison: comparisonAt(path, module, evaluator, loops),
      isPresenceCheck: isPresenceCheck(node),
      loops,
      refuses: guardOf(path, text),
    };
  });
  return { decisions, conditions: [...new Set(paths.map((path) => conditionOf(path).top))].map(conditionAt) };
}
