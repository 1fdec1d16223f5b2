import path from 'node:path';
import { RUNTIME_IMPORT } from '../../../host/go-runtime.ts';
import { wrap } from '../../common/edits.ts';
import { field, parts, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import { Layer, type Dialect, type TestDeclaration } from '../../common/tests/dialect.ts';
import { testReader } from '../../common/tests/reader.ts';
import { parse } from '../parse.ts';
import { isString } from '../syntax.ts';
import { claimAt, review } from './claims.ts';
import { columnOf, constantAt, privateNames, roleOf, toolsOf, writesAt } from './names.ts';
import { bare, callOf, holderOf, isLiteral, questionOf, WITNESS } from './syntax.ts';

const TEST = /^(?:Test|Example|Fuzz)(?![a-z])/;
const HOOK = /^(?:Setup|TearDown|BeforeTest|AfterTest)/;
/** Methods that make a value fit an interface of the platform, rather than stand in for a collaborator. */
const PLUMBING = /^(?:Error|String|Len|Less|Swap|Read|Write\w*|Set|Equal|Format|ServeHTTP|(?:Unm|M)arshal\w+)$/;

function testAt(node: Node, tree: Tree): TestDeclaration | undefined {
  const name = textOf(tree, field(node, 'name'));
  const body = field(node, 'body');
  if (/^(?:function|method)_declaration$/.test(node.type))
    return body && TEST.test(name) && name !== 'TestMain' ? { node, body, title: name, name } : undefined;
  const call = callOf(node, tree);
  const [title, run] = call?.args ?? [];
  if (call?.name !== 'Run' || run?.type !== 'func_literal') return undefined;
  const isWritten = isString(title!);
  return {
    node,
    body: field(run, 'body')!,
    title: isWritten ? textOf(tree, title).slice(1, -1).replaceAll(/\s/g, '_') : undefined,
  };
}

/** The name under which a method or a function value may be called by the project. */
function fakedName(node: Node, tree: Tree): string | undefined {
  if (node.type === 'method_declaration') return textOf(tree, field(node, 'name'));
  if (node.type !== 'func_literal') return undefined;
  const holder = node.parent!.parent!;
  if (holder.type === 'keyed_element') return textOf(tree, field(holder, 'key'));
  return holder.type === 'assignment_statement' ? textOf(tree, field(holder, 'left')).split('.').at(-1) : undefined;
}

const fakeAt: Dialect['fakeAt'] = (node, tree) => {
  const name = fakedName(node, tree);
  const brace = field(node, 'body')?.children[0];
  if (!name || !brace || !/^\w+$/.test(name) || [TEST, HOOK, PLUMBING].some((kind) => kind.test(name)))
    return undefined;
  return { name, edits: [wrap(brace, '', `${WITNESS}.Faked("${name}");`, Layer.statement)] };
};

export const tests = testReader({
  parse,
  witness: WITNESS,
  header: ({ root }) => [wrap(parts(root)[0]!, '', `;import ${WITNESS} ${RUNTIME_IMPORT}`, Layer.statement)],
  bare,
  callOf,
  holderOf,
  isLiteral,
  canWrap: ({ type }) => type !== 'variadic_argument' && type !== 'func_literal',
  questionOf,
  writesAt,
  roleOf,
  toolsOf,
  columnOf,
  claimAt,
  review,
  testAt,
  fakeAt,
  sharesScope: (file, other) => other.endsWith('.go') && path.posix.dirname(file) === path.posix.dirname(other),
  privateNames,
  constantAt,
});
