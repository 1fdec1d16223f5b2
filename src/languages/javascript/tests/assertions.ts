import type { Node } from 'oxc-parser';
import type { Assertion, Operand } from '../../../model/test-code.ts';
import { wrap, type Edit } from '../../common/edits.ts';
import { Layer } from '../instrument/layers.ts';
import { LOADED_BOARD } from '../instrument/header.ts';
import { inWrappers, type Path, type Tree } from '../paths.ts';
import { bare, dottedName, isFunction } from '../syntax.ts';
import { chainAt, type Chain } from './chains.ts';
import { operandsOf } from './operands.ts';
import { isLabel, type Origins } from './origins.ts';

const WITNESS = `${LOADED_BOARD}.witness`;
/** Values of which only the sign, or whether there are any, can be asserted. */
const SIGNED = /\.calls\b|[cC]allCount|\bcalls\.length|[cC]ompar|\b(?:cmp|by[A-Z]\w*)\(/;
const MEMBERSHIP = /\.(?:toContain|toBeOneOf|oneOf|includes?|contains?|indexOf)\(/;

export type Found = Omit<Assertion, 'file' | 'line'>;

/** An error that the test makes itself, and the condition under which it does. */
function objectionAt({ node, parent }: Path): { error: Node; condition?: Node } | undefined {
  const isReport = node.type === 'CallExpression' && /^(?:done|reject|done\.fail)$/.test(dottedName(node.callee));
  const error = node.type === 'ThrowStatement' ? node.argument : isReport ? node.arguments[0] : undefined;
  if (error?.type !== 'NewExpression') return undefined;
  let branch = isReport ? parent.parent : parent;
  if (branch.node.type === 'BlockStatement' && branch.node.body.length === 1) branch = branch.parent;
  return { error, condition: branch.node.type === 'IfStatement' ? branch.node.test : undefined };
}

function placeOf(path: Path): Assertion['within'] {
  for (; path.parent !== path; path = path.parent) {
    const holder = path.parent.node;
    if (holder.type === 'CatchClause') return 'catch';
    if (holder.type !== 'CallExpression' || path.key !== 'arguments' || !isFunction(path.node)) continue;
    const name = dottedName(holder.callee);
    if (name.endsWith('.catch') || (name.endsWith('.then') && holder.arguments[1] === path.node)) return 'catch';
    if (/^(?:test\.|t\.)?before(?:Each|All)?$/.test(name)) return 'set-up';
    if (/^(?:test\.)?after(?:Each|All)?$/.test(name)) return 'tear-down';
  }
  return undefined;
}

/** What a function that should not throw calls, if that is all it does. */
function attempted(subject: Node): Node[] {
  const node = bare(subject);
  if (!isFunction(node) || !node.body) return [subject];
  const [only, second] = node.body.type === 'BlockStatement' ? node.body.body : [];
  if (node.body.type !== 'BlockStatement') return [node.body];
  return only?.type === 'ExpressionStatement' && !second ? [only.expression] : [];
}

function describe(node: Node, origins: Origins, text: string, assertion: Node): Operand {
  const { names, foreign, callsForeign, computed } = origins.originOf(node);
  const value = bare(node);
  const binding = value.type === 'Identifier' ? origins.bindingOf(value.name, value.start) : undefined;
  const isHandedOver = ({ name, path, start }: Origins['identifiers'][number]) =>
    name === dottedName(value) && start < assertion.start && inWrappers(path).key === 'arguments' && !isLabel(path);
  return {
    text: text.slice(node.start, node.end).replaceAll(/\s+/g, ' '),
    names: [...names],
    local: !foreign && !/\b(?:import|require)\(/.test(text.slice(node.start, node.end)),
    handedOver: binding !== undefined && origins.within(binding.scope).some(isHandedOver),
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
    const objection = objectionAt(path);
    const chain: Chain | undefined = objection
      ? { form: 'objection', values: objection.condition ? [objection.condition] : [] }
      : chainAt(path, origins);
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
      later: waits && (inWrappers(path).parent.node.type === 'ExpressionStatement' ? 'dropped' : 'awaited'),
    });
  }
  return { found, edits };
}
