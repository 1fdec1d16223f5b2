import type { Node, Tree } from '../../common/syntax-tree.ts';
import type { Claim } from '../../common/tests/dialect.ts';
import { isFunction } from '../syntax.ts';
import { bare, linksOf, type Link } from './syntax.ts';

export type Said = Pick<Claim, 'form' | 'values' | 'hidden'>;

/** The libraries' names for one kind of check differ mostly in how they begin. */
const PREFIX = /^(?:Should)?(Not|DoesNot|Is(?:Not)?|Are(?:Not)?)?(?:Be(?=[A-Z]))?/;
const EXACT =
  /^(?:Be|(?:Strict|Sequence)?Equal(?:To|s)?|Same(?:As)?|Equivalent(?:To)?|Null|Empty|Zero|NaN|Approximately|CloseTo|(?:Have|Has)(?:Count|Length)|(?:Contain)?Single|HaveSingleItem|Collection|True|False)$/;
const ORDERS = /^(?:Greater|Less)|^(?:After|Before|AtLeast|AtMost)$/;
const THROWS = /^(?:Throw|Catch)/;
const UNARY =
  /^(?:True|False|Null|Empty|Zero|NaN|Single|Positive|Negative|Type|AssignableFrom|NullOr\w+|All|Collection)$/;
const NO_ASSERTION = /^(?:Multiple\w*|EnterMultipleScope|Pass|Ignore|Inconclusive|Skip\w*|Warn|SatisfyAllConditions)$/;
const VERIFIES =
  /^(?:Verify(?:All|Get|Set|Add|Remove|NoOtherCalls)|(?:Received|DidNotReceive)(?:WithAnyArgs)?|Must(?:Not)?HaveHappened\w*)$/;

/** FluentValidation's, which look for one error among many. */
const VALIDATES = /^Should(?:Not)?Have\w*ValidationError/;
const SNAPSHOT = /^(?:Verif(?:y|ier)|Approvals|Snapshot|Check)$/;

const QUERY: Said = { form: 'query', values: [] };

function verbOf(name: string): { verb: string; negated: boolean } {
  const [prefix = '', start = ''] = PREFIX.exec(name)!;
  return { verb: name.slice(prefix.length), negated: start.endsWith('Not') };
}

/** What one check says of the values, the subject first. */
function said(verb: string, negated: boolean, values: Node[]): Said {
  if (THROWS.test(verb)) return { form: negated ? 'no-throw' : 'exact', values: values.slice(0, 1) };
  if (verb === 'True' || verb === 'False') return { form: negated !== (verb === 'True'), values: values.slice(0, 1) };
  if (ORDERS.test(verb) || (negated && EXACT.test(verb) && values.length > 1)) return { form: 'relation', values };
  return { form: EXACT.test(verb) && !negated ? 'exact' : 'loose', values };
}

/** `Assert.That(x, Is.Not.Empty)`. */
function constrained(subject: Node, constraint: Node, tree: Tree): Said {
  const links = linksOf(bare(constraint), tree);
  const names = links.map(({ name }) => name);
  if (names[0] === 'Throws') return said('Throw', names[1] === 'Nothing', [subject]);
  const values = [subject, ...links.flatMap(({ args = [] }) => args.slice(0, 1))];
  const isPartial = names.some((name) => /^(?:Or|And|Some|None|All)$/.test(name));
  const verb = names.find((name) => EXACT.test(name) || ORDERS.test(name));
  return verb && !isPartial ? said(verb, names.includes('Not'), values) : { form: 'loose', values };
}

/** `Assert.Equal(expected, actual)`, and the like in NUnit, MSTest and Shouldly. */
function classic(owner: string, { name, args = [] }: Link, tree: Tree): Said | undefined {
  if (NO_ASSERTION.test(name)) return undefined;
  if (name === 'Fail') return { form: 'objection', values: [] };
  const [first, second] = args;
  if (!first) return QUERY;
  if (name === 'That') {
    const isConstraint = second && !/string/.test(second.type);
    return isConstraint ? constrained(first, second, tree) : { form: true, values: [first] };
  }
  const { verb, negated } = verbOf(name);
  if (THROWS.test(verb)) return said(verb, negated, [args.find(isFunction) ?? args.at(-1)!]);
  const values = UNARY.test(verb) || !second ? [first] : [first, second];
  // Most take what is expected first. Those that do not are told by a literal in second place, which is no operand.
  const isSubjectFirst =
    /^(?:InRange|InstanceOfType|Greater|Less)/.test(verb) || (owner === 'CollectionAssert' && verb === 'Contains');
  return said(verb, negated, isSubjectFirst ? values : values.toReversed());
}

/** `x.Should().Be(y)` and `x.ShouldBe(y)`. */
function fluent(subject: Node, links: Link[]): Said | undefined {
  const checks = links.filter(({ args }) => args);
  const [first] = checks;
  if (!first || NO_ASSERTION.test(verbOf(first.name).verb)) return undefined;
  const expected = ({ name, args }: Link) => (UNARY.test(verbOf(name).verb) ? [] : args!.slice(0, 1));
  const { verb, negated } = verbOf(first.name);
  const values = [subject, ...checks.flatMap(expected).filter((node) => !isFunction(node))];
  return checks.length === 1 || THROWS.test(verb) ? said(verb, negated, values) : { form: 'loose', values };
}

/** What a chain of calls asserts, if it is an assertion of xUnit, NUnit, MSTest, a fluent library or a mock. */
export function saidBy(node: Node, tree: Tree): Said | undefined {
  const links = linksOf(node, tree);
  const at = links.findIndex(({ name, args, receiver }) => /^Should(?:[A-Z]|$)/.test(name) && args && receiver);
  const should = links[at];
  if (should && VALIDATES.test(should.name)) return QUERY;
  if (should) return fluent(should.receiver!, links.slice(should.name === 'Should' ? at + 1 : at));

  const owner = links.findIndex(
    ({ name, args }) => /^(?:(?:Classic|Collection|String|File)?Assert|Should)$/.test(name) && !args,
  );
  const check = owner < 0 ? undefined : links[owner + 1];
  if (check) return check.args ? classic(links[owner]!.name, check, tree) : { ...QUERY, hidden: 'values' };

  const verifies = ({ name, args, receiver }: Link) =>
    VERIFIES.test(name) || (name === 'Verify' && receiver && args && (args.length === 0 || isFunction(args[0]!)));
  if (links.some(verifies)) return QUERY;
  // A snapshot or an approval, which some other library compares.
  const isLone = links.length === 1 && /^Verify(?:Json|Xml|File)?$/.test(links[0]!.name) && links[0]!.args;
  return isLone || (links.length > 1 && SNAPSHOT.test(links[0]!.name)) ? { ...QUERY, hidden: 'values' } : undefined;
}
