import { contains, type Span } from '../../../model/mutant.ts';
import type { Operand } from '../../../model/test-code.ts';
import { closest, descendants, textOf } from '../nodes.ts';
import type { Node, Tree } from '../syntax-tree.ts';
import type { Dialect, Write } from './dialect.ts';

interface Binding {
  scope: Span;
  /** Its declaration first. */
  writes: Write[];
}

/** Where a value comes from. */
export interface Origin {
  names: Set<string>;
  /** Another file or a parameter has a part in it. */
  foreign: boolean;
  callsForeign: boolean;
  computed: boolean;
}

const COMPUTATION = /^(?:binary_expression|interpolation)$/;
const FORMATS = /^(?:Sprintf?|Format)$/;
const CONVERTS = /^(?:To(?:String|Upper|Lower)\w*|String|Trim)$/;
const CLOCK = /^(?:Since|Elapsed\w*|Stopwatch)$/;

export const oneLine = (code: string) => code.replaceAll(/\s+/g, ' ');

/** Follows names through the declarations of one test file. */
export class Origins {
  readonly tree: Tree;
  readonly dialect: Dialect;
  readonly #bindings = new Map<string, Binding[]>();
  readonly #isTool: (name: string) => boolean;

  constructor(tree: Tree, dialect: Dialect) {
    this.tree = tree;
    this.dialect = dialect;
    this.#isTool = dialect.toolsOf(tree);
    const writes = tree.nodes.flatMap((node) => dialect.writesAt(node, tree));
    for (const write of writes) {
      const name = this.text(write.name);
      if (!write.scope) continue;
      this.#bindings.getOrInsert(name, []).push({ scope: write.scope, writes: [write] });
    }
    for (const write of writes) if (!write.scope) this.#bindingOf(write.name)?.writes.push(write);
  }

  text(span: Span | undefined): string {
    return textOf(this.tree, span);
  }

  declarationOf(name: Node): Write | undefined {
    return this.#bindingOf(name)?.writes[0];
  }

  /** The last time before this use that the name was given a value, as the text runs. */
  latestWrite(name: Node): Write | undefined {
    const { writes = [] } = this.#bindingOf(name) ?? {};
    return writes.findLast((write) => write.name.start < name.start) ?? writes[0];
  }

  /** The expression that a name stands for, if it never stands for another. */
  valueOf(name: Node): Node | undefined {
    const [only, second] = this.#bindingOf(name)?.writes ?? [];
    return only?.share === 'whole' && !second && only.values.length === 1 ? only.values[0] : undefined;
  }

  /** `ignoresParameters` asks only what the code itself brings in. */
  originOf(expression: Node, ignoresParameters = false): Origin {
    const { dialect } = this;
    const origin: Origin = { names: new Set(), foreign: false, callsForeign: false, computed: false };
    const sources = new Set([expression]);
    for (const source of sources) {
      for (const node of descendants(source)) {
        origin.computed ||= COMPUTATION.test(node.type);
        const role = dialect.roleOf(node);
        if (!role) continue;
        const name = this.text(node);
        origin.names.add(name);
        origin.computed ||= FORMATS.test(name);
        if (role === 'label') continue;
        const binding = this.#bindingOf(node);
        const column = binding && dialect.columnOf?.(node, this);
        for (const value of column ?? binding?.writes.flatMap(({ values }) => values) ?? []) sources.add(value);
        const isOutside = binding
          ? binding.writes[0]!.received && !ignoresParameters && !contains(source, binding.writes[0]!.name)
          : !this.#isTool(name);
        if (!isOutside) continue;
        origin.foreign = true;
        origin.callsForeign ||= this.#isCalled(node);
      }
    }
    return origin;
  }

  describe(node: Node): Operand {
    const { names, foreign, callsForeign, computed } = this.originOf(node);
    return {
      text: oneLine(this.text(node)).replace(/^await /, ''),
      names: [...names],
      local: !foreign,
      handedOver: !foreign && this.#isHandedOver(node),
      spelledOut: !callsForeign,
      computed,
      timed: !callsForeign && [...names].some((name) => CLOCK.test(name)),
    };
  }

  /** It holds only names that are declared elsewhere or stand for a literal, so it may be a constant. */
  mayBeConstant(expression: Node): boolean {
    return descendants(expression).every((node) => {
      if (this.dialect.callOf(node, this.tree)) return false;
      if (this.dialect.roleOf(node) !== 'reference' || !this.#bindingOf(node)) return true;
      const value = this.valueOf(node);
      return value !== undefined && !contains(value, node) && this.dialect.isLiteral(value);
    });
  }

  #bindingOf(name: Node): Binding | undefined {
    return this.#bindings
      .get(this.text(name))
      ?.filter(({ scope }) => contains(scope, name))
      .reduce<Binding | undefined>((a, b) => (a && a.scope.start > b.scope.start ? a : b), undefined);
  }

  #isCalled(name: Node): boolean {
    let node = name;
    while (node.parent && this.dialect.holderOf(node.parent) === node) node = node.parent;
    if (node.parent?.type === 'generic_name') node = node.parent;
    const call = node.parent && this.dialect.callOf(node.parent, this.tree);
    return call !== undefined && !call.args.includes(node) && !CONVERTS.test(call.name);
  }

  /** Other code has had it, and so could have changed it. */
  #isHandedOver(operand: Node): boolean {
    const references = (node: Node) => descendants(node).filter((name) => this.dialect.roleOf(name) === 'reference');
    return references(operand).some((name) => {
      const binding = this.#bindingOf(name);
      const scope = binding && closest(name, (node) => contains(node, binding.scope));
      return references(scope ?? name).some((use) => {
        if (contains(operand, use) || !binding || this.#bindingOf(use) !== binding) return false;
        const holder = closest(use, ({ type }) =>
          /^(?:argument_list|literal_value|initializer_expression)$/.test(type),
        );
        return holder !== undefined && use.start < operand.start;
      });
    });
  }
}
