import { contains, type Span } from '../../../model/mutant.ts';
import { closest, field, textOf } from '../nodes.ts';
import type { Node } from '../syntax-tree.ts';
import { comparisonOf, SHIFTED, shortfallOf, type Numbers, type Ordering } from './comparisons.ts';
import { bare, type Evaluator } from './constants.ts';
import type { Logic } from './decisions.ts';
import type { ChartRules, Module } from './rules.ts';

function binary(node: Node): { operator: string; left: Node; right: Node } | undefined {
  const [operator, left, right] = ['operator', 'left', 'right'].map((name) => field(node, name));
  return node.type === 'binary_expression' && operator && left && right
    ? { operator: operator.type, left, right }
    : undefined;
}

/** The text of a node with another in the place of a part of it. */
export function withPart(tree: { text: string }, { start, end }: Span, part: Span, replacement: string): string {
  return tree.text.slice(start, part.start) + replacement + tree.text.slice(part.end, end);
}

/** The conditions of a file that tree-sitter has parsed. */
export function logicOf(module: Module, rules: ChartRules, { amountsOf, definitionOf }: Evaluator): Logic<Node> {
  const { file, text } = module;
  const { otherForms } = rules;
  const bared = (node: Node) => bare(rules, module, node);
  const calls = (node: Node | undefined, names: RegExp) =>
    node?.type === rules.types.call && names.test(rules.calleeOf(node, module) ?? '');

  function orderingAt(node: Node): Ordering<Node> | undefined {
    const { operator = '', left, right } = binary(node) ?? {};
    if (!(operator in SHIFTED)) return otherForms.orderingAt(node, module);
    const shifted = withPart(module, node, field(node, 'operator')!, SHIFTED[operator]!);
    return { operator, sides: [left!, right!], shifted };
  }

  const numbers: Numbers<Node> = {
    numbersOf: (node) => amountsOf(module, node).map(({ value }) => value),
    sumAt(term) {
      const sum = binary(bared(term));
      if (sum?.operator === '+' || sum?.operator === '-') return { ...sum, operator: sum.operator };
      const other = otherForms.sumAt(bared(term), module);
      const isTakenOff = other?.right.type === rules.types.unary && other.right.children[0]!.type === '-';
      return isTakenOff ? { ...other, operator: '-', right: other.right.children[1]! } : other;
    },
    spell(value, constant) {
      const number = amountsOf(module, constant)[0]?.spell?.(value) ?? String(value);
      return rules.inPlaceOf?.(textOf(module, constant), number) ?? `(${number})`;
    },
  };

  function oneShort(node: Node, subject: Node) {
    if (subject.type === 'binary_expression') return undefined;
    const [code, owner] = [textOf(module, subject), closest(node, rules.isFunction)];
    const parameters = field(owner, 'parameters');
    const declared = module.bindings.get(/\w+(?![\w(])/.exec(code)?.[0] ?? '') ?? [];
    const isHandedIn = parameters !== undefined && declared.some(({ name }) => contains(parameters, name));
    const later = text.slice(node.end, (owner ?? node).end);
    return shortfallOf({ code, later, symbol: rules.symbolOf(module, node), isHandedIn });
  }

  const patch = (node: Node, replacement: string, value?: boolean) => ({
    file,
    ...(otherForms.perturbed?.(node, module, value) ?? { start: node.start, end: node.end, replacement }),
  });

  return {
    file,
    text,
    nodes: module.nodes.filter(({ named, parent }) => named && parent),
    enclosed: (node) => closest(node, (inner) => !rules.isEnclosed(inner))!,
    parentOf: ({ parent }) => parent!,
    bare: bared,
    connectiveOf(node) {
      const [first, operand] = node.children;
      if (node.type === rules.types.unary && first!.type === '!') return { operator: '!', operands: [operand!] };
      const { operator, left, right } = binary(node) ?? {};
      return operator === '&&' || operator === '||'
        ? { operator, operands: [left!, right!] }
        : otherForms.connectiveOf?.(node);
    },
    comparedIn(node) {
      const { operator, left, right } = binary(node) ?? {};
      if (operator === '==' || operator === '!=') return [left!, right!];
      return orderingAt(node)?.sides ?? otherForms.comparedIn?.(node);
    },
    decidesNothing: rules.decidesNothing,
    forkAt: (condition) => rules.forkAt(condition, module),
    isReturned: rules.isReturned,
    quantifierOf(condition) {
      const callback = rules.isReturned(condition) ? closest(condition, rules.isFunction) : undefined;
      const call = closest(callback?.parent, ({ type }) => !type.startsWith('argument'));
      return calls(call, rules.quantifiers) ? call : undefined;
    },
    isPredicate: (node) => calls(node, rules.predicates),
    storedAs: (condition) =>
      [condition.parent!, condition.parent!.parent]
        .flatMap((holder) => (holder ? rules.bindingsAt(holder) : []))
        .find(({ value }) => value === condition)?.name,
    isNothing: (node) => rules.nothing.test(textOf(module, node)),
    isName: ({ type }) => type === 'identifier',
    symbolOf: (node) => rules.symbolOf(module, node),
    definitionOf(operand) {
      const { module: home, node } = definitionOf(module, operand) ?? {};
      return node && !rules.isFunction(node) ? { start: node.start, end: node.end, text: home!.text } : undefined;
    },
    numbersOf: numbers.numbersOf,
    orders: (node) => orderingAt(node) !== undefined,
    comparisonAt(node, loops) {
      const ordering = orderingAt(node);
      const shortfall = (subject?: Node) => (loops ? 'index' : subject && oneShort(node, bared(subject)));
      return ordering && comparisonOf({ file, start: node.start, end: node.end }, ordering, numbers, shortfall);
    },
    forced: (node, value) => patch(node, String(value), value),
    negated: (node) => patch(node, `!(${textOf(module, node)})`),
  };
}
