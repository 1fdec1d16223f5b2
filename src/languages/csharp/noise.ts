import { closest, dressed, field, parts, textOf } from '../common/nodes.ts';
import { type Noise, REASONS } from '../common/noise.ts';
import type { Node, Tree } from '../common/syntax-tree.ts';
import type { Change } from './mutators/change.ts';
import { hasAttribute } from './mutators/propose.ts';
import { calleeOf, isLoop, isStatement, operatorOf, ownerOfBody, statementOf } from './syntax.ts';

const OUTPUTS: [RegExp, Noise][] = [
  [/^(?:System\.)?Console\.(?:Out\.|Error\.)?Write(?:Line)?$/, { arid: REASONS.console }],
  [/^(?:System\.Diagnostics\.)?(?:Debug|Trace)\.(?:Assert|Fail)$/, { arid: 'it only changes a debugging assertion' }],
  [/^(?:System\.Diagnostics\.)?(?:Debug|Trace)\.(?:Write|Print|Trace)\w*$/, { setAside: REASONS.logging }],
  [
    /(?:^|\.)_?(?:[lL]og|\w*[lL]ogger)\.(?:Log)?(?:Trace|Debug|Verbose|Info|Information|Warn|Warning|Error|Critical|Fatal)$/,
    { setAside: REASONS.logging },
  ],
];

function outputOfCall(tree: Tree, node: Node | undefined): Noise | undefined {
  if (node?.type !== 'invocation_expression') return undefined;
  const name = textOf(tree, field(node, 'function')).replaceAll(/[\s?!]/g, '');
  return OUTPUTS.find(([pattern]) => pattern.test(name))?.[1];
}

/** The marker for a statement that does nothing but log. */
function outputOfStatement(tree: Tree, node: Node): Noise | undefined {
  if (node.type === 'expression_statement') return outputOfCall(tree, node.children[0]);
  if (node.type !== 'block' && node.type !== 'if_statement') return undefined;
  const outputs = parts(node)
    .filter(({ field: role }) => role !== 'condition')
    .map((part) => outputOfStatement(tree, part));
  // What guards the logging may have effects of its own, so it is judged.
  return outputs.length > 0 && outputs.every(Boolean)
    ? { arid: (outputs[0]!.arid ?? outputs[0]!.setAside)! }
    : undefined;
}

function logging(tree: Tree, node: Node): Noise | undefined {
  const around = closest(node, (outer) => isStatement(outer) || outputOfCall(tree, outer) !== undefined);
  return around && (outputOfCall(tree, around) ?? outputOfStatement(tree, around));
}

type Filter = (tree: Tree, change: Change) => string | undefined;

const neutralOperand: Filter = (tree, { node, family }) =>
  family === 'ArithmeticOperator' && /^[*/]$/.test(operatorOf(node)) && textOf(tree, field(node, 'right')) === '1'
    ? REASONS.neutralOperand
    : undefined;

/** `a > b ? a : b` with `>=`. */
const tieInChoice: Filter = (tree, { node, family, description }) => {
  const { field: role, parent: choice } = dressed(node);
  if (family !== 'EqualityOperator' || role !== 'condition' || !/^`([<>]).*`\1=?`$/.test(description)) return undefined;
  const pair = (holder: Node, ...roles: string[]) =>
    roles
      .map((name) => textOf(tree, field(holder, name)))
      .sort()
      .join('\n');
  const sides = pair(node, 'left', 'right');
  const isTie = choice!.type === 'conditional_expression' && sides === pair(choice!, 'consequence', 'alternative');
  return isTie && !/[(]|\+\+|--/.test(sides) ? REASONS.tieInChoice : undefined;
};

/** The statement after which control would go if this one were the last to run in it. */
function endsWith(node: Node): Node {
  const holder = node.parent!;
  const isLast = holder.type === 'block' ? parts(holder).at(-1) === node : holder.type === 'if_statement';
  return isLast ? endsWith(holder) : node;
}

const idleJump: Filter = (_, { node }) => {
  const isIdle =
    (node.type === 'continue_statement' && isLoop(endsWith(node).parent)) ||
    (node.type === 'return_statement' && ownerOfBody(endsWith(node)) !== undefined);
  return isIdle ? REASONS.idleJump : undefined;
};

const EQUIVALENTS = [neutralOperand, tieInChoice, idleJump];

/** What a test has no way to notice, nearly always. */
function aridity(tree: Tree, { node }: Change): Noise | undefined {
  const call = node.parent!.type === 'argument' ? node.parent!.parent!.parent! : undefined;
  if (call?.type === 'invocation_expression' && textOf(tree, calleeOf(call).name) === 'ConfigureAwait')
    return { arid: 'it only changes where an `await` resumes' };
  if (textOf(tree, statementOf(node)) === 'GC.SuppressFinalize(this);') return { arid: 'it only spares a finalizer' };
  const isHash = (around: Node) =>
    around.type === 'method_declaration' && textOf(tree, field(around, 'name')) === 'GetHashCode';
  return closest(node, isHash) && { arid: 'it only changes a hash code' };
}

/** Why a mutant says little about the tests, if it does. */
export function noiseOf(tree: Tree, change: Change): Noise | undefined {
  if (closest(change.node, (around) => hasAttribute(tree, around, /\bExcludeFromCodeCoverage(?:Attribute)?\b/)))
    return { setAside: 'it is marked [ExcludeFromCodeCoverage]' };
  for (const filter of EQUIVALENTS) {
    const reason = filter(tree, change);
    if (reason) return { setAside: `equivalent: ${reason}` };
  }
  return logging(tree, change.node) ?? aridity(tree, change);
}
