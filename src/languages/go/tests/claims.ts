import { contains } from '../../../model/mutant.ts';
import { wrap } from '../../common/edits.ts';
import { closest, descendants, field, parts } from '../../common/nodes.ts';
import type { Node } from '../../common/syntax-tree.ts';
import { Layer, type Call, type Claim } from '../../common/tests/dialect.ts';
import { operatorOf, sidesOf } from '../../common/tests/operands.ts';
import type { Origins } from '../../common/tests/origins.ts';
import { isFunction, statementsOf } from '../syntax.ts';
import { importsOf } from './names.ts';
import { bare, callOf, WITNESS } from './syntax.ts';
import { testifyClaim } from './testify.ts';

const REPORTS = /^(?:Errorf?|Fatalf?|Fail|FailNow)$/;
const ERROR = /^(?:\w*[eE]rr(?:or)?\d*|err[A-Z]\w*|e)$/;
const PANIC = /^recover$|[pP]anic\w|\wPanic/;
const VERIFIES_MOCK = /^Assert(?:Expectations\w*|(?:Not)?Called|NumberOfCalls)$/;
const MAY_ASSERT = /^(?:Assert|Check|Expect|Verify|Require|Equal|Deep|Is|No|Nil|True|False|OK|Ok|To|Should|Match)/;
const OUTPUT = /^\s*(?:unordered )?output:/i;

/** Whether the expression is the test's `t`, under whatever name. */
function isTester(node: Node | undefined, origins: Origins): boolean {
  const declared = node && origins.declarationOf(node);
  if (declared?.received) return /(?:^|\.|[a-z])(?:T|TB|B|F)$/.test(origins.text(field(declared.name.parent, 'type')));
  return /(?:^|\.)(?:t|tb|T|TB|T\(\))$/.test(origins.text(node));
}

/** A call to testify, with its arguments after `t`. One that `stops` ends the test, and returns nothing. */
function testifyCall(node: Node, origins: Origins): (Call & { stops: boolean }) | undefined {
  const call = callOf(node, origins.tree);
  if (!call?.receiver) return undefined;
  const { receiver, args } = call;
  const declared = origins.declarationOf(receiver);
  if (!declared && receiver.type === 'identifier') {
    const [, kind] = /\/(assert|require)$/.exec(importsOf(origins.tree).get(origins.text(receiver)) ?? '') ?? [];
    return kind && isTester(args[0], origins) ? { ...call, args: args.slice(1), stops: kind === 'require' } : undefined;
  }
  const type = origins.text(declared?.received ? field(declared.name.parent, 'type') : undefined);
  const source = type || origins.text(declared?.values[0] ?? receiver);
  const [, kind] = /\b(assert|require)(?:\.New\(\w+(?:\.T\(\))?\)|\.Assertions|\(\))$/i.exec(source) ?? [];
  if (kind) return { ...call, stops: /^r/i.test(kind) };
  const isSuite = type.endsWith('Suite') && origins.tree.text.includes('/testify/suite"');
  return isSuite ? { ...call, stops: false } : undefined;
}

function isReport(statement: Node, origins: Origins): boolean {
  const [node] = statement.type === 'expression_statement' ? parts(statement) : [];
  const call = node && callOf(node, origins.tree);
  if (!call) return false;
  const isOwn = REPORTS.test(call.name) && isTester(call.receiver, origins);
  return isOwn || (/^Fail(?:Now)?f?$/.test(call.name) && testifyCall(node, origins) !== undefined);
}

/** Whether getting into the branch fails the test. */
function condemns(branch: Node | undefined, origins: Origins): boolean {
  if (branch?.type === 'if_statement')
    return condemns(field(branch, 'consequence'), origins) && condemns(field(branch, 'alternative'), origins);
  for (const statement of statementsOf(branch)) {
    if (isReport(statement, origins) || (statement.type === 'if_statement' && condemns(statement, origins)))
      return true;
    if (descendants(statement, isFunction).some(({ type }) => /^(?:return|continue|break)_statement$/.test(type)))
      break;
  }
  return false;
}

/** The condition of an `if` or a `case` that decides whether the test fails, and the branch in which it does. */
function decisionAt(node: Node, origins: Origins): { condition: Node; holds: boolean; failing: Node } | undefined {
  if (node.type === 'expression_case') {
    const [condition, second] = parts(field(node, 'value'));
    const isPlain = !field(node.parent, 'value') && !second;
    return isPlain && condemns(node, origins) ? { condition: condition!, holds: false, failing: node } : undefined;
  }
  if (node.type !== 'if_statement') return undefined;
  const [condition, then, otherwise] = ['condition', 'consequence', 'alternative'].map((name) => field(node, name));
  const [failsIf, failsUnless] = [condemns(then, origins), condemns(otherwise, origins)];
  if (failsIf !== failsUnless)
    return { condition: condition!, holds: failsUnless, failing: failsIf ? then! : otherwise! };
  // All is well and the code leaves, or else it goes on to report.
  const leaves = !otherwise && /^(?:return|continue)_statement$/.test(statementsOf(then).at(-1)?.type ?? '');
  const next = node.parent!.children.find(({ start, named }) => named && start >= node.end);
  return !failsIf && leaves && next && isReport(next, origins)
    ? { condition: condition!, holds: true, failing: next }
    : undefined;
}

/** It lies where a condition has already decided that the test fails. */
function isDecided(node: Node, origins: Origins): boolean {
  const before = node.parent!.children.findLast(({ end, named }) => named && end <= node.start);
  const decides = (outer: Node) => {
    const failing = decisionAt(outer, origins)?.failing;
    return failing !== undefined && contains(failing, node);
  };
  return (before !== undefined && decides(before)) || closest(node.parent, decides) !== undefined;
}

/** What is said of an error or a panic, if the values are one and `nil`. `isAbsent` is what the test wants. */
function aboutError(values: Node[], isAbsent: boolean, origins: Origins): Partial<Claim> | undefined {
  const [subject, other] = values.map(bare).filter(({ type }) => type !== 'nil');
  if (!subject || other) return undefined;
  const write = origins.latestWrite(subject);
  const isPanic = [...origins.originOf(subject).names].some((name) => PANIC.test(name));
  if (!isPanic && !ERROR.test(origins.text(subject))) return undefined;
  if (!isAbsent) return { form: 'exact', values: [subject] };
  return { form: 'no-throw', values: [subject], refusal: write?.share === 'whole' || write?.received };
}

function conditionClaim(node: Node, origins: Origins): Claim | undefined {
  const decision = decisionAt(node, origins);
  if (!decision || isDecided(node, origins)) return undefined;
  const { condition, holds } = decision;
  const operator = operatorOf(bare(condition));
  const isComparison = operator === '==' || operator === '!=';
  const sides = isComparison ? sidesOf(bare(condition)) : [];
  const isWithNil = sides.some(({ type }) => type === 'nil');
  // Such as `if err != nil { if !row.fails { … } }`: the test's own data only says whether getting there is wrong.
  const isGate =
    closest(node.parent, (outer) => outer.type === 'if_statement' || isFunction(outer))?.type === 'if_statement' &&
    origins.originOf(condition).foreign === false &&
    origins.describe(condition).handedOver === false;
  return {
    span: { start: node.start, end: condition.end },
    form: holds,
    values: [condition],
    ...(isWithNil && aboutError(sides, holds === (operator === '=='), origins)),
    ...(isGate && { form: 'objection', values: [] }),
    frame: (begin) => [wrap(condition, ` ${WITNESS}.End(${begin},${holds},`, ')', Layer.assertion)],
  };
}

/** A statement that ends the test if it fails, and otherwise goes on. */
function around(statement: Node): Claim['frame'] {
  return (begin) => [wrap(statement, `{__seen:=${begin};`, `;${WITNESS}.End(__seen,true,true)}`, Layer.statement)];
}

function callClaim(node: Node, origins: Origins): Claim | undefined {
  const statement = node.parent!.type === 'expression_statement' && !node.parent!.field ? node.parent : undefined;
  if (statement && isReport(statement, origins)) {
    const frame = (begin: string) => [wrap(node, `${WITNESS}.End(${begin},true,false);`, '', Layer.statement)];
    return isDecided(statement, origins) ? undefined : { span: node, form: 'objection', values: [], frame };
  }
  if (/^(?:defer|go)_statement$/.test(node.parent!.type)) return undefined;
  const call = testifyCall(node, origins);
  const said = call && testifyClaim(call);
  if (call && said && (statement || !call.stops)) {
    const isOfNil = /^(?:(?:Not)?Nil|NoError)f?$/.test(call.name);
    const error = isOfNil && aboutError(said.values, !call.name.startsWith('Not'), origins);
    const returning = (begin: string) => [wrap(node, ` ${WITNESS}.End(${begin},true,`, ')', Layer.assertion)];
    const frame = call.stops ? around(statement!) : returning;
    return { span: node, refusal: said.form === 'no-throw' || undefined, ...said, ...error, frame };
  }
  return statement && isForeignAssertion(node, origins)
    ? { span: node, form: 'query', values: [], hidden: 'values', frame: around(statement) }
    : undefined;
}

/** A mock's verification, or what looks like the assertion of a library that is not known. */
function isForeignAssertion(node: Node, origins: Origins): boolean {
  const { name, receiver, args } = callOf(node, origins.tree)!;
  if (!receiver) return false;
  if (VERIFIES_MOCK.test(name) || /^[\w.]+\.EXPECT\(\)/.test(origins.text(node))) return true;
  const first = descendants(receiver).find(({ type }) => type === 'identifier')!;
  const made = first && origins.valueOf(first);
  const isGivenTester = (call: Call | undefined) => isTester(call?.args[0], origins);
  return MAY_ASSERT.test(name) && (isTester(args[0], origins) || isGivenTester(made && callOf(made, origins.tree)));
}

/** `go test` itself compares what an example prints with its last comment. */
function outputClaim(node: Node, origins: Origins): Claim | undefined {
  const body = field(node, 'body');
  if (!body || !origins.text(field(node, 'name')).startsWith('Example')) return undefined;
  const comment = origins.tree.comments.findLast((some) => contains(body, some) && OUTPUT.test(some.value));
  const frame = (begin: string) => [
    wrap(body.children[0]!, '', `${WITNESS}.End(${begin},true,true);`, Layer.statement),
  ];
  return comment && { span: comment, form: 'exact', values: [], subject: 'Output', frame };
}

function placeOf(node: Node, origins: Origins): Claim['within'] {
  const name = origins.text(
    field(
      closest(node, ({ type }) => /^(?:function|method)_declaration$/.test(type)),
      'name',
    ),
  );
  if (/^(?:Setup(?:Sub)?Test|BeforeTest)$/.test(name)) return 'set-up';
  const isCleanup = (outer: Node) => callOf(outer, origins.tree)?.name === 'Cleanup';
  return /^(?:TearDown(?:Sub)?Test|AfterTest)$/.test(name) || closest(node, isCleanup) ? 'tear-down' : undefined;
}

export function claimAt(node: Node, origins: Origins): Claim | undefined {
  if (node.type === 'function_declaration') return outputClaim(node, origins);
  const claim = node.type === 'call_expression' ? callClaim(node, origins) : conditionClaim(node, origins);
  return claim && { ...claim, within: placeOf(node, origins) };
}

/**
 * An error that is checked on the way to other assertions only guards them. But where a function also expects that same
 * error, as for other rows of its table, whether there is one is the answer that it checks.
 */
export function review(claims: Claim[], origins: Origins): void {
  const sourceOf = ({ values: [value] }: Claim) => value && origins.latestWrite(bare(value));
  const expected = new Set(claims.filter(({ form }) => form === 'exact').map(sourceOf));
  const looking = claims.filter(({ form }) => form !== 'no-throw' && form !== 'objection');
  for (const claim of claims.filter(({ form }) => form === 'no-throw')) {
    const owner = closest(claim.values[0], isFunction);
    const leadsOn = owner && looking.some(({ span }) => span.start >= claim.span.end && contains(owner, span));
    claim.refusal = (sourceOf(claim) && expected.has(sourceOf(claim))) || (claim.refusal && !leadsOn);
  }
}
