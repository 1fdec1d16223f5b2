import type { Node } from 'oxc-parser';
import type { Span } from '../../../model/mutant.ts';
import { wrap } from '../../common/edits.ts';
import { Layer } from '../instrument/layers.ts';
import type { Path, Tree } from '../paths.ts';
import {
  bare,
  boundNames,
  dottedName,
  firstFrom,
  isDirective,
  isFunction,
  mentions,
  nextToken,
  type NodeOf,
} from '../syntax.ts';
import { quoted } from '../../common/text.ts';
import { withToken, type Candidate, type InPlace } from './candidate.ts';

/** The part of a function's body that follows its directives. */
export function afterDirectives(body: NodeOf<'BlockStatement'>): Span {
  return { start: body.body.findLast(isDirective)?.end ?? body.start + 1, end: body.end };
}

/**
 * What removing the code at `path` would take from the rest of its function. Its `var` names are declared again
 * by the mutant. A function that sloppy mode lifts out of its block cannot be, so that takes a real patch.
 */
function hoistedFrom(path: Path, { hoisting, program }: Tree): { declaration: string; liftsFunction: boolean } {
  const { start, end } = path.node;
  const inside = hoisting
    .slice(firstFrom(hoisting, start), firstFrom(hoisting, end))
    .flatMap((declared) => (declared.path.owner === path.owner ? [declared.path] : []));
  const names = inside.flatMap(({ node }) =>
    node.type === 'VariableDeclaration' ? node.declarations.flatMap(({ id }) => boundNames(id)) : [],
  );
  return {
    declaration: names.length > 0 ? ` var ${[...new Set(names)].join(', ')};` : '',
    liftsFunction: program.sourceType !== 'module' && inside.some(({ node }) => node.type === 'FunctionDeclaration'),
  };
}

function skipping(span: Span): InPlace {
  return { edits: (on) => [wrap(span, ` if(!${on}){`, '}', Layer.block)] };
}

/** A compiler sets fields right after `super(...)`, so such a constructor cannot do without it. */
function mustCallSuper({ node, parent: method }: Path): boolean {
  if (method.node.type !== 'MethodDefinition' || method.node.kind !== 'constructor' || !isFunction(node)) return false;
  const {
    node: members,
    parent: { node: declaration },
  } = method.parent;
  if (members.type !== 'ClassBody' || !('superClass' in declaration && declaration.superClass)) return false;
  return (
    node.params.some(({ type }) => type === 'TSParameterProperty') ||
    members.body.some((member) => member.type === 'PropertyDefinition' && member.value)
  );
}

export function blockMutants(path: Path<NodeOf<'BlockStatement'>>, tree: Tree): Candidate[] {
  const { node, parent } = path;
  if (node.body.every(isDirective) || mustCallSuper(parent)) return [];
  const emptied = { path, family: 'BlockStatement', span: node } as const;
  if (isFunction(parent.node)) {
    const edits = (on: string) => [wrap(afterDirectives(node), `if(${on})return;`, '', Layer.block)];
    return [{ ...emptied, description: 'the body of the function can be deleted', pieces: ['{}'], inPlace: { edits } }];
  }
  const { declaration, liftsFunction } = hoistedFrom(path, tree);
  const inPlace = liftsFunction ? undefined : skipping({ start: node.start + 1, end: node.end - 1 });
  return [
    {
      ...emptied,
      description: 'the block can be emptied',
      pieces: [declaration ? `{${declaration} }` : '{}'],
      inPlace,
    },
  ];
}

function lexicalNames(statement: Node): string[] {
  if (statement.type === 'VariableDeclaration') {
    return statement.kind === 'var' ? [] : statement.declarations.flatMap(({ id }) => boundNames(id));
  }
  return statement.type.endsWith('Declaration') && 'id' in statement ? boundNames(statement.id) : [];
}

export function caseMutants(path: Path<NodeOf<'SwitchCase'>>, tree: Tree): Candidate[] {
  const { node, parent } = path;
  const { text } = tree;
  const [first] = node.consequent;
  if (!first) return [];
  const { declaration, liftsFunction } = hoistedFrom(path, tree);
  // The cases of a switch share one scope, which a block around this one would split.
  const sharesNames = node.consequent
    .flatMap(lexicalNames)
    .some((name) => mentions(text.slice(parent.node.start, first.start) + text.slice(node.end, parent.node.end), name));
  const colon = nextToken(text, node.test?.end ?? node.start + 'default'.length);
  return [
    {
      path,
      family: 'ConditionalExpression',
      description: `the body of ${quoted(text, { start: node.start, end: colon }, 'the case')} can be deleted`,
      span: node,
      pieces: [{ start: node.start, end: colon + 1 }, declaration],
      inPlace: liftsFunction || sharesNames ? undefined : skipping({ start: first.start, end: node.end }),
    },
  ];
}

export function endlessLoopMutants(path: Path<NodeOf<'ForStatement'>>, { text }: Tree): Candidate[] {
  const { node } = path;
  if (node.test) return [];
  const afterParenthesis = nextToken(text, node.start + 'for'.length) + 1;
  const start = nextToken(text, node.init?.end ?? afterParenthesis) + 1;
  const test = { start, end: start };
  return [
    {
      path,
      family: 'ConditionalExpression',
      description: 'the loop can be skipped',
      span: node,
      pieces: withToken(node, test, 'false'),
      inPlace: { edits: (on) => [wrap(test, `!${on}`, '', Layer.choice)] },
    },
  ];
}

export function arrowMutants(path: Path<NodeOf<'ArrowFunctionExpression'>>): Candidate[] {
  const { node } = path;
  const { body } = node;
  if (body.type === 'BlockStatement' || dottedName(body) === 'undefined') return [];
  return [
    {
      path,
      family: 'ArrowFunction',
      description: 'the function can return nothing',
      span: node,
      // With its parameters kept the function differs only when it is called, so only its callers need to run.
      pieces: [{ start: node.start, end: body.start }, 'undefined'],
      inPlace: { edits: (on) => [wrap(body, `${on}?undefined:`, '', Layer.operand)] },
    },
  ];
}

function hasEffect(expression: Node, isTopLevel: boolean): boolean {
  const node = bare(expression);
  switch (node.type) {
    case 'CallExpression':
      return node.callee.type !== 'Super';
    case 'AssignmentExpression':
      // Deleting an export or a method is a crash that says nothing about the tests.
      return !(isTopLevel && (isFunction(node.right) || /^(?:module\.)?exports\b/.test(dottedName(node.left))));
    case 'UnaryExpression':
      return node.operator === 'delete' || (node.operator === 'void' && hasEffect(node.argument, isTopLevel));
    default:
      return node.type === 'UpdateExpression' || node.type === 'AwaitExpression' || node.type === 'YieldExpression';
  }
}

export function deletedStatement(path: Path, { text }: Tree): Candidate[] {
  const { node } = path;
  if (node.type === 'ExpressionStatement' && !hasEffect(node.expression, !path.owner)) return [];
  if (node.type === 'ReturnStatement' && node.argument) return [];
  const isPlainCall =
    (node.type === 'ExpressionStatement' && node.expression.type === 'CallExpression') ||
    (node.type === 'ThrowStatement' && node.argument.type === 'NewExpression');
  const code = { start: node.start, end: node.start + text.slice(node.start, node.end).replace(/\s*;$/, '').length };
  return [
    {
      path,
      family: isPlainCall ? 'CallExpression' : 'DeletedStatement',
      description: `${quoted(text, code, node.type === 'ThrowStatement' ? 'the `throw`' : 'the statement')} can be deleted`,
      span: node,
      pieces: [';'],
      inPlace: { edits: (on) => [wrap(node, ` if(${on});else `, '', Layer.statement)] },
    },
  ];
}
