import type { Node } from 'oxc-parser';
import type { Assertion } from '../../../model/test-code.ts';
import { inWrappers, type Path } from '../paths.ts';
import { bare } from '../syntax.ts';
import type { Origins } from './origins.ts';

/** An assertion as it is written, in any library. */
export interface Chain extends Pick<Assertion, 'form' | 'counts' | 'patient'> {
  /** What it is about, then what that is compared with. */
  values: Node[];
  /** It is about what the first value resolves with, or about its rejection. */
  waits?: 'value' | 'outcome';
}

/** One name of `a.b(x).c`, with the arguments that it is called with. */
interface Link {
  name: string;
  args?: Node[];
  /** What stands before the name. */
  object?: Node;
}

const EXACT =
  /^(?:to(?:Be|Equal|StrictEqual|BeCloseTo|BeNull|BeUndefined|BeNaN|HaveLength|Match\w*Snapshot)|(?:deep|strict|deepStrict)?[eE]quals?|eq|eqls?|closeTo|approximately|lengthOf|true|false|null|undefined|is(?:True|False|Null|Undefined)|same|strictSame|snapshot)$/;
const ORDERS = /Than|^(?:above|below|least|most|within|[gl]te?|is(?:Above|Below|AtLeast|AtMost))$/;
const THROWS = /^(?:to)?(?:[tT]hrow(?:s|Error)?|rejected)$/;
const QUERY = /^(get|find)(?:All)?By(?:Role|Text|LabelText|PlaceholderText|AltText|Title|DisplayValue|TestId)$/;
/** Such as `waitForRequest`, but not a wait for time to pass. */
const WAITS = /^waitFor(?!Time|Ms|Milli|Second|Delay|(?:Next)?(?:Tick|Frame)|Promise|Micro)[A-Z]/;
const COUNTS = /^(?:t\.plan|expect\.(?:assertions|hasAssertions))$/;
const ASSERT_MODULE = /^(?:node:)?assert(?:\/strict)?$|^(?:power-assert|uvu\/assert)$/;
/** Members of `expect` and `assert` that assert nothing themselves. */
const NO_ASSERTION = /^(?:AssertionError|CallTracker|register|expose)$/;
/** How many arguments come before the message. */
const ONE_ARGUMENT =
  /^(?:assert|strict|ok|notOk|ifError|exists|notExists|is(?!Above|Below|At)[A-Z]\w*|doesNot(?:Throw|Reject))$/;

function linksOf(expression: Node): Link[] {
  const node = bare(expression);
  if (node.type === 'Identifier') return [{ name: node.name }];
  if (node.type === 'MemberExpression' && !node.computed)
    return [...linksOf(node.object), { name: node.property.name, object: node.object }];
  if (node.type !== 'CallExpression') return [{ name: '' }];
  const links = linksOf(node.callee);
  const last = links.at(-1)!;
  return last.args ? [...links, { name: '', args: node.arguments }] : links.with(-1, { ...last, args: node.arguments });
}

/** `expect(x).not.toBe(y)`, `expect(x).to.be.above(y)` and `x.should.equal(y)`. */
function fluent(subject: Node, links: Link[]): Chain | undefined {
  const names = links.map(({ name }) => name);
  const last = links.at(-1);
  // A matcher that is never called asserts nothing.
  if (!last || (!last.args && /^to[A-Z]/.test(last.name))) return undefined;
  const values = [subject, ...links.flatMap(({ args = [] }) => args)];
  const resolves = names.includes('resolves') || names.includes('eventually');
  const waits = resolves ? 'value' : names.some((name) => /^(?:reject|fulfilled)/.test(name)) ? 'outcome' : undefined;
  const negated = names.includes('not');
  if (negated ? THROWS.test(last.name) && !last.args?.length : last.name === 'fulfilled')
    return { form: 'no-throw', values: [subject], waits };
  if (ORDERS.test(last.name) || (negated && EXACT.test(last.name))) return { form: 'relation', values, waits };
  const isExact = EXACT.test(last.name) && links.slice(0, -1).every(({ args }) => !args);
  return { form: isExact ? 'exact' : 'loose', values, waits };
}

/** `assert.equal(x, y)`, and the same under any other name. */
function plain({ name, args }: Link): Chain | undefined {
  if (!args || NO_ASSERTION.test(name)) return undefined;
  if (name === 'fail' || name === 'unreachable') return { form: 'objection', values: [] };
  const values = args.slice(0, ONE_ARGUMENT.test(name) ? 1 : /closeTo|approximately|roperty/.test(name) ? 3 : 2);
  if (name === 'doesNotThrow') return { form: 'no-throw', values };
  if (name === 'doesNotReject') return { form: 'no-throw', values, waits: 'outcome' };
  if (name === 'rejects' || name === 'isRejected') return { form: 'loose', values, waits: 'outcome' };
  if (ORDERS.test(name) || /^not\w*Equal$/.test(name)) return { form: 'relation', values };
  return { form: EXACT.test(name) ? 'exact' : 'loose', values };
}

/** The assertion that the expression is the whole of, if it is one. */
export function chainAt(path: Path, origins: Origins): Chain | undefined {
  const { node } = path;
  if (node.type !== 'CallExpression' && node.type !== 'MemberExpression') return undefined;
  const { key, parent } = inWrappers(path);
  if (key === 'callee' && parent.node.type === 'CallExpression') return undefined;
  const links = linksOf(node);
  const last = links.at(-1)!;
  const query = last.args && QUERY.exec(last.name);
  if (query) return { form: 'query', values: [], waits: query[1] === 'find' ? 'outcome' : undefined };
  if (last.args && WAITS.test(last.name) && parent.node.type === 'AwaitExpression')
    return { form: 'query', values: [], waits: 'outcome', patient: true };
  if (last.args && COUNTS.test(links.map(({ name }) => name).join('.')))
    return { form: 'query', values: [], counts: last.args.length > 0 };
  const follower =
    parent.node.type === 'MemberExpression' && key === 'object' ? linksOf(parent.node).at(-1)! : undefined;
  if (follower ? !/^(?:then|catch|finally|end)$/.test(follower.name) : false) return undefined;
  if (links.some(({ name }) => /^(?:then|catch|finally|end)$/.test(name))) return undefined;

  const imported = origins.importOf(links[0]!.name);
  if (imported && ASSERT_MODULE.test(imported.from))
    return links.length > 1 || imported.name === undefined
      ? plain(links.length > 1 ? last : { ...last, name: 'assert' })
      : plain({ ...last, name: imported.name });
  if (imported?.name !== undefined && /^(?:expect|assert|should)$/.test(imported.name)) links[0]!.name = imported.name;

  const start = links.findIndex(({ name }) => name === 'expect' || name === 'assert' || name === 'should');
  const opener = links[start];
  if (!opener) return links.length === 1 && last.name === 'fail' ? plain(last) : undefined;
  const rest = links.slice(start + 1);
  if (opener.name === 'assert') {
    const isProperty = links[0]!.name === 'fc' || origins.importOf(links[0]!.name)?.from === 'fast-check';
    return isProperty || rest.slice(0, -1).some(({ args }) => args) ? undefined : plain(last);
  }
  if (opener.name === 'should' && !opener.args) {
    if (opener.object) return fluent(opener.object, rest);
    return last.args?.[0] && fluent(last.args[0], rest.with(-1, { ...last, args: last.args.slice(1) }));
  }
  // A request that is built up and then told what to expect, as in supertest.
  if (links.slice(0, start).some(({ args }) => args)) return { form: 'query', values: [], waits: 'outcome' };
  if (opener.args) return opener.args[0] && fluent(opener.args[0], rest);
  const [variant] = rest;
  if (variant?.name === 'fail' || variant?.name === 'unreachable') return plain(variant);
  if (variant?.name === 'poll') return { form: 'query', values: [], waits: 'outcome' };
  return variant?.name === 'soft' && variant.args?.[0] ? fluent(variant.args[0], rest.slice(1)) : undefined;
}
