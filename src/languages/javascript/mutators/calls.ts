import type { Node } from 'oxc-parser';
import { overwrite, wrap } from '../../common/edits.ts';
import { Layer } from '../instrument/layers.ts';
import { inWrappers, type Path, type Tree } from '../paths.ts';
import { bare, dottedName, isFunction, isString, tokenAfter, type NodeOf } from '../syntax.ts';
import { quoted } from '../../common/text.ts';
import { HELD, reducedTo, replaced, withToken, type Candidate, type Family, type InPlace } from './candidate.ts';
import { isTested } from './conditions.ts';
import { isSpelledOut } from './literals.ts';

type Call = NodeOf<'CallExpression' | 'NewExpression'>;

const OPPOSITE_METHODS = [
  ['startsWith', 'endsWith'],
  ['some', 'every'],
  ['min', 'max'],
  ['toLowerCase', 'toUpperCase'],
  ['toLocaleLowerCase', 'toLocaleUpperCase'],
  ['trimStart', 'trimEnd'],
  ['setDate', 'setTime'],
  ['setFullYear', 'setMonth'],
  ['setHours', 'setMinutes'],
  ['setSeconds', 'setMilliseconds'],
  ['setUTCFullYear', 'setUTCMonth'],
  ['setUTCHours', 'setUTCMinutes'],
  ['setUTCSeconds', 'setUTCMilliseconds'],
] as const;
const opposites = new Map<string, string>([
  ...OPPOSITE_METHODS,
  ...OPPOSITE_METHODS.map(([one, other]) => [other, one] as const),
  ['setUTCDate', 'setTime'],
]);

/** Methods whose result is of the same type as their receiver, so that the call can be taken out. */
const removable = new Map<string, Family>([
  ...'charAt filter reverse slice sort substr substring trim'
    .split(' ')
    .map((name) => [name, 'MethodExpression'] as const),
  ...'concat flat normalize padEnd padStart replace replaceAll toLowerCase toReversed toSorted toUpperCase'
    .split(' ')
    .map((name) => [name, 'UnwrappedCall'] as const),
]);

/** Functions that ask about their argument or build something else from it, so it is no stand-in for their result. */
const CHANGES_TYPE =
  /^(?:is|has|can|should|get|find|create|make|use|load|fetch|read)(?:[A-Z_]|$)|^(?:eval|require|Array|Symbol)$|Error$/;
const KEEPS_TYPE = /^Math\.(?:abs|ceil|floor|round|trunc|sqrt|min|max)$|^Object\.freeze$|^Array\.from$/;

export function hasOptionalLink(node: Node): boolean {
  if (node.type === 'TSNonNullExpression') return hasOptionalLink(node.expression);
  if (node.type === 'MemberExpression') return node.optional || hasOptionalLink(node.object);
  return node.type === 'CallExpression' && (node.optional || hasOptionalLink(node.callee));
}

function methodMutants(path: Path<Call>, text: string): Candidate[] {
  const { node } = path;
  const { callee } = node;
  if (node.type !== 'CallExpression' || callee.type !== 'MemberExpression' || callee.computed) return [];
  const { object, property } = callee;
  if (property.type !== 'Identifier') return [];
  const found: Candidate[] = [];
  const opposite = opposites.get(property.name);
  if (opposite) {
    const description = `\`${property.name}\` can become \`${opposite}\``;
    const edits = (on: string) => [
      ...(callee.optional ? [] : [overwrite(tokenAfter(text, object.end, 1), '')]),
      overwrite(property, `[${on}?"${opposite}":"${property.name}"]`),
    ];
    const pieces = withToken(node, property, opposite);
    found.push(replaced(path, 'MethodExpression', description, pieces, undefined, { edits, keepsChain: true }));
  }
  const family = removable.get(property.name);
  if (family === 'MethodExpression' || (family && isUsed(path))) {
    const edits = (on: string) => [
      wrap(node, `(${HELD}=`, ')', Layer.operation),
      wrap(object, '', `,${on}?${HELD}:${HELD}`, Layer.operand),
    ];
    found.push(...reducedTo(path, object, family, `the call of \`${property.name}\` can be deleted`, { edits }));
  }
  return found;
}

function isUsed(path: Path): boolean {
  const { parent } = inWrappers(path);
  return parent.node.type !== 'ExpressionStatement' && parent.node.type !== 'AwaitExpression';
}

function unwrappedCall(path: Path<Call>, name: string): Candidate[] {
  const { node } = path;
  const { callee } = node;
  const [first, ...others] = node.arguments;
  if (node.type !== 'CallExpression' || !first || !isUsed(path) || isTested(path)) return [];
  const isPlainCall = callee.type === 'Identifier' && others.length === 0 && !CHANGES_TYPE.test(name);
  const kept = node.arguments.find((argument) => !isSpelledOut(argument));
  if (!kept || kept.type === 'SpreadElement' || !(isPlainCall || KEEPS_TYPE.test(name))) return [];
  const inPlace: InPlace = { edits: (on) => [wrap(callee, `(${on}?(v=>v):`, ')', Layer.operand)] };
  return reducedTo(
    path,
    kept,
    'UnwrappedCall',
    `the call of \`${name}\` can be deleted`,
    others.length === 0 ? inPlace : undefined,
  );
}

/** The arguments of an error only word its message. */
export function takesMeaningfulArguments(call: Call): boolean {
  return !/Error$|^(?:Number\.)?parseInt$|^require$/.test(dottedName(call.callee));
}

function droppedArgument(path: Path<Call>, text: string): Candidate[] {
  const { node } = path;
  const [previous, last] = node.arguments.slice(-2);
  if (!previous || !last || !takesMeaningfulArguments(node)) return [];
  const value = bare(last);
  if (isFunction(value) || isString(value) || dottedName(value) === 'undefined') return [];
  return [
    {
      path,
      family: 'DroppedArgument',
      description: `the last argument${quoted(text, last, '').replace(/.+/, ', $&,')} can be left out`,
      span: { start: previous.end, end: last.end },
      pieces: [],
      copyable: true,
      inPlace: { edits: (on) => [wrap(last, `...${on}?[]:[`, ']', Layer.step)], keepsChain: true },
    },
  ];
}

function arrayConstructor(path: Path<Call>): Candidate {
  const { node } = path;
  const isEmpty = node.arguments.length === 0;
  const description = isEmpty ? 'the empty array can hold an element' : 'the array can be emptied';
  return replaced(path, 'ArrayDeclaration', description, [
    { start: node.start, end: node.callee.end },
    isEmpty ? '([])' : '()',
  ]);
}

export function optionalLinkMutants(
  path: Path<NodeOf<'MemberExpression' | 'CallExpression'>>,
  { text }: Tree,
): Candidate[] {
  const { node } = path;
  if (!node.optional) return [];
  const before = node.type === 'MemberExpression' ? node.object : node.callee;
  const name =
    node.type === 'MemberExpression' && !node.computed ? text.slice(node.property.start, node.property.end) : undefined;
  const pieces = withToken(node, tokenAfter(text, before.end, 2), name ? '.' : '');
  // Reading the member of a missing object throws just as the patch would.
  const edits = (on: string) => [
    wrap(before, `(${HELD}=`, `,${on}&&${HELD}==null?${HELD}.${name}:${HELD})`, Layer.operand),
  ];
  const inPlace = name && !hasOptionalLink(before) ? { edits, keepsChain: true } : undefined;
  const description = `the \`?.\` after ${quoted(text, before, 'the value')} can be made unconditional`;
  return [replaced(path, 'OptionalChaining', description, pieces, undefined, inPlace)];
}

export function callMutants(path: Path<Call>, tree: Tree): Candidate[] {
  const { node } = path;
  // TypeScript looks for `super(...)` as a statement of its own.
  if (node.callee.type === 'Super') return [];
  const name = dottedName(node.callee);
  return [
    ...(name === 'Array' ? [arrayConstructor(path)] : []),
    ...(node.type === 'CallExpression' ? optionalLinkMutants(path as Path<typeof node>, tree) : []),
    ...methodMutants(path, tree.text),
    ...unwrappedCall(path, name),
    ...droppedArgument(path, tree.text),
  ];
}
