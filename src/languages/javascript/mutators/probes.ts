import type { Node } from 'oxc-parser';
import type { Probing } from '../../../model/language.ts';
import { wrap } from '../../common/edits.ts';
import { Layer } from '../instrument/layers.ts';
import { BOARD, boardAt } from '../instrument/header.ts';
import type { Path, Tree } from '../paths.ts';
import { bare, dottedName, isFunction, type NodeOf } from '../syntax.ts';
import { asImport } from '../tests/fakes.ts';
import { quoted } from '../../common/text.ts';
import { replaced, type Candidate } from './candidate.ts';

const IN_PLACE: Record<string, string> = { toSorted: 'sort', toReversed: 'reverse' };

function nameOf({ owner, symbol }: Path): string {
  return owner?.key === 'arguments' || symbol === '' ? 'the callback' : `\`${symbol}\``;
}

function nearAnswer(path: Path, { text }: Tree): Candidate[] {
  const { node, key, parent } = path;
  const isAnswer = parent.node.type === 'ReturnStatement' || (key === 'body' && isFunction(parent.node));
  const holder = parent.parent.node;
  const isShown =
    parent.node.type === 'JSXExpressionContainer' &&
    !(holder.type === 'JSXAttribute' && /^(?:key|ref|on[A-Z].*)$/.test(text.slice(holder.name.start, holder.name.end)));
  if (
    !(isAnswer || isShown) ||
    node.type === 'BlockStatement' ||
    isFunction(bare(node)) ||
    bare(node).type.startsWith('JSX')
  )
    return [];
  const description = isShown
    ? `${quoted(text, node, 'the value')} can be a near miss`
    : `${nameOf(path)} can return a near miss`;
  const pieces = ['nearMiss(', node, ')'];
  return [{ path, family: 'NearAnswer', description, span: node, pieces, change: `${BOARD}.witness.near(v)` }];
}

/** A function that has answers, but can also run off its end and so give none. */
function answerAtEnd(path: Path<NodeOf<'BlockStatement'>>, { text }: Tree): Candidate[] {
  const { node, parent, key } = path;
  const last = node.body.at(-1);
  if (key !== 'body' || !isFunction(parent.node) || !last || /^(?:Return|Throw)Statement$/.test(last.type)) return [];
  if (!/\breturn [^;]/.test(text.slice(node.start, node.end))) return [];
  const end = { start: node.end - 1, end: node.end - 1 };
  return [
    {
      path,
      family: 'NearAnswer',
      description: `${nameOf(path)} can return something where it returns nothing`,
      span: end,
      pieces: [';return 1;'],
      inPlace: { edits: (on) => [wrap(end, `;if(${on})return 1;`, '', Layer.operation)] },
    },
  ];
}

function isImported(name: string, { program }: Tree): boolean {
  return program.body.some(
    (node) => node.type === 'ImportDeclaration' && node.specifiers.some(({ local }) => local.name === name),
  );
}

function nearArgument(path: Path, tree: Tree, { fakes }: Probing, file: string): Candidate[] {
  const { text } = tree;
  const { node, key, parent } = path;
  if (key !== 'arguments' || parent.node.type !== 'CallExpression') return [];
  const callee = dottedName(parent.node.callee);
  if (callee.startsWith('?') || !fakes.has(callee.slice(callee.lastIndexOf('.') + 1))) return [];
  if (node.type === 'SpreadElement' || isFunction(bare(node))) return [];
  const reference = text.slice(parent.node.callee.start, parent.node.callee.end).replaceAll(/\s*[\r\n]\s*/g, '');
  if (/\/[/*]/.test(reference)) return [];
  // Only a mock of its module replaces an import, whatever else the tests have of that name.
  const suspect = !fakes.has(asImport(callee)) && isImported(callee, tree) ? `${callee}?.mock&&${callee}` : reference;
  const place = JSON.stringify(`${file}:${node.start}`);
  return [
    {
      path,
      family: 'NearArgument',
      description: `the argument ${quoted(text, node, 'here')} of \`${callee}\` can be wrong`,
      span: node,
      pieces: ['nearMiss(', node, ')'],
      inPlace: {
        edits: (on) => [wrap(node, `${boardAt(path)}.witness.pass(`, `,${on},${suspect},${place})`, Layer.operand)],
      },
    },
  ];
}

/** A copy that begins with `...original` becomes a change to the original. */
function spreadInPlace(path: Path<NodeOf<'ArrayExpression' | 'ObjectExpression'>>, { text }: Tree): Candidate[] {
  const { node } = path;
  const [first] = node.type === 'ArrayExpression' ? node.elements : node.properties;
  if (first?.type !== 'SpreadElement' || dottedName(first.argument).startsWith('?')) return [];
  const description = `${quoted(text, first.argument, 'the original')} can be changed instead of a copy`;
  return [replaced(path, 'DroppedCopy', description, ['Object.assign(', first.argument, ', ', node, ')'])];
}

function methodInPlace(path: Path<NodeOf<'CallExpression'>>): Candidate[] {
  const { node } = path;
  const { callee } = node;
  if (callee.type !== 'MemberExpression' || callee.computed || callee.optional) return [];
  const { property } = callee;
  if (!Object.hasOwn(IN_PLACE, property.name)) return [];
  const pieces = [
    { start: node.start, end: property.start },
    IN_PLACE[property.name]!,
    { ...node, start: property.end },
  ];
  return [replaced(path, 'DroppedCopy', `\`${property.name}\` can work in place`, pieces)];
}

/** Changes that only red-checking needs: they ask what one test would notice, and are never listed as survivors. */
export function probes(path: Path, tree: Tree, probing: Probing, file: string): Candidate[] {
  if (path.frozen || !path.owner) return [];
  const is = <Type extends Node['type']>(some: Path, ...types: Type[]): some is Path<NodeOf<Type>> =>
    types.includes(some.node.type as Type);
  return [
    ...nearAnswer(path, tree),
    ...(is(path, 'BlockStatement') ? answerAtEnd(path, tree) : []),
    ...nearArgument(path, tree, probing, file),
    ...(is(path, 'ArrayExpression', 'ObjectExpression') ? spreadInPlace(path, tree) : []),
    ...(is(path, 'CallExpression') ? methodInPlace(path) : []),
  ];
}
