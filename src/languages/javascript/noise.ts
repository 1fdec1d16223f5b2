import type { Node } from 'oxc-parser';
import { type Noise, REASONS } from '../common/noise.ts';
import type { Candidate } from './mutators/candidate.ts';
import { inParentheses, isReturned, type Path } from './paths.ts';
import { bare, dottedName, isLoop } from './syntax.ts';

/** What a command-line program prints through. */
const PRINTS = /^(?:globalThis\.|window\.)?console\.(?:log|error|warn|info|table|dir)$/;
const LOGS =
  /^(?:globalThis\.|window\.)?console\.|^(?:this\.)?_?debug(?:[lL]og)?$|(?:^|\.)_?(?:log|\w*[lL]ogger|LOG|LOGGER|winston|pino)\.(?:trace|debug|verbose|silly|info|log|warn|warning|error|fatal)$/;

function outputOfCall(node: Node): Noise | undefined {
  if (node.type !== 'CallExpression') return undefined;
  const name = dottedName(node.callee);
  if (PRINTS.test(name)) return { arid: REASONS.console };
  return LOGS.test(name) ? { setAside: REASONS.logging } : undefined;
}

/** The marker for a statement that does nothing but log. */
function outputOfStatement(node: Node): Noise | undefined {
  if (node.type === 'ExpressionStatement') return outputOfCall(bare(node.expression));
  if (node.type !== 'BlockStatement' && node.type !== 'IfStatement') return undefined;
  const parts =
    node.type === 'BlockStatement' ? node.body : node.alternate ? [node.consequent, node.alternate] : [node.consequent];
  let reason: string | undefined;
  for (const part of parts) {
    const output = outputOfStatement(part);
    if (!output) return undefined;
    reason = output.arid ?? output.setAside;
  }
  // What guards the logging may have effects of its own, so it is judged.
  return reason === undefined ? undefined : { arid: reason };
}

function logging({ path }: Candidate): Noise | undefined {
  if (path.node.type === 'ArrowFunctionExpression' && outputOfCall(path.node.body)) return outputOfCall(path.node.body);
  for (let around = path; ; around = around.parent) {
    const output = outputOfCall(around.node);
    if (output) return output;
    if (around.node === around.statement && around.key !== 'test') return outputOfStatement(around.node);
  }
}

type Filter = (candidate: Candidate, text: string) => string | undefined;

const neutralOperand: Filter = ({ path: { node }, family }) =>
  family === 'ArithmeticOperator' &&
  node.type === 'BinaryExpression' &&
  (node.operator === '*' || node.operator === '/') &&
  node.right.type === 'Literal' &&
  node.right.value === 1
    ? REASONS.neutralOperand
    : undefined;

/** `a > b ? a : b` with `>=`. */
const tieInChoice: Filter = ({ path, family, pieces }, text) => {
  const { node } = path;
  const {
    key,
    parent: { node: choice },
  } = inParentheses(path);
  if (family !== 'EqualityOperator' || node.type !== 'BinaryExpression') return undefined;
  if (key !== 'test' || choice.type !== 'ConditionalExpression' || !/^[<>]/.test(node.operator)) return undefined;
  const keepsDirection = pieces.some((piece) => typeof piece === 'string' && piece[0] === node.operator[0]);
  const pair = (...nodes: Node[]) =>
    nodes
      .map(({ start, end }) => text.slice(start, end))
      .sort()
      .join('\n');
  const sides = pair(node.left, node.right);
  return keepsDirection && !/[(]|\+\+|--/.test(sides) && sides === pair(choice.consequent, choice.alternate)
    ? REASONS.tieInChoice
    : undefined;
};

function isInTry(path: Path): boolean {
  for (let around = path; around !== path.owner && around.parent !== around; around = around.parent) {
    if (around.node.type === 'TryStatement') return true;
  }
  return false;
}

const returnedAwait: Filter = ({ path, family }, text) =>
  family === 'DroppedAwait' &&
  isReturned(path) &&
  !isInTry(path) &&
  !/\busing\s/.test(text.slice(path.owner?.node.start, path.node.start))
    ? 'an async function waits for what it returns anyway'
    : undefined;

/** The statement after which control would go if the one at `path` were the last to run in it. */
function endsWith(path: Path): Path {
  const { node, parent } = path;
  const siblings =
    parent.node.type === 'BlockStatement'
      ? parent.node.body
      : parent.node.type === 'SwitchCase'
        ? parent.node.consequent
        : undefined;
  return (siblings ? siblings.at(-1) === node : parent.node.type === 'IfStatement') ? endsWith(parent) : path;
}

const idleJump: Filter = ({ path, family }) => {
  const { node } = path;
  if (family !== 'DeletedStatement' || ('label' in node && node.label)) return undefined;
  const {
    node: last,
    parent: { node: holder },
  } = endsWith(path);
  const isIdle =
    (node.type === 'BreakStatement' && holder.type === 'SwitchStatement' && holder.cases.at(-1) === last) ||
    (node.type === 'ContinueStatement' && isLoop(holder)) ||
    (node.type === 'ReturnStatement' && holder === path.owner?.node);
  return isIdle ? REASONS.idleJump : undefined;
};

const comparatorSize: Filter = ({ path, family }) => {
  const call = path.owner?.parent.node;
  if (
    family !== 'NumberLiteral' ||
    call?.type !== 'CallExpression' ||
    !/\.(?:sort|toSorted)$/.test(dottedName(call.callee))
  )
    return undefined;
  let result = path;
  while (result.key === 'consequent' || result.key === 'alternate' || result.parent.node.type === 'UnaryExpression')
    result = result.parent;
  const isZero = path.node.type === 'Literal' && path.node.value === 0;
  return !isZero && isReturned(result) ? "only the sign of a comparator's result counts" : undefined;
};

const MEMO_HOOK = /^(?:React\.)?use(?:Memo|Callback)$/;
const HOOK = /^(?:React\.)?use(?:Memo|Callback|ImperativeHandle|(?:Layout|Insertion)?Effect)$/;

const constantDependency: Filter = ({ path: { node, parent }, family }) =>
  family === 'ArrayDeclaration' &&
  node.type === 'ArrayExpression' &&
  node.elements.length === 0 &&
  parent.node.type === 'CallExpression' &&
  HOOK.test(dottedName(parent.node.callee))
    ? "a constant among a hook's dependencies never changes"
    : undefined;

/** A hook with no dependencies only makes its value anew, but a test or an effect may count on its staying the same. */
function memoising({ path: { node }, family }: Candidate): Noise | undefined {
  return family === 'DroppedArgument' && node.type === 'CallExpression' && MEMO_HOOK.test(dottedName(node.callee))
    ? { arid: 'it only changes what is memoised' }
    : undefined;
}

const EQUIVALENTS = [neutralOperand, tieInChoice, returnedAwait, idleJump, comparatorSize, constantDependency];

/** Why a mutant says little about the tests, if it does. */
export function noiseOf(candidate: Candidate, text: string): Noise | undefined {
  for (const filter of EQUIVALENTS) {
    const reason = filter(candidate, text);
    if (reason) return { setAside: `equivalent: ${reason}` };
  }
  return memoising(candidate) ?? logging(candidate);
}
