import type { Node } from 'oxc-parser';
import { hasOptionalLink } from '../mutators/calls.ts';
import { bare, dottedName, isFunction, type NodeOf } from '../syntax.ts';
import type { Origins } from './origins.ts';

/** The values under an assertion's arguments, found by looking through whatever only asks a question about them. */
export interface Operands {
  /** `early` ones stand in the declaration of a constant that the assertion uses. */
  found: { node: Node; early: boolean }[];
  /** Something was looked through, or is a wildcard, so equality of the arguments is not equality of the values. */
  coarse: boolean;
  /** Two values are ordered against each other. */
  related: boolean;
  /** The last text among them, or pattern that is plain text. */
  literal?: string;
}

const ASKS_OF_ARGUMENT =
  /^(?:Array\.isArray|Number\.is\w+|Boolean|isNaN|isFinite|Object\.(?:hasOwn|is\w+|prototype\.\w+\.call)|Reflect\.has)$/;
const ASKS_OF_RECEIVER = /^(?:includes|startsWith|endsWith|indexOf|lastIndexOf|hasOwnProperty)$/;
const ASKS_WITH_CALLBACK = /^(?:every|some|find|findIndex|findLast)$/;
const ASKS_WITH_PATTERN = /^(?:match|search)$/;
const WILDCARD = /^(?:expect|sinon\.match|match)\./;
const CONSTANT = /^(?:undefined|NaN|Infinity|Number\.[A-Z_]+|Object|Array|String|Number|Boolean|Function|Date)$/;
const QUESTION = /^(?:[<>]=?|[!=]==?|in|instanceof)$/;

function isConstant(expression: Node): boolean {
  const node = bare(expression);
  if (node.type === 'Literal') return true;
  if (node.type === 'TemplateLiteral') return node.expressions.every(isConstant);
  if (node.type === 'UnaryExpression') return isConstant(node.argument);
  if (node.type === 'BinaryExpression') return isConstant(node.left) && isConstant(node.right);
  if (node.type === 'ArrayExpression') return node.elements.every((element) => !element || isConstant(element));
  if (node.type === 'ObjectExpression')
    return node.properties.every((field) => field.type === 'Property' && !field.computed && isConstant(field.value));
  return CONSTANT.test(dottedName(node));
}

function plainText(node: NodeOf<'Literal'>): string | undefined {
  if ('regex' in node) return /^[\w @:=-]+$/.test(node.regex.pattern) ? node.regex.pattern : undefined;
  return typeof node.value === 'string' ? node.value : undefined;
}

const isPattern = (node: Node | undefined) => node?.type === 'Literal' && 'regex' in node;

export function operandsOf(values: Node[], origins: Origins, text: string, seeksMember: boolean): Operands {
  const operands: Operands = { found: [], coarse: false, related: false };

  function askedInCall(call: NodeOf<'CallExpression'>): Node[] | undefined {
    const { callee, arguments: args } = call;
    const name = dottedName(callee);
    if (WILDCARD.test(name)) return args;
    if (ASKS_OF_ARGUMENT.test(name)) return args;
    const inner = args[0] && bare(args[0]);
    if (name === 'Math.abs' && inner?.type === 'BinaryExpression') return [inner.left, inner.right];
    // A predicate of the test's own.
    const helper = origins.valueOf(callee);
    const isOwn = helper && (isFunction(helper) || helper.type === 'BlockStatement') && args.length > 0;
    if (isOwn && /^(?:is|has|looks)[A-Z]/.test(name) && !origins.originOf(helper, true).foreign) return args;
    if (callee.type !== 'MemberExpression' || callee.computed || hasOptionalLink(call)) return undefined;
    const method = callee.property.name;
    if (ASKS_OF_RECEIVER.test(method)) return [callee.object, ...args];
    if (method === 'test' && isPattern(origins.valueOf(callee.object) ?? callee.object))
      return isPattern(callee.object) ? [callee.object, ...args] : args;
    const asks = ASKS_WITH_CALLBACK.test(method)
      ? inner && (isFunction(inner) || CONSTANT.test(dottedName(inner)) || ASKS_OF_ARGUMENT.test(dottedName(inner)))
      : ASKS_WITH_PATTERN.test(method) && isPattern(inner);
    return asks ? [callee.object] : undefined;
  }

  /** The values that the expression asks about, if asking is all that it does. */
  function askedIn(node: Node): Node[] | undefined {
    switch (node.type) {
      case 'UnaryExpression':
        // `typeof` may ask about a name that does not exist.
        return node.operator === '!' || (node.operator === 'typeof' && isDeclared(bare(node.argument)))
          ? [node.argument]
          : undefined;
      case 'LogicalExpression':
        return node.operator === '??' ? undefined : [node.left, node.right];
      case 'BinaryExpression':
        if (!QUESTION.test(node.operator) || node.left.type === 'PrivateIdentifier') return undefined;
        operands.related ||= /^[<>!]/.test(node.operator) && !isConstant(node.left) && !isConstant(node.right);
        return [node.left, node.right];
      case 'CallExpression':
        return askedInCall(node);
      case 'ArrayExpression':
      case 'ObjectExpression':
        return /\b(?:expect|match)\.\w|\btypeof\b/.test(text.slice(node.start, node.end)) ? partsOf(node) : undefined;
      default:
        return undefined;
    }
  }

  function isDeclared(node: Node): boolean {
    return (
      node.type !== 'Identifier' || Boolean(origins.bindingOf(node.name, node.start) ?? origins.importOf(node.name))
    );
  }

  function look(expression: Node, early: boolean, depth: number): void {
    const node = bare(expression);
    if (node.type === 'Literal') operands.literal = plainText(node) ?? operands.literal;
    // A list may hold the choices among which another operand is looked for.
    const mayListChoices = node.type === 'ArrayExpression' && node.elements.length > 1 && seeksMember;
    if ((isConstant(node) && !mayListChoices) || node.type === 'SpreadElement') return;
    const declared = depth < 8 ? origins.valueOf(node) : undefined;
    const standsFor = declared && bare(declared);
    // `a || b` in a declaration is a choice of value, and a search there is for a value to work with.
    const isQuestion =
      standsFor && !/^(?:Logical|Array|Object)Expression$/.test(standsFor.type)
        ? !/\.(?:find\w*|match)$/.test(standsFor.type === 'CallExpression' ? dottedName(standsFor.callee) : '')
        : standsFor?.type === 'LogicalExpression' && askedIn(bare(standsFor.right)) !== undefined;
    const before = isQuestion ? askedIn(standsFor!) : undefined;
    const asked = before ?? askedIn(node);
    if (!asked) return void operands.found.push({ node: expression, early });
    operands.coarse = true;
    for (const part of asked) look(part, early || before !== undefined, depth + 1);
  }

  for (const value of values) look(value, false, 0);
  return operands;
}

function partsOf(node: NodeOf<'ArrayExpression' | 'ObjectExpression'>): Node[] {
  if (node.type === 'ArrayExpression') return node.elements.filter((element) => element !== null);
  return node.properties.flatMap((field) =>
    field.type === 'Property' && !field.shorthand && !isFunction(field.value) ? [field.value] : [],
  );
}
