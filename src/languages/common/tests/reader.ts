import { contains, type Source } from '../../../model/mutant.ts';
import type { Assertion, Block, Operand, TestCode, TestReader } from '../../../model/test-code.ts';
import { descendants, field } from '../nodes.ts';
import { treeToMutate } from '../proposals.ts';
import type { Node, Tree } from '../syntax-tree.ts';
import { lineFinder } from '../text.ts';
import type { Claim, Dialect, TestDeclaration } from './dialect.ts';
import { operandsOf } from './operands.ts';
import { oneLine, Origins } from './origins.ts';
import { Tracing, type Traced } from './tracing.ts';

type LineOf = (offset: number) => number;

/** What an assertion is about when that is no expression: anything that the test runs may have a part in it. */
const unwritten = (text: string): Operand => ({
  text,
  names: [],
  local: false,
  handedOver: false,
  spelledOut: false,
  computed: false,
  timed: false,
});

/** Whether there are branches around the node, all of which are chosen without a call of the project's code. */
function isOptional(node: Node, origins: Origins): boolean {
  const conditions: Node[] = [];
  for (let inner = node; inner.parent; inner = inner.parent) {
    if (inner.parent.type === 'if_statement' && /^(?:consequence|alternative)$/.test(inner.field ?? ''))
      conditions.push(field(inner.parent, 'condition')!);
  }
  return conditions.length > 0 && conditions.every((condition) => !origins.originOf(condition).callsForeign);
}

function traced(claim: Claim, number: number, file: string, origins: Origins, lineOf: LineOf): Traced {
  const { span, within, later, refusal, hidden, subject } = claim;
  const { form, nodes, literal } = operandsOf(claim, origins);
  const assertion: Assertion = {
    number,
    file,
    start: span.start,
    end: span.end,
    line: lineOf(span.start),
    text: oneLine(claim.text ?? origins.text(span)),
    form,
    operands: subject ? [unwritten(subject)] : nodes.map((node) => origins.describe(node)),
    literal,
    within,
    optional: nodes[0] && isOptional(nodes[0], origins),
    later,
    refusal,
    hidden,
  };
  const first = lineOf(Math.min(span.start, ...nodes.map(({ start }) => start)));
  return { assertion, claim, operands: nodes, lines: { first, last: lineOf(span.end) }, extent: 0 };
}

function blockOf({ node, body, title, name }: TestDeclaration, origins: Origins, lineOf: LineOf): Block {
  const calls = descendants(body).flatMap((inner) => origins.dialect.callOf(inner, origins.tree) ?? []);
  return {
    start: node.start,
    end: node.end,
    title,
    name,
    line: lineOf(node.start),
    bodyLine: lineOf(body.start),
    endLine: lineOf(node.end),
    calls: calls.map((call) => ({
      name: call.name,
      receiver: /\w+(?=(?:\.Object)?$)/.exec(origins.text(call.receiver))?.[0],
    })),
    usesImports: origins.originOf(body, true).foreign,
    checksTypes: false,
  };
}

function read({ file, text }: Source, tree: Tree, firstNumber: number, dialect: Dialect): TestCode {
  const lineOf = lineFinder(text);
  const origins = new Origins(tree, dialect);
  const found = <Found>(at: (node: Node) => Found | undefined) =>
    tree.nodes.flatMap((node) => at(node) ?? []) as Found[];
  const claims = found((node) => dialect.claimAt(node, origins));
  dialect.review?.(claims, origins);
  const all = claims.map((claim, index) => traced(claim, firstNumber + index, file, origins, lineOf));
  const tests = found((node) => dialect.testAt(node, tree));
  const fakes = found((node) => dialect.fakeAt(node, tree));
  const tracing = new Tracing(
    all,
    fakes.flatMap(({ edits = [] }) => edits),
    origins,
  );
  const testNames = new Set(tests.map(({ name }) => name));
  return {
    file,
    text,
    get traced() {
      return tracing.text();
    },
    amend: (complaints) => tracing.amend(complaints),
    typed: true,
    assertions: all.map(({ assertion }) => assertion),
    blocks: tests.map((test) => blockOf(test, origins, lineOf)),
    fakes: [...new Set(fakes.map(({ name }) => name))],
    names: new Set(found((node) => dialect.roleOf(node) && origins.text(node)).filter((name) => !testNames.has(name))),
    imports: [],
  };
}

export function testReader(dialect: Dialect): TestReader {
  const using = <Result>(source: Source, use: (tree: Tree) => Result) => {
    const tree = treeToMutate(source, dialect.parse);
    return 'root' in tree ? use(tree) : undefined;
  };
  return {
    read: (source, firstNumber) => using(source, (tree) => read(source, tree, firstNumber, dialect)),
    sharesScope: dialect.sharesScope,
    privateNames: (source) => using(source, dialect.privateNames) ?? [],
    constantOf: (source, mutant) =>
      using(source, (tree) => {
        const changed = tree.nodes.findLast((node) => node.named && contains(node, mutant));
        return changed && dialect.isLiteral(changed) ? dialect.constantAt(changed, tree) : undefined;
      }),
  };
}
