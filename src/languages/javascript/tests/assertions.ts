import type { Node } from 'oxc-parser';
import type { Assertion, Operand } from '../../../model/test-code.ts';
import { wrap, type Edit } from '../../common/edits.ts';
import { Layer } from '../instrument/layers.ts';
import { LOADED_BOARD } from '../instrument/header.ts';
import { inWrappers, type Path, type Tree } from '../paths.ts';
import { bare, dottedName, isFunction, type NodeOf } from '../syntax.ts';
import { chainAt, type Chain } from './chains.ts';
import { operandsOf } from './operands.ts';
import { isLabel, type Origins } from './origins.ts';

const WITNESS = `${LOADED_BOARD}.witness`;
/** Values of which only the sign, or whether there are any, can be asserted. */
const SIGNED = /\.calls\b|[cC]allCount|\bcalls\.length|[cC]ompar|\b(?:cmp|by[A-Z]\w*)\(/;
const MEMBERSHIP = /\.(?:toContain|toBeOneOf|oneOf|includes?|contains?|indexOf)\(/;
const REPORTS = /^(?:done|reject|done\.fail)$/;

export type Found = Omit<Assertion, 'file' | 'line'>;

/** An error that the test makes itself, and the condition under which it does. */
function objectionAt({ node, parent }: Path): { error: Node; condition?: Node } | undefined {
  const isReport = node.type === 'CallExpression' && REPORTS.test(dottedName(node.callee));
  const error = node.type === 'ThrowStatement' ? node.argument : isReport ? node.arguments[0] : undefined;
  if (error?.type !== 'NewExpression') return undefined;
  let branch = isReport ? parent.parent : parent;
  if (branch.node.type === 'BlockStatement' && branch.node.body.length === 1) branch = branch.parent;
  return { error, condition: branch.node.type === 'IfStatement' ? branch.node.test : undefined };
}

function placeOf(path: Path): Assertion['within'] {
  for (; path.parent !== path; path = path.parent) {
    const holder = path.parent.node;
    if (holder.type === 'CatchClause' || isRejectionHandler(path)) return 'catch';
    if (holder.type !== 'CallExpression' || path.key !== 'arguments' || !isFunction(path.node)) continue;
    const name = dottedName(holder.callee);
    if (/^(?:test\.|t\.)?before(?:Each|All)?$/.test(name)) return 'set-up';
    if (/^(?:test\.)?after(?:Each|All)?$/.test(name)) return 'tear-down';
  }
  return undefined;
}

/** Whether a statement, or the body of a handler, fails the test whatever has happened. */
function alwaysObjects(node: Node | null): boolean {
  if (node?.type === 'BlockStatement') return node.body.some(alwaysObjects);
  if (node?.type === 'ExpressionStatement') return alwaysObjects(node.expression);
  if (node?.type === 'ReturnStatement') return alwaysObjects(node.argument);
  if (node?.type === 'ThrowStatement') return node.argument.type === 'NewExpression';
  if (node?.type !== 'CallExpression') return false;
  const name = dottedName(node.callee);
  return REPORTS.test(name) ? node.arguments[0]?.type === 'NewExpression' : /(?:^|\.)(?:fail|unreachable)$/.test(name);
}

function isGuard(node: Node): node is NodeOf<'TryStatement'> {
  return node.type === 'TryStatement' && alwaysObjects(node.handler?.body ?? null);
}

function isRejectionHandler({ node, key, parent: { node: call } }: Path): boolean {
  if (call.type !== 'CallExpression' || key !== 'arguments' || !isFunction(node)) return false;
  const { callee } = call;
  const method = callee.type === 'MemberExpression' && !callee.computed ? callee.property.name : '';
  return method === 'catch' || (method === 'then' && call.arguments[1] === node);
}

/** Makes a handler that only fails the test say what it has caught. */
function reportCaught(path: Path): Edit[] {
  const { node } = path;
  if (isFunction(node) && isRejectionHandler(path) && alwaysObjects(node.body))
    return [wrap(node, `${WITNESS}.catching(`, ')', Layer.choice)];
  return isGuard(node) ? [wrap(node.block, '{try', `catch(e){${WITNESS}.caught(e);throw e}}`, Layer.choice)] : [];
}

const isCall = (node: Node) => bare(node.type === 'AwaitExpression' ? node.argument : node).type === 'CallExpression';

/** `try { check(x) } catch { assert.fail() }` says of the call what `doesNotThrow` does. */
function guardAt(path: Path, origins: Origins): Chain | undefined {
  const { node, parent: statement } = path;
  const attempt = statement.parent.parent.node;
  if (statement.node.type !== 'ExpressionStatement' || !isCall(node) || !isGuard(attempt)) return undefined;
  if (attempt.block !== statement.parent.node) return undefined;
  const call = node.type === 'AwaitExpression' ? { ...path, node: node.argument, parent: path } : path;
  const callsProject = !chainAt(call, origins) && origins.originOf(node).callsForeign;
  return callsProject ? { form: 'no-throw', values: [node] } : undefined;
}

/** What a function that should not throw calls, if that is all it does. */
function attempted(subject: Node): Node[] {
  const node = bare(subject);
  if (!isFunction(node) || !node.body) return [subject];
  if (node.body.type !== 'BlockStatement') return [node.body];
  const calls = node.body.body.flatMap((step) => (step.type === 'ExpressionStatement' ? [step.expression] : []));
  return calls.length === node.body.body.length && (calls.length === 1 || calls.every(isCall)) ? calls : [];
}

function describe(node: Node, origins: Origins, text: string, assertion: Node): Operand {
  const { names, foreign, callsForeign, computed } = origins.originOf(node);
  const value = bare(node);
  const binding = value.type === 'Identifier' ? origins.bindingOf(value.name, value.start) : undefined;
  const scope = binding?.scope ?? (origins.importOf(dottedName(value)) && { start: 0, end: assertion.start });
  const isHandedOver = ({ name, path, start }: Origins['identifiers'][number]) =>
    name === dottedName(value) && start < assertion.start && inWrappers(path).key === 'arguments' && !isLabel(path);
  return {
    text: text.slice(node.start, node.end).replaceAll(/\s+/g, ' '),
    names: [...names],
    local: !foreign && !/\b(?:import|require)\(/.test(text.slice(node.start, node.end)),
    handedOver: scope !== undefined && origins.within(scope).some(isHandedOver),
    spelledOut: !callsForeign,
    computed,
    timed: !callsForeign && computed && (names.has('now') || names.has('hrtime')),
  };
}

/** Finds the assertions of a test file, and writes the edits that make them report to the witness. */
export function traceAssertions(tree: Tree, origins: Origins, firstNumber: number): { found: Found[]; edits: Edit[] } {
  const { text } = tree;
  const found: Found[] = [];
  const edits: Edit[] = [];

  for (const path of tree.paths) {
    if (path.frozen || path.pinned) continue;
    edits.push(...reportCaught(path));
    const objection = objectionAt(path);
    const chain: Chain | undefined = objection
      ? { form: 'objection', values: objection.condition ? [objection.condition] : [] }
      : (chainAt(path, origins) ?? guardAt(path, origins));
    if (!chain) continue;
    const number = firstNumber + found.length;
    const { node } = path;
    const { form, values, waits } = chain;
    const seeksMember = MEMBERSHIP.test(text.slice(node.start, node.end));
    const operands = operandsOf(form === 'no-throw' ? values.flatMap(attempted) : values, origins, text, seeksMember);

    for (const [index, { node: operand, early }] of operands.found.entries()) {
      const see = (form === 'no-throw' ? waits : waits === 'value' && operand === values[0]) ? 'seeLater' : 'see';
      edits.push(wrap(operand, `${WITNESS}.${see}(${number},${index},`, early ? ',true)' : ')', Layer.value));
    }
    const watched = objection ? objection.condition : node;
    const opening = `${WITNESS}.end(${WITNESS}.begin(${number}),`;
    // A space keeps the call apart from a keyword, as in `return(x).should.exist`.
    if (watched)
      edits.push(wrap(watched, ` ${opening}`, waits ? ',true)' : ')', objection ? Layer.step : Layer.choice));
    if (objection) edits.push(wrap(objection.error, `${WITNESS}.raise(${number},`, ')', Layer.choice));

    const described = operands.found.map((operand) => describe(operand.node, origins, text, node));
    const isRelation =
      operands.related ||
      (form === 'relation' && !operands.coarse && described.length > 1) ||
      described.some((operand) => SIGNED.test(operand.text));
    const isGraded = form === 'relation' || form === 'loose' || (form === 'exact' && operands.coarse);
    const start = objection?.condition?.start ?? node.start;
    found.push({
      number,
      start,
      end: node.end,
      text: text.slice(node.start, node.end).replaceAll(/\s+/g, ' '),
      form: isGraded ? (isRelation ? 'relation' : 'loose') : form,
      operands: described,
      literal: operands.literal,
      within: placeOf(path),
      counts: chain.counts,
      patient: chain.patient,
      later: waits && (inWrappers(path).parent.node.type === 'ExpressionStatement' ? 'dropped' : 'awaited'),
    });
  }
  return { found, edits };
}
