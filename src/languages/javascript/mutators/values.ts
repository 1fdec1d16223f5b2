import type { Node } from 'oxc-parser';
import { ValueKind } from '../../../model/mutant.ts';
import { isReturned, type Path, type Tree } from '../paths.ts';
import { operand, Precedence, precedenceOfOperator } from '../splice.ts';
import { bare, dottedName, isString, keyName, type NodeOf } from '../syntax.ts';
import { takesMeaningfulArguments } from './calls.ts';
import { quoted } from '../../common/text.ts';
import { type Candidate, type Family } from './candidate.ts';
import { isModuleExports, isSpelledOut } from './literals.ts';
import { isComparison } from './operators.ts';

const SUM = precedenceOfOperator('+');

/** The smallest wrong value of each kind, as text around the right one. */
const NEAR_MISSES = {
  number: { before: '', after: ' + 1', precedence: SUM, outcome: 'can be off by one' },
  boolean: { before: '!', after: '', precedence: Precedence.unary, outcome: 'can be flipped' },
  string: { before: '', after: ' + "x"', precedence: SUM, outcome: 'can gain a character' },
  bigint: { before: '', after: ' + BigInt(1)', precedence: SUM, outcome: 'can be off by one' },
  array: { before: '', after: '?.slice(0, -1)', precedence: Precedence.primary, outcome: 'can lose its last element' },
};
type Kind = keyof typeof NEAR_MISSES;

const SCALARS: Kind[] = ['number', 'boolean', 'string'];
const ALL_KINDS = Object.keys(NEAR_MISSES) as Kind[];
const ANNOTATED: Partial<Record<Node['type'], Kind | 'other'>> = {
  TSNumberKeyword: 'number',
  TSBooleanKeyword: 'boolean',
  TSTypePredicate: 'boolean',
  TSStringKeyword: 'string',
  TSBigIntKeyword: 'bigint',
  TSArrayType: 'array',
  TSVoidKeyword: 'other',
  TSFunctionType: 'other',
  TSTypeLiteral: 'other',
  TSThisType: 'other',
};

function annotatedKind(annotation: NodeOf<'TSTypeAnnotation'> | null | undefined): Kind | 'other' | undefined {
  return annotation ? ANNOTATED[annotation.typeAnnotation.type] : undefined;
}

/** What the syntax says of a value. `other` has no near miss, or has mutants that already are near misses. */
function evidentKind(node: Node, { owner }: Path): Kind | 'other' | undefined {
  if (isString(node)) return 'string';
  if (isSpelledOut(node) || isComparison(node)) return 'other';
  switch (node.type) {
    case 'NewExpression':
    case 'ThisExpression':
    case 'SpreadElement':
      return 'other';
    case 'UnaryExpression':
      return node.operator === '!' ? 'other' : undefined;
    case 'BinaryExpression':
      if (node.operator === 'in' || node.operator === 'instanceof') return 'boolean';
      if (node.operator === '+') return isString(node.left) || isString(node.right) ? 'string' : undefined;
      return [node.left, node.right].some((side) => side.type === 'Literal' && typeof side.value === 'number')
        ? 'number'
        : undefined;
    case 'Identifier': {
      const parameter = owner?.node.params.find(
        (candidate) => candidate.type === 'Identifier' && candidate.name === node.name,
      );
      return parameter?.type === 'Identifier' && !parameter.optional
        ? annotatedKind(parameter.typeAnnotation)
        : undefined;
    }
    default:
      return undefined;
  }
}

interface Role {
  family: Family;
  subject: string;
  kinds: Kind[];
  declared?: Kind | 'other' | undefined;
}

function roleOf(path: Path, text: string): Role | undefined {
  const { node, key, parent, owner } = path;
  const holder = parent.node;
  if (holder.type === 'ReturnStatement' || (holder.type === 'ArrowFunctionExpression' && key === 'body')) {
    if (node.type === 'BlockStatement') return undefined;
    const declared = annotatedKind(owner?.node.returnType);
    return { family: 'WrongReturn', subject: 'the returned value', kinds: ALL_KINDS, declared };
  }
  if (holder.type === 'Property' && key === 'value' && parent.parent.node.type === 'ObjectExpression') {
    if (isModuleExports(parent.parent.parent.node) || keyName(holder) === '__proto__') return undefined;
    if (isString(bare(node)) && !isReturned(parent.parent)) return undefined;
    return { family: 'WrongField', subject: `the field ${quoted(text, holder.key, 'here')}`, kinds: SCALARS };
  }
  if (key === 'arguments' && (holder.type === 'CallExpression' || holder.type === 'NewExpression')) {
    // A computed argument has mutants of its own.
    const isPassedOn = !dottedName(node).startsWith('?') || bare(node).type === 'MemberExpression';
    if (!isPassedOn || !takesMeaningfulArguments(holder)) return undefined;
    return { family: 'WrongArgument', subject: `the argument ${quoted(text, node, 'here')}`, kinds: SCALARS };
  }
  return undefined;
}

export function wrongValues(path: Path, { text }: Tree): Candidate[] {
  const role = roleOf(path, text);
  if (!role) return [];
  const { node, parent } = path;
  const known = evidentKind(bare(node), path) ?? role.declared;
  const label = parent.node.type === 'Property' && parent.node.shorthand ? [node, ': '] : [];
  return role.kinds
    .filter((kind) => known === undefined || kind === known)
    .map((kind) => {
      const { before, after, precedence, outcome } = NEAR_MISSES[kind];
      return {
        path,
        family: role.family,
        description: `${role.subject} ${outcome}`,
        span: node,
        pieces: [...label, before, ...operand(node, precedence), after],
        change: `${before}v${after}`,
        needs: known ? undefined : ValueKind[kind],
      };
    });
}
