import type { Node } from 'oxc-parser';
import type { Path, Tree } from '../paths.ts';
import type { NodeOf } from '../syntax.ts';
import { callMutants, optionalLinkMutants } from './calls.ts';
import { STRYKER_FAMILIES, type Candidate } from './candidate.ts';
import { forcedConditions } from './conditions.ts';
import { arrayMutants, literalMutants, objectMutants, templateMutants } from './literals.ts';
import { assignmentMutants, awaitMutants, binaryMutants, unaryMutants, updateMutants } from './operators.ts';
import { arrowMutants, blockMutants, caseMutants, deletedStatement, endlessLoopMutants } from './statements.ts';
import { wrongValues } from './values.ts';

type Mutator<Kind extends Node = Node> = (path: Path<Kind>, tree: Tree) => Candidate[];

const BY_TYPE: { [Type in Node['type']]?: Mutator<NodeOf<Type>> } = {
  ArrayExpression: arrayMutants,
  ArrowFunctionExpression: arrowMutants,
  AssignmentExpression: assignmentMutants,
  AwaitExpression: awaitMutants,
  BinaryExpression: binaryMutants,
  BlockStatement: blockMutants,
  BreakStatement: deletedStatement,
  CallExpression: callMutants,
  ContinueStatement: deletedStatement,
  ExpressionStatement: deletedStatement,
  ForStatement: endlessLoopMutants,
  Literal: literalMutants,
  LogicalExpression: binaryMutants,
  MemberExpression: optionalLinkMutants,
  NewExpression: callMutants,
  ObjectExpression: objectMutants,
  ReturnStatement: deletedStatement,
  SwitchCase: caseMutants,
  TemplateLiteral: templateMutants,
  ThrowStatement: deletedStatement,
  UnaryExpression: unaryMutants,
  UpdateExpression: updateMutants,
};
const byType = new Map(Object.entries(BY_TYPE) as [string, Mutator][]);
const strykerFamilies = new Set<string>(STRYKER_FAMILIES);

/** Every change that can be made to a script, in source order. */
export function propose(tree: Tree, further?: Mutator): Candidate[] {
  const candidates: Candidate[] = [];
  let lastStrykerStart = -1;
  const add = (candidate: Candidate) => {
    const { start } = candidate.span;
    // StrykerJS deletes a call only if it has no other mutant inside, and leaves enums alone.
    if (candidate.family === 'CallExpression' && lastStrykerStart >= start) candidate.family = 'DeletedStatement';
    if ((candidate.path.statement as Node).type === 'TSEnumMember') candidate.family = 'EnumValue';
    if (strykerFamilies.has(candidate.family)) lastStrykerStart = Math.max(lastStrykerStart, start);
    candidates.push(candidate);
  };
  for (const path of tree.paths) {
    if (path.pinned) continue;
    forcedConditions(path, tree).forEach(add);
    byType.get(path.node.type)?.(path, tree).forEach(add);
    wrongValues(path, tree).forEach(add);
    further?.(path, tree).forEach(add);
  }
  return candidates.sort((a, b) => a.span.start - b.span.start || b.span.end - a.span.end);
}
