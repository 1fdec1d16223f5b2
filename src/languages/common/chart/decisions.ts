import type { Chart, Comparison, Condition, Decision } from '../../../model/chart.ts';
import type { Patch, Source, Span } from '../../../model/mutant.ts';

export type Refusal = NonNullable<Decision['refuses']>['by'];

/** What a condition steers. */
export interface Fork {
  loops: boolean;
  /** The code that it chooses between. */
  branches?: Span | undefined;
  /** How the branch for true refuses, and how the one for false does. */
  refusals?: [Refusal | undefined, Refusal | undefined];
}

/** The conditions of one source, as its language reads them. */
export interface Logic<Node extends Span> extends Source {
  nodes: Node[];
  /** The node with the parentheses around it. */
  enclosed(node: Node): Node;
  parentOf(node: Node): Node;
  /** The expression under any parentheses and casts. */
  bare(node: Node): Node;
  /** For "and", "or" and "not", however the language spells them. */
  connectiveOf(node: Node): { operator: '&&' | '||' | '!'; operands: Node[] } | undefined;
  /** The values that a comparison compares. */
  comparedIn(node: Node): Node[] | undefined;
  /** Literals, parentheses and whatever is no expression. */
  decidesNothing(node: Node): boolean;
  forkAt(condition: Node): Fork | undefined;
  isReturned(condition: Node): boolean;
  /** The call that asks whether some or all items meet the condition, which its callback returns. */
  quantifierOf(condition: Node): Node | undefined;
  /** A call of a library's function that answers yes or no. */
  isPredicate(node: Node): boolean;
  /** The name that the condition is stored under. */
  storedAs(condition: Node): Span | undefined;
  isNothing(node: Node): boolean;
  isName(node: Node): boolean;
  symbolOf(node: Node): string;
  /** The code that a name stands for. */
  definitionOf(node: Node): (Span & { text: string }) | undefined;
  numbersOf(node: Node): number[];
  orders(node: Node): boolean;
  comparisonAt(node: Node, loops: boolean): Comparison | undefined;
  forced(node: Node, value: boolean): Patch;
  negated(node: Node): Patch;
}

/** Words past this many characters say little about a decision. */
const MOST_TEXT = 300;

const codeOf = ({ start, end }: Span, text: string) => text.slice(start, Math.min(end, start + MOST_TEXT));

export function decisionsOf<Node extends Span>(logic: Logic<Node>): Pick<Chart, 'decisions' | 'conditions'> {
  const { file, text, enclosed, parentOf, bare, connectiveOf, comparedIn } = logic;
  const operatorOf = (node: Node) => connectiveOf(node)?.operator;
  const isNot = (node: Node) => operatorOf(node) === '!';
  const joins = (node: Node) => operatorOf(node) !== undefined && !isNot(node);
  const negatedIn = (node: Node) => connectiveOf(node)!.operands[0]!;

  function holdsComparison(expression: Node): boolean {
    const node = bare(expression);
    return comparedIn(node) !== undefined || (connectiveOf(node)?.operands.some(holdsComparison) ?? false);
  }

  /** The whole condition that a node is part of, and whether an odd number of negations lie between them. */
  function conditionOf(node: Node): { top: Node; inverted: boolean } {
    let [top, inverted] = [enclosed(node), false];
    for (; operatorOf(parentOf(top)); top = enclosed(parentOf(top))) if (isNot(parentOf(top))) inverted = !inverted;
    return { top, inverted };
  }

  function isDecision(node: Node): boolean {
    if (comparedIn(node)) return true;
    if (logic.decidesNothing(node) || joins(node)) return false;
    const parent = parentOf(enclosed(node));
    if (isNot(parent) || (isNot(node) && (holdsComparison(node) || joins(bare(negatedIn(node)))))) return false;
    const { top } = conditionOf(node);
    if (logic.forkAt(top) || (joins(parent) && holdsComparison(top))) return true;
    return logic.isReturned(top) && (isNot(node) || logic.isPredicate(node));
  }

  function forkOf(node: Node): (Fork & { inverted: boolean }) | undefined {
    const { top, inverted } = conditionOf(node);
    const own = logic.forkAt(top);
    if (own) return { ...own, inverted };
    const call = logic.quantifierOf(top);
    const outer = call && forkOf(call);
    return outer && { ...outer, inverted: outer.inverted !== inverted };
  }

  /** `a` forced false in `a && b` settles the whole, which is then what gets replaced. */
  function settledBy(node: Node, value: boolean): Node {
    const parent = parentOf(enclosed(node));
    return operatorOf(parent) === (value ? '||' : '&&') ? settledBy(parent, value) : node;
  }

  function isPresenceCheck(expression: Node): boolean {
    const node = bare(expression);
    if (isNot(node)) return isPresenceCheck(negatedIn(node));
    const isFlag = /^_?(?:is|has|can|may|Is|Has|Can|May)[A-Z]/.test(codeOf(node, text));
    return comparedIn(node)?.some(logic.isNothing) ?? (logic.isName(node) && !isFlag);
  }

  const conditionAt = (node: Node): Condition => ({
    start: node.start,
    end: node.end,
    forced: (value) => logic.forced(settledBy(node, value), value),
    negated: logic.negated(node),
  });

  const nodes = logic.nodes.filter(isDecision).sort((a, b) => a.start - b.start);
  const decisions = nodes.map((node): Decision => {
    const { top } = conditionOf(node);
    const fork = forkOf(node);
    const loops = fork?.loops ?? false;
    const operands = comparedIn(node) ?? [isNot(node) ? negatedIn(node) : node];
    // A pattern compares something that stands outside it.
    const outside = operands.filter(({ start, end }) => start < node.start || end > node.end);
    const definitions = operands.flatMap((operand) => logic.definitionOf(operand) ?? []);
    const branches = fork?.branches ?? logic.storedAs(top);
    const [first, second] = fork?.refusals ?? [];
    const by = first && second ? undefined : (first ?? second);
    return {
      ...conditionAt(node),
      kind: 'decision',
      file,
      symbol: logic.symbolOf(node),
      label: text.slice(node.start, node.end).replace(/\s+/g, ' '),
      condition: top.start,
      ownWords: [
        ...[...outside, node].map((own) => codeOf(own, text)),
        ...definitions.map((definition) => codeOf(definition, definition.text)),
      ].join(' '),
      branchWords: branches ? codeOf(branches, text) : '',
      numbers: operands.flatMap(logic.numbersOf),
      orders: logic.orders(node),
      comparison: logic.comparisonAt(node, loops),
      isPresenceCheck: isPresenceCheck(node),
      loops,
      refuses: by && { when: Boolean(first) !== fork!.inverted, by },
    };
  });
  return { decisions, conditions: [...new Set(nodes.map((node) => conditionOf(node).top))].map(conditionAt) };
}
