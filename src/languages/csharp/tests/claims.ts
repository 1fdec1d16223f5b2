import { overwrite, wrap } from '../../common/edits.ts';
import { closest, field, parts } from '../../common/nodes.ts';
import type { Node } from '../../common/syntax-tree.ts';
import { Layer, type Claim } from '../../common/tests/dialect.ts';
import type { Origins } from '../../common/tests/origins.ts';
import { copyOf } from '../../common/tests/tracing.ts';
import { functionOf, isFunction, resultType } from '../syntax.ts';
import { saidBy, type Said } from './libraries.ts';
import { attributesOf, bare, callOf, isTest, linksOf, memberAround, WITNESS } from './syntax.ts';

/** Code that says how many failures a block of assertions has gathered, to report them at its end. */
const GATHERED = {
  nunit: 'global::System.Linq.Enumerable.Count(global::NUnit.Framework.TestContext.CurrentContext.Result.Assertions)',
  scope: '(AssertionScope.Current.HasFailures()?1:0)',
};
const SET_UP = /^(?:SetUp|TestInitialize)$/;
const TEAR_DOWN = /^(?:TearDown|TestCleanup|Dispose(?:Async)?)$/;
const THROWING_CHECK = /^(?:EnsureSuccess\w*|Assert\w+IsValid)$/;
const RETURNS_NOTHING = /^(?:void|(?:[\w.]+\.)?(?:Value)?Task)$/;

/** The expression that is all that a statement or a body with an arrow does. */
function wholeOf(holder: Node): Node | undefined {
  if (holder.type === 'lambda_expression') return field(holder, 'body');
  if (holder.type === 'local_declaration_statement') return parts(holder).at(-1)!.children.at(-1)!.children.at(-1);
  if (!/^(?:(?:expression|return)_statement|arrow_expression_clause)$/.test(holder.type)) return undefined;
  const [node] = parts(holder);
  return node?.type === 'assignment_expression' ? field(node, 'right') : node;
}

function gathered(node: Node, origins: Origins): string | undefined {
  const isNUnit = attributesOf(memberAround(node), origins.tree).some(({ name }) => /^Test(?:Case\w*)?$/.test(name));
  const before = origins.tree.text.slice(memberAround(node)?.start, node.start);
  if (isNUnit && /\bAssert\.(?:Multiple|EnterMultipleScope)/.test(before)) return GATHERED.nunit;
  return /\bnew AssertionScope\(/.test(before) ? GATHERED.scope : undefined;
}

/** Nothing for the `=>` of a property, which no statement can replace. */
function frameOf(holder: Node, whole: Node, origins: Origins): Claim['frame'] | undefined {
  const failures = gathered(holder, origins);
  const start = (begin: string) => `${begin};${failures ? `${WITNESS}.Gathered(${failures});` : ''}`;
  const end = (number: number) => `${WITNESS}.End(${number}${failures ? `,${failures}` : ''});`;
  if (holder.type === 'lambda_expression')
    return (begin, number) => [wrap(whole, `{${start(begin)}`, `;${end(number)}}`, Layer.statement)];
  if (holder.type === 'arrow_expression_clause' || holder.type === 'return_statement') {
    const owner = functionOf(holder)!;
    if (field(owner, 'value') === holder) return undefined;
    const isReturn = holder.type === 'return_statement';
    const hasValue = isReturn || resultType(origins.tree, owner) !== 'void';
    const [kept, given] = hasValue ? ['var __answer=', 'return __answer;'] : ['', ''];
    return (begin, number) => [
      overwrite(holder.children[0]!, `{${start(begin)}${kept}`),
      overwrite((isReturn ? holder : owner).children.at(-1)!, `;${end(number)}${given}}`),
    ];
  }
  // Braces would hide what the statement declares from those after it.
  const [open, close] = /^(?:block|switch_section)$/.test(holder.parent!.type) ? ['', ''] : ['{', '}'];
  return (begin, number) => [wrap(holder, open + start(begin), end(number) + close, Layer.statement)];
}

/** The function that an assertion runs to see whether it throws. */
function attemptIn(node: Node, origins: Origins): Node | undefined {
  const value = bare(origins.valueOf(bare(node)) ?? node);
  const awaited = value.type === 'await_expression' ? parts(value)[0]! : value;
  return isFunction(awaited) ? awaited : callOf(awaited, origins.tree)?.args.find(isFunction);
}

/** Only the compiler knows whether the code that must not throw has an answer. It is asked without running the code. */
function notThrowing(code: Node | undefined, origins: Origins): Pick<Claim, 'form' | 'standIn' | 'refusal'> {
  const call = code?.type === 'await_expression' ? parts(code)[0] : code;
  // All that a constructor says of its arguments is whether it takes them.
  const copy = call && call.type !== 'object_creation_expression' && copyOf(call, origins);
  return copy ? { form: 'no-throw', standIn: `${WITNESS}.AnswerOf(()=>${copy})` } : { form: 'no-throw', refusal: true };
}

function aboutThrowing({ form, values: [subject, other] }: Said, origins: Origins): Partial<Claim> {
  if (!subject) return {};
  const isRecorded = /^(?:await )?Record\.Exception/.test(origins.text(origins.valueOf(bare(subject)) ?? subject));
  if (form !== 'no-throw' && !(isRecorded && form === 'exact' && !other)) return {};
  const attempt = attemptIn(subject, origins);
  const body = field(attempt, 'body');
  const isPlain = origins.text(field(attempt, 'parameters')) === '()' && body?.type !== 'block';
  return notThrowing(isPlain ? body : undefined, origins);
}

function libraryClaim(holder: Node, origins: Origins): Claim | undefined {
  const { tree } = origins;
  const whole = wholeOf(holder);
  if (!whole) return undefined;
  const isAwaited = whole.type === 'await_expression';
  const node = bare(isAwaited ? parts(whole)[0]! : whole);
  const said = /^(?:invocation|member_access)_expression$/.test(node.type) ? saidBy(node, tree) : undefined;
  if (!said) return checkClaim(holder, origins) ?? guardClaim(holder, origins);
  if (
    onlyObjects(holder.parent!.parent, origins) &&
    parts(parts(holder.parent!.parent!.parent)[0]).at(-1)?.type === 'expression_statement'
  )
    return undefined;
  const isNUnit = origins.text(node).startsWith('Assert.') && !/\[(?:Fact|Theory|\w*TestMethod)/.test(tree.text);
  const isTask = !isAwaited && !isNUnit && linksOf(node, tree).some(({ name }) => /Throw\w*Async$/.test(name));
  const isDropped =
    isTask && holder.type === 'expression_statement' && !/\.(?:Wait|GetResult)\(\)$/.test(origins.text(node));
  const frame = isTask && holder.type === 'lambda_expression' ? undefined : frameOf(holder, whole, origins);
  return {
    span: node,
    ...said,
    ...aboutThrowing(said, origins),
    ...(isDropped && { form: 'loose', later: 'dropped' }),
    ...(frame ? { frame } : { frame: () => [], values: [], form: 'query', hidden: 'runs' }),
  };
}

/** `response.EnsureSuccessStatusCode()` and the like refuse with an exception that no test library knows. */
function checkClaim(statement: Node, origins: Origins): Claim | undefined {
  const [node] = statement.type === 'expression_statement' ? parts(statement) : [];
  const { name = '', receiver, args } = (node && callOf(node, origins.tree)) ?? {};
  if (!THROWING_CHECK.test(name) || !receiver || bare(receiver).type !== 'identifier' || args!.length > 0)
    return undefined;
  const frame: Claim['frame'] = (begin, number) => {
    const objects = `catch(global::System.Exception __e)when(!(__e is global::System.NullReferenceException))`;
    const end = `}${objects}{${WITNESS}.End(${number},1);throw;}${WITNESS}.End(${number});}`;
    return [wrap(statement, `{${begin};try{`, end, Layer.statement)];
  };
  return { span: node!, form: 'no-throw', values: [receiver], refusal: true, frame };
}

/** A handler that does nothing but fail the test. */
function onlyObjects(handler: Node | undefined, origins: Origins): boolean {
  const last = handler?.type === 'catch_clause' ? parts(field(handler, 'body')).at(-1) : undefined;
  return /^(?:\w*Assert\.Fail\(|Assert\.(?:Is)?True\(false\b)/.test(origins.text(last));
}

/** `try { Check(x); } catch { Assert.Fail(); }` says of its last call what `DoesNotThrow` does. */
function guardClaim(statement: Node, origins: Origins): Claim | undefined {
  const block = statement.parent;
  const isGuarded =
    block?.parent?.type === 'try_statement' && block.parent.children.some((part) => onlyObjects(part, origins));
  const [whole] =
    isGuarded && statement.type === 'expression_statement' && parts(block).at(-1) === statement ? parts(statement) : [];
  const frame = whole && frameOf(statement, whole, origins);
  return frame && { span: whole, values: [whole], ...notThrowing(whole, origins), frame };
}

/** An exception that the test makes itself. */
function thrownClaim(node: Node, origins: Origins): Claim | undefined {
  const [thrown] = parts(node);
  const name = thrown && callOf(thrown, origins.tree)?.name;
  if (thrown?.type !== 'object_creation_expression' || /^Not(?:Implemented|Supported)/.test(name!)) return undefined;
  const frame: Claim['frame'] = (_, number) => [wrap(thrown, ` ${WITNESS}.Raise(${number},`, ')', Layer.assertion)];
  return { span: node, form: 'objection', values: [], frame };
}

/** The framework itself checks what such a test returns or throws. */
function attributeClaim(method: Node, origins: Origins): Claim | undefined {
  const { tree } = origins;
  const body = field(method, 'body');
  if (!body || !isTest(method, tree)) return undefined;
  const attributes = attributesOf(method, tree);
  const expectsThrow = attributes.find(({ name }) => name === 'ExpectedException');
  if (!expectsThrow && RETURNS_NOTHING.test(origins.text(field(method, 'returns')))) return undefined;
  const frame: Claim['frame'] = (begin, number) => {
    const note = `${begin};${WITNESS}.End(${number});`;
    if (body.type === 'block') return [wrap(body.children[0]!, '', note, Layer.statement)];
    return [
      overwrite(body.children[0]!, `{${note}${expectsThrow ? '' : 'return '}`),
      overwrite(method.children.at(-1)!, ';}'),
    ];
  };
  const { node: span } = expectsThrow ?? attributes.at(-1)!;
  return { span, form: 'exact', values: [], subject: origins.text(field(method, 'name')), frame };
}

function placeOf(node: Node, origins: Origins): Claim['within'] {
  if (closest(node, ({ type }) => type === 'catch_clause')) return 'catch';
  const member = memberAround(node);
  const names = [origins.text(field(member, 'name')), ...attributesOf(member, origins.tree).map(({ name }) => name)];
  if (member?.type === 'constructor_declaration' || names.slice(1).some((name) => SET_UP.test(name))) return 'set-up';
  return names.some((name) => TEAR_DOWN.test(name)) ? 'tear-down' : undefined;
}

export function claimAt(node: Node, origins: Origins): Claim | undefined {
  if (node.type === 'method_declaration') return attributeClaim(node, origins);
  const claim = /^throw_(?:statement|expression)$/.test(node.type)
    ? thrownClaim(node, origins)
    : libraryClaim(node, origins);
  return claim && { ...claim, within: placeOf(node, origins) };
}
