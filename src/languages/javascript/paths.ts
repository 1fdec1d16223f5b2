import { visitorKeys, type Node } from 'oxc-parser';
import type { Span } from '../../model/mutant.ts';
import { MAX_DEPTH, TOO_DEEP } from '../common/limits.ts';
import { Unreadable } from '../common/unreadable.ts';
import type { Script } from './parse.ts';
import { protector } from './protected.ts';
import { boundNames, dottedName, isFunction, isWrapper, keyName, type AnyFunction } from './syntax.ts';

/** A node in its surroundings. */
export interface Path<Kind extends Node = Node> {
  node: Kind;
  /** The program is its own parent. */
  parent: Path;
  /** The field of the parent that holds the node. */
  key: string;
  /** The function whose parameters or body hold the node. */
  owner: Path<AnyFunction> | undefined;
  /** The smallest statement or condition that holds the node. */
  statement: Span;
  symbol: string;
  /** Nothing may be written into it, so its mutants are real patches. */
  frozen: boolean;
  /** It holds a hoisted call or a macro, so it is neither copied nor removed. */
  pinned: boolean;
}

export interface Tree extends Script {
  /** Every node that runs, children before their parent. */
  paths: Path[];
  /** Types and protected code, which have no paths. */
  unvisited: Node[];
  /** Declarations with `var`, and functions declared in blocks: the names that reach beyond their block. */
  hoisting: { start: number; path: Path }[];
}

export const NEVER_RUNS = new Set([
  'ImportDeclaration',
  'ExportAllDeclaration',
  'ExportSpecifier',
  'ImportAttribute',
  'TSImportEqualsDeclaration',
  'TSInterfaceDeclaration',
  'TSTypeAliasDeclaration',
  'TSDeclareFunction',
  'TSIndexSignature',
  'TSEmptyBodyFunctionExpression',
  'TSClassImplements',
]);
export const TYPE_FIELDS = new Set([
  'typeAnnotation',
  'typeArguments',
  'typeParameters',
  'returnType',
  'superTypeArguments',
]);
const STATEMENT = /Statement$|Declaration$|^SwitchCase$|Definition$|^TSEnumMember$/;
const statementTypes = new Set(Object.keys(visitorKeys).filter((type) => STATEMENT.test(type)));

/** The name that a node adds to the symbol of what it holds. */
function ownName(node: Node, parent: Path, owner: Path | undefined): string | undefined {
  switch (node.type) {
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
      return node.id?.name ?? 'default';
    case 'FunctionExpression':
    case 'ClassExpression':
      return parent.key === 'arguments' || parent.node.type === 'CallExpression' ? node.id?.name : undefined;
    case 'TSEnumDeclaration':
    case 'TSModuleDeclaration':
      return dottedName(node.id);
    case 'MethodDefinition':
    case 'PropertyDefinition':
      return keyName(node);
    case 'Property':
      return isFunction(node.value) ? keyName(node) : undefined;
    case 'VariableDeclarator':
      return node.init && (!owner || isFunction(node.init)) ? boundNames(node.id)[0] : undefined;
    case 'AssignmentExpression': {
      if (!isFunction(node.right) && node.right.type !== 'ClassExpression') return undefined;
      const name = dottedName(node.left).replace(/^(?:module\.exports|exports|this|\?)\.|prototype\./, '');
      return name === 'module.exports' || name === '?' ? (node.right.id?.name ?? 'default') : name;
    }
    default:
      return undefined;
  }
}

/** Throws `Unreadable` past the greatest depth. */
export function walk(script: Script): Tree {
  const tree: Tree = { ...script, paths: [], unvisited: [], hoisting: [] };
  const protectionOf = protector(script);

  function visitChildren(path: Path, depth: number): void {
    if (depth > MAX_DEPTH) throw new Unreadable(TOO_DEEP, path.node.start);
    const fields = path.node as unknown as Record<string, Node | (Node | null)[] | null | undefined>;
    for (const key of visitorKeys[path.node.type] ?? []) {
      const held = fields[key];
      if (!held) continue;
      if (Array.isArray(held)) {
        for (const child of held) if (child) visit(child, path, key, depth + 1);
      } else if (TYPE_FIELDS.has(key)) tree.unvisited.push(held);
      else visit(held, path, key, depth + 1);
    }
  }

  function visit(node: Node, parent: Path, key: string, depth: number): void {
    const owner = isFunction(parent.node) ? (parent as Path<AnyFunction>) : parent.owner;
    const protection = protectionOf(node, owner === undefined);
    const isAmbient = (node as { declare?: boolean }).declare === true;
    if (protection === 'opaque' || protection === 'hoisted' || isAmbient || NEVER_RUNS.has(node.type)) {
      parent.pinned ||= protection === 'hoisted';
      tree.unvisited.push(node);
      return;
    }
    const name = ownName(node, parent, owner);
    const isCondition = key === 'test' && parent.node.type !== 'SwitchCase';
    const path: Path = {
      node,
      parent,
      key,
      owner,
      statement: isCondition || statementTypes.has(node.type) ? node : parent.statement,
      symbol: name === undefined ? parent.symbol : parent.symbol ? `${parent.symbol}.${name}` : name,
      frozen: parent.frozen || protection === 'frozen' || protection === 'frozen-macro',
      pinned: protection === 'macro' || protection === 'frozen-macro',
    };
    if (hoists(path)) tree.hoisting.push({ start: node.start, path });
    visitChildren(path, depth);
    parent.pinned ||= path.pinned;
    tree.paths.push(path);
  }

  const { program } = script;
  const root = { node: program, key: '', statement: program as Span, symbol: '', frozen: false, pinned: false } as Path;
  root.parent = root;
  visitChildren(root, 0);
  return tree;
}

function hoists({ node, parent, owner }: Path): boolean {
  if (node.type === 'VariableDeclaration') return node.kind === 'var';
  return node.type === 'FunctionDeclaration' && parent.node.type !== 'Program' && parent.node !== owner?.node.body;
}

/** The outermost parentheses around a node, or the node itself. Its `key` tells the node's role. */
export function inParentheses(path: Path): Path {
  while (path.parent.node.type === 'ParenthesizedExpression') path = path.parent;
  return path;
}

/** As `inParentheses`, but also through casts and the mark that ends an optional chain. */
export function inWrappers(path: Path): Path {
  while (isWrapper(path.parent.node) || path.parent.node.type === 'ChainExpression') path = path.parent;
  return path;
}

/** Whether it matters that the node is a name or a member, and not only what its value is. */
export function isUsedAsReference(path: Path): boolean {
  const { key, parent } = inWrappers(path);
  if (parent.node.type === 'UnaryExpression')
    return parent.node.operator === 'delete' || parent.node.operator === 'typeof';
  return key === 'tag' || (key === 'callee' && parent.node.type === 'CallExpression');
}

export function isReturned(path: Path): boolean {
  const { key, parent } = inWrappers(path);
  return parent.node.type === 'ReturnStatement' || (key === 'body' && parent.node.type === 'ArrowFunctionExpression');
}
