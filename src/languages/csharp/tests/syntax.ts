import { closest, descendants, field, parts, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import type { Call, Question } from '../../common/tests/dialect.ts';
import { operatorOf, sidesOf } from '../../common/tests/operands.ts';
import { argumentsOf, isMember, isStringLiteral } from '../syntax.ts';

export const WITNESS = 'global::Redcheck.Witness';

/** Expressions that take their type from where they stand, or that only an argument can be. */
const UNTYPED =
  /^(?:lambda|anonymous_method|implicit_object_creation|collection|default|declaration|throw|(?:implicit_)?stackalloc|conditional|switch|interpolated_string)_expression$/;
const SEARCHES = /^(?:Contains|StartsWith|EndsWith)$/;
const ASKS_OF_ARGUMENT = /^(?:[sS]tring\.IsNullOr\w+|Regex\.IsMatch|[dD]ouble\.Is\w+)$/;
const TEST = /(?:Fact|Theory|^Test|^TestCase(?:Source)?|TestMethod|^Property)$/;

/** Without its parentheses, and without a `!` that forgives null. */
export function bare(node: Node): Node {
  const isForgiven = node.type === 'postfix_unary_expression' && node.children.at(-1)!.type === '!';
  return isForgiven || node.type === 'parenthesized_expression' ? bare(parts(node)[0]!) : node;
}

export function holderOf(node: Node): Node | undefined {
  if (node.type === 'conditional_access_expression') return field(node, 'condition');
  return /^(?:member|element)_access_expression$/.test(node.type) ? field(node, 'expression') : undefined;
}

/** The last name of `a.b<T>`, `a?.b` or `b`. */
export function lastName(node: Node | undefined, tree: Tree): string {
  if (!node || node.type === 'identifier') return textOf(tree, node);
  if (node.type === 'generic_name') return textOf(tree, node.children[0]);
  return lastName(node.type === 'conditional_access_expression' ? node.children.at(-1) : field(node, 'name'), tree);
}

export function callOf(node: Node, tree: Tree): Call | undefined {
  const isCall = node.type === 'invocation_expression';
  if (!isCall && node.type !== 'object_creation_expression') return undefined;
  const callee = field(node, isCall ? 'function' : 'type')!;
  const args = argumentsOf(node);
  return { name: lastName(callee, tree), receiver: holderOf(callee), args };
}

/** One name of `a.B(x).C`, with the arguments that it is called with. */
export interface Link extends Partial<Pick<Call, 'args' | 'receiver'>> {
  name: string;
  /** The code of its type arguments. */
  types?: string;
}

export function linksOf(node: Node, tree: Tree): Link[] {
  const call = node.type === 'invocation_expression' ? callOf(node, tree) : undefined;
  const member = call ? field(node, 'function')! : node;
  const receiver = holderOf(member);
  const named = field(member, 'name') ?? member;
  const types = named.type === 'generic_name' ? textOf(tree, named.children[1]) : undefined;
  const before = receiver ? linksOf(bare(receiver), tree) : [];
  return [...before, { name: lastName(member, tree), receiver, args: call?.args, types }];
}

export function isLiteral(expression: Node): boolean {
  const node = bare(expression);
  return operatorOf(node) ? parts(node).every(isLiteral) : /_literal$|^typeof_expression$/.test(node.type);
}

/** Whether what follows the expression is skipped when a `?.` in it meets null. */
function shortCircuits(node: Node | undefined): boolean {
  if (!node) return false;
  const inner =
    node.type === 'postfix_unary_expression' ? node.children[0] : (field(node, 'function') ?? holderOf(node));
  return node.type === 'conditional_access_expression' || shortCircuits(inner);
}

export function canWrap(node: Node): boolean {
  const holder = node.parent!;
  if (holder.type === 'argument' && holder.children.some(({ type }) => /^(?:out|ref|in)$/.test(type))) return false;
  if (holderOf(holder) === node && shortCircuits(node)) return false;
  const value = bare(node);
  const hasNoType = value.type === 'tuple_expression' && descendants(value).some(({ type }) => type === 'null_literal');
  return !hasNoType && !UNTYPED.test(value.type);
}

function patternQuestion(node: Node): Question {
  let pattern = field(node, 'pattern');
  const isNegated = pattern?.type === 'negated_pattern';
  if (isNegated) [pattern] = parts(pattern);
  const isValue = pattern?.type === 'constant_pattern' && isLiteral(parts(pattern)[0]!);
  const subject = parts(node)[0]!;
  return isValue
    ? { asks: isNegated ? 'differ' : 'equal', about: [subject, parts(pattern)[0]!] }
    : { asks: 'other', about: [subject] };
}

export function questionOf(node: Node, tree: Tree): Question | undefined {
  if (node.type === 'is_pattern_expression' || node.type === 'is_expression') return patternQuestion(node);
  const call = callOf(node, tree);
  if (!call?.receiver) return undefined;
  const { name, receiver, args } = call;
  const callee = textOf(tree, field(node, 'function'));
  const [first] = args.map(bare);
  if (callee === 'Math.Abs' && first?.type === 'binary_expression' && operatorOf(first) === '-')
    return { asks: 'differ', about: sidesOf(first) };
  if (ASKS_OF_ARGUMENT.test(callee)) return { asks: 'other', about: args.slice(0, 1) };
  // A name with a capital may be a type, which is no value.
  if (shortCircuits(receiver) || /^(?:[A-Z]\w*|string)$/.test(textOf(tree, receiver))) return undefined;
  if (name === 'SequenceEqual' && args.length === 1) return { asks: 'equal', about: [receiver, ...args] };
  const isAsked = /^(?:Any|All)$/.test(name) || (SEARCHES.test(name) && first && isStringLiteral(first));
  return isAsked ? { asks: 'other', about: [receiver, ...args.slice(0, 1).filter(isLiteral)] } : undefined;
}

export function attributesOf(member: Node | undefined, tree: Tree): { name: string; node: Node }[] {
  const lists = parts(member).filter(({ type }) => type === 'attribute_list');
  return lists
    .flatMap(parts)
    .map((node) => ({ name: lastName(field(node, 'name'), tree).replace(/Attribute$/, ''), node }));
}

export function isTest(member: Node | undefined, tree: Tree): boolean {
  return member?.type === 'method_declaration' && attributesOf(member, tree).some(({ name }) => TEST.test(name));
}

export const memberAround = (node: Node) => closest(node, isMember);
