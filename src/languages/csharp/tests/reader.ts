import { descendants, field, parts, textOf } from '../../common/nodes.ts';
import type { Node, Tree } from '../../common/syntax-tree.ts';
import type { TestDeclaration } from '../../common/tests/dialect.ts';
import { testReader } from '../../common/tests/reader.ts';
import { parse } from '../parse.ts';
import { hasModifier } from '../syntax.ts';
import { claimAt } from './claims.ts';
import { constantAt, privateNames, roleOf, toolsOf, writesAt } from './names.ts';
import { bare, callOf, canWrap, holderOf, isLiteral, isTest, lastName, questionOf, WITNESS } from './syntax.ts';

/** Methods that make a value fit an interface of the platform, rather than stand in for a collaborator. */
const PLUMBING = /^(?:ToString|Equals|GetHashCode|Compare(?:To)?|Dispose\w*|GetEnumerator|InitializeAsync)$/;

function testAt(node: Node, tree: Tree): TestDeclaration | undefined {
  const body = field(node, 'body');
  if (!body || !isTest(node, tree)) return undefined;
  const name = textOf(tree, field(node, 'name'));
  const [, shown] = /\bDisplayName\s*=\s*"([^"\\]*)"/.exec(tree.text.slice(node.start, body.start)) ?? [];
  return { node, body, title: shown ?? name, name };
}

/** A method of a class that implements or extends something and holds no tests, or one that a mock is told to answer. */
function fakedName(node: Node, tree: Tree): string | undefined {
  if (node.type === 'method_declaration') {
    const members = node.parent!;
    const isDerived = parts(members.parent).some(({ type }) => type === 'base_list');
    const isFake =
      isDerived &&
      (hasModifier(tree, node, 'public') || hasModifier(tree, node, 'override')) &&
      !parts(members).some((member) => isTest(member, tree));
    return isFake ? textOf(tree, field(node, 'name')) : undefined;
  }
  const call = callOf(node, tree);
  const told = /^(?:Setup\w*|CallTo)$/.test(call?.name ?? '')
    ? field(call!.args[0], 'body')
    : /^Returns(?:ForAnyArgs)?$/.test(call?.name ?? '') && call!.receiver;
  const name = told ? (callOf(told, tree)?.name ?? lastName(told, tree)) : undefined;
  return told && descendants(told).some(({ type }) => type === 'lambda_expression') && /^(?:Setup|CallTo)/.test(name!)
    ? undefined
    : name;
}

export const tests = testReader({
  parse,
  witness: WITNESS,
  header: () => [],
  bare,
  callOf,
  holderOf,
  isLiteral,
  canWrap,
  questionOf,
  writesAt,
  roleOf,
  toolsOf,
  claimAt,
  testAt,
  fakeAt(node, tree) {
    const name = fakedName(node, tree);
    return name && !PLUMBING.test(name) ? { name } : undefined;
  },
  sharesScope: (_, other) => other.endsWith('.cs'),
  privateNames,
  constantAt,
});
