import { contains } from '../../../model/mutant.ts';
import { closest, field, textOf } from '../nodes.ts';
import type { Node } from '../syntax-tree.ts';
import type { Amount, Binding, Homes, Located, Module, NameRules } from './rules.ts';

/** Longer chains of names than this are taken for cycles. */
export const MOST_STEPS = 200;

export const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '**': (left, right) => left ** right,
  '<<': (left, right) => left * 2 ** right,
};

type Declared = Binding & { module: Module };

export function bare(rules: NameRules, module: Module, node: Node): Node {
  const inner = rules.unwrapped(node, module);
  return inner ? bare(rules, module, inner) : node;
}

/** Works out what expressions stand for, through constants, fields, defaults, tables and other files. */
export function evaluator(rules: NameRules, homes: Homes) {
  const { member, index, unary } = rules.types;
  const cells = new Map<Module, [string, Node][]>();
  let steps = 0;
  const lastName = (module: Module, node: Node) => textOf(module, node).replace(/^[^]*\.\s*|[?*]/g, '');

  function declaredIn(places: Located[], name: string): Declared | undefined {
    for (const { module, node } of places) {
      const binding = module.bindings.get(name)?.find(({ scope }) => scope === node);
      if (binding) return { ...binding, module };
    }
    return undefined;
  }

  function declaredInFile(module: Module, use: Node, name = textOf(module, use)): Declared | undefined {
    // `limit := limit * 2` reads the name that it hides.
    const candidates = (module.bindings.get(name) ?? []).filter(({ value }) => !value || !contains(value, use));
    const scope = closest(use, (around) => candidates.some((binding) => binding.scope === around));
    return scope && { ...candidates.find((binding) => binding.scope === scope)!, module };
  }

  function declarationOf(module: Module, node: Node): Declared | undefined {
    if (++steps > MOST_STEPS) return undefined;
    if (node.type === 'identifier')
      return declaredInFile(module, node) ?? declaredIn(homes.around({ module, node }), textOf(module, node));
    if (node.type !== member) return undefined;
    const [owner, name] = [node.children[0]!, lastName(module, node)];
    if (owner.type === 'this') {
      const own = module.bindings.get(name)?.findLast(({ scope, isMember }) => isMember && contains(scope, node));
      return own && { ...own, module };
    }
    const variable = declarationOf(module, owner);
    const type = variable ? variable.type && lastName(variable.module, variable.type) : lastName(module, owner);
    return type ? declaredIn(homes.named(type, module), name) : undefined;
  }

  function valueOf({ module, name, value, isMember }: Declared): Located | undefined {
    const writes = (module.writes.get(textOf(module, name)) ?? []).filter((target) =>
      target.type === member ? isMember : declaredInFile(module, target)?.name === name,
    );
    const only = writes.length === 0 ? value : writes.length === 1 ? rules.initialValue?.(writes[0]!) : undefined;
    return only && follow(module, only);
  }

  function follow(module: Module, expression: Node): Located | undefined {
    const node = bare(rules, module, expression);
    // A setting with a default: `options.Limit ?? 30`.
    if (field(node, 'operator')?.type === '??')
      return follow(module, field(node, 'left')!) ?? follow(module, field(node, 'right')!);
    if (node.type !== 'identifier' && node.type !== member) return { module, node };
    const declared = declarationOf(module, node);
    if (declared) return valueOf(declared);
    // A library's own constant, such as a unit of time.
    return rules.amountOf(node, module, () => undefined) && { module, node };
  }

  function amountOf(from: Module, expression: Node): Amount | undefined {
    const { module, node } = follow(from, expression) ?? {};
    if (!module || !node) return undefined;
    if (node.type === unary && node.children[0]!.type === '-') {
      const amount = amountOf(module, node.children[1]!);
      return amount && { ...amount, value: -amount.value };
    }
    const operation = node.type === 'binary_expression' && ARITHMETIC[field(node, 'operator')!.type];
    if (!operation) return rules.amountOf(node, module, (inner) => amountOf(module, inner));
    const left = amountOf(module, field(node, 'left')!);
    const right = left && amountOf(module, field(node, 'right')!);
    if (!left || !right) return undefined;
    const [value, whole] = [operation(left.value, right.value), left.whole && right.whole];
    return { value: whole ? Math.trunc(value) : value, whole, spell: left.spell ?? right.spell };
  }

  /** The column of a constant table that `row.Min` or `limits[plan]` may read. */
  function column(from: Module, expression: Node): Located[] {
    const node = bare(rules, from, expression);
    if (node.type === index) {
      const table = follow(from, node.children[0]!);
      return table ? rules.itemsOf(table.node).map((item) => ({ module: table.module, node: item })) : [];
    }
    const name = lastName(from, node);
    const modules = node.type === member ? homes.neighbours(from) : [];
    // A field that is counted up or set later holds no limit.
    if (modules.some(({ writes }) => writes.has(name))) return [];
    return modules.flatMap((module) => {
      return cells
        .getOrInsertComputed(module, () => [...rules.cellsOf(module)])
        .flatMap(([own, cell]) => (own === name ? { module, node: cell } : []));
    });
  }

  const fresh = <Result>(work: () => Result) => ((steps = 0), work());
  return {
    /** The constant that an expression always is, or the several that a table offers. */
    amountsOf(module: Module, expression: Node): Amount[] {
      const amountAt = (at: Located) => fresh(() => amountOf(at.module, at.node)) ?? [];
      const own = [{ module, node: expression }].flatMap(amountAt);
      const amounts = own.length > 0 ? own : fresh(() => column(module, expression)).flatMap(amountAt);
      return amounts.filter(({ value }) => Number.isFinite(value));
    },
    /** The expression that a name or member stands for. */
    definitionOf: (module: Module, expression: Node) => fresh(() => follow(module, expression)),
  };
}

export type Evaluator = ReturnType<typeof evaluator>;
