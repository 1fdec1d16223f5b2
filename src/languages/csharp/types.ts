import { bare, closest, descendants, field, parts, textOf } from '../common/nodes.ts';
import type { Node, Tree } from '../common/syntax-tree.ts';
import {
  calleeOf,
  initializerOf,
  isFunction,
  isInConstant,
  isNumberLiteral,
  isStringLiteral,
  isType,
  operatorOf,
} from './syntax.ts';

/** As much of a type as one file shows. It spares mutants that cannot compile, and no verdict rests on it. */
export type Kind = 'number' | 'bool' | 'string' | 'time';

const KINDS: [RegExp, Kind][] = [
  [/^(?:u?int|u?long|double|float|decimal)$/, 'number'],
  [/^bool$/, 'bool'],
  [/^[sS]tring\??$/, 'string'],
  [/^DateTime(?:Offset)?\??$/, 'time'],
];

const GIVES_STRING = /^(?:ToString|Substring|Trim\w*|To(?:Lower|Upper)(?:Invariant)?|Pad(?:Left|Right)|Format|nameof)$/;
const DECLARES =
  /^(?:variable_declarator|(?:receiver_)?parameter|property_declaration|declaration_expression|declaration_pattern)$/;

export function kindOfType(type: string | undefined): Kind | undefined {
  return KINDS.find(([pattern]) => pattern.test(type ?? ''))?.[1];
}

const declared = new WeakMap<Tree, Map<string, Node[]>>();

function declarationsIn(tree: Tree): Map<string, Node[]> {
  const byName = new Map<string, Node[]>();
  for (const node of tree.nodes) {
    const name =
      node.type === 'implicit_parameter'
        ? node
        : field(node, node.type === 'foreach_statement' ? 'left' : DECLARES.test(node.type) ? 'name' : '');
    if (name) byName.getOrInsert(textOf(tree, name), []).push(node);
  }
  return byName;
}

/** The variable, parameter, field or property of this file that a name, or `this.name`, stands for. */
export function declarationOf(tree: Tree, use: Node): Node | undefined {
  const isOwn = use.type === 'member_access_expression' && use.children[0]!.type === 'this';
  if (!isOwn && use.type !== 'identifier') return undefined;
  const named =
    declared
      .getOrInsertComputed(tree, () => declarationsIn(tree))
      .get(textOf(tree, isOwn ? field(use, 'name') : use)) ?? [];
  const isScope = (node: Node) => isType(node) || isFunction(node) || node.type === 'extension_declaration';
  const scopeAround = (node: Node) => closest(node.parent, isScope);
  for (let scope = isOwn ? closest(use, isType) : scopeAround(use); scope; scope = scopeAround(scope)) {
    const found = named.findLast((node) => scopeAround(node) === scope && (isType(scope) || node.start < use.start));
    if (found) return found;
  }
  return undefined;
}

export function typeOfDeclaration(declaration: Node): Node | undefined {
  return field(declaration.type === 'variable_declarator' ? declaration.parent : declaration, 'type');
}

function kindOfName(tree: Tree, name: Node): Kind | undefined {
  const declaration = declarationOf(tree, name);
  const type = declaration && typeOfDeclaration(declaration);
  if (type?.type !== 'implicit_type') return kindOfType(textOf(tree, type));
  const value = declaration!.type === 'variable_declarator' ? initializerOf(declaration!) : undefined;
  return value && value.end <= name.start ? kindOf(tree, value) : undefined;
}

function kindOfOperation(tree: Tree, node: Node): Kind | undefined {
  const operator = operatorOf(node);
  if (/^(?:[<>]=?|[=!]=|&&|\|\|)$/.test(operator)) return 'bool';
  const [left, right] = [kindOf(tree, field(node, 'left')!), kindOf(tree, field(node, 'right')!)];
  if ((operator === '+' || operator === '??') && (left === 'string' || right === 'string')) return 'string';
  return left === right && left !== 'time' ? left : undefined;
}

const known = new WeakMap<Node, Kind | undefined>();

export function kindOf(tree: Tree, expression: Node): Kind | undefined {
  const node = bare(expression);
  return known.getOrInsertComputed(node, () => guess(tree, node));
}

function guess(tree: Tree, node: Node): Kind | undefined {
  if (isNumberLiteral(node)) return 'number';
  if (isStringLiteral(node) || node.type === 'interpolated_string_expression') return 'string';
  switch (node.type) {
    case 'boolean_literal':
    case 'is_expression':
    case 'is_pattern_expression':
      return 'bool';
    case 'binary_expression':
      return kindOfOperation(tree, node);
    case 'prefix_unary_expression':
      return /^[-+!~]$/.test(operatorOf(node)) ? kindOf(tree, parts(node)[0] ?? node.children[1]!) : undefined;
    case 'cast_expression':
      return kindOfType(textOf(tree, field(node, 'type')));
    case 'conditional_expression':
      return kindOf(tree, field(node, 'consequence')!) === 'string' ? 'string' : undefined;
    case 'invocation_expression': {
      const { name, receiver } = calleeOf(node);
      const isOfString = textOf(tree, receiver) === 'string' && /^(?:Join|Concat)$/.test(textOf(tree, name));
      return isOfString || GIVES_STRING.test(textOf(tree, name)) ? 'string' : undefined;
    }
    case 'member_access_expression': {
      const code = textOf(tree, node);
      if (/^(?:[sS]tring\.Empty|Environment\.NewLine)$/.test(code)) return 'string';
      if (/^DateTime(?:Offset)?\.(?:Now|UtcNow|Today)$/.test(code)) return 'time';
      return /^[\w.]+\.(?:Length|Count)$/.test(code) ? 'number' : kindOfName(tree, node);
    }
    default:
      return kindOfName(tree, node);
  }
}

/** A constant converts to more types than the same number behind a `?:`. */
export function mayBeConstantNumber(tree: Tree, node: Node): boolean {
  const kind = kindOf(tree, node);
  const isVariable = (name: Node) => {
    const declaration = declarationOf(tree, name);
    return declaration !== undefined && !isInConstant(tree, declaration);
  };
  const isWorkedOut = (part: Node) =>
    /^(?:invocation|object_creation|element_access)_/.test(part.type) || isVariable(part);
  return (kind === undefined || kind === 'number') && !descendants(node).some(isWorkedOut);
}
