import type { Node } from 'oxc-parser';
import { ARITHMETIC, MOST_STEPS } from '../../common/chart/constants.ts';
import type { Path } from '../paths.ts';
import { bare, dottedName, keyName } from '../syntax.ts';
import { bindingAt, requiredBy, type Imported, type Module } from './modules.ts';

/** Opens the module that another imports, if it is the project's own. */
export type OpenImport = (specifier: string, importer: Module) => Module | undefined;

/** An expression in its module, or without `node` the module itself. */
interface Value {
  module: Module;
  node?: Node;
}

/** Works out what expressions stand for, through constants, objects, enums, fields, defaults and imports. */
export function evaluator(open: OpenImport) {
  let steps = 0;

  function follow(module: Module, expression: Node | null | undefined): Value | undefined {
    if (!expression || ++steps > MOST_STEPS) return undefined;
    const node = bare(expression);
    const required = requiredBy(node);
    if (required) return imported(module, { from: required, name: '*' });
    if (node.type === 'Identifier') return named(module, node.name, node.start);
    if (node.type === 'CallExpression' && dottedName(node.callee) === 'Object.freeze')
      return follow(module, node.arguments[0]);
    // A setting with a default: `options.limit ?? 30`.
    if (node.type === 'LogicalExpression' && node.operator !== '&&')
      return follow(module, node.left) ?? follow(module, node.right);
    if (node.type !== 'MemberExpression') return { module, node };
    const key = keyName({ key: node.property, computed: node.computed });
    if (key === undefined) return undefined;
    if (node.object.type === 'ThisExpression') return field(module, node, key);
    return module.assigned.has(dottedName(node)) && dottedName(node) !== '?' && !dottedName(node).includes('exports.')
      ? undefined
      : member(follow(module, node.object), key);
  }

  function named(module: Module, name: string, offset: number): Value | undefined {
    const binding = bindingAt(module, name, offset);
    const link = module.imports.get(name);
    if (!binding) return link && imported(module, link);
    if (module.assigned.has(name)) return undefined;
    const value = follow(module, binding.value);
    return binding.key === undefined ? value : member(value, binding.key);
  }

  function imported(importer: Module, { from, name }: Imported): Value | undefined {
    const module = open(from, importer);
    return module && (name === '*' ? { module } : member({ module }, name));
  }

  function member(owner: Value | undefined, key: string): Value | undefined {
    if (!owner || ++steps > MOST_STEPS) return undefined;
    const { module, node } = owner;
    if (node?.type === 'TSEnumDeclaration')
      return follow(module, node.body.members.find(({ id }) => dottedName(id) === key)?.initializer);
    if (node) {
      const members =
        node.type === 'ObjectExpression'
          ? node.properties
          : node.type === 'ClassDeclaration' || node.type === 'ClassExpression'
            ? node.body.body
            : [];
      const found = members.findLast((held) => 'key' in held && keyName(held) === key);
      return found && 'value' in found ? follow(module, found.value) : undefined;
    }
    const exported = module.exports.get(key);
    if (typeof exported === 'string') return named(module, exported, -1);
    if (exported) return 'from' in exported ? imported(module, exported) : follow(module, exported);
    const passedOn = module.passesOn.map((from) => imported(module, { from, name: key })).find(Boolean);
    return (
      passedOn ??
      (key === 'default' ? owner : module.exports.has('default') ? member(member(owner, 'default'), key) : undefined)
    );
  }

  /** A field that is set once, where it is declared or in the constructor. */
  function field(module: Module, use: Node, key: string): Value | undefined {
    let holder = module.pathOf.get(use);
    while (holder && holder.node.type !== 'ClassBody' && holder.parent !== holder) holder = holder.parent;
    if (holder?.node.type !== 'ClassBody') return undefined;
    const { start, end } = holder.node;
    const writes = [`this.${key}`, `this.${key.slice(1)}`]
      .slice(0, key.startsWith('#') ? 2 : 1)
      .flatMap((name) => module.assigned.get(name) ?? [])
      .filter(({ node }) => start <= node.start && node.end <= end);
    const [write] = writes;
    if (!write) return member({ module, node: holder.parent.node }, key);
    const isInitial = writes.length === 1 && write.symbol.endsWith('constructor');
    return isInitial && write.node.type === 'AssignmentExpression' && write.node.operator === '='
      ? follow(module, write.node.right)
      : undefined;
  }

  function numberOf(from: Module, expression: Node): number | undefined {
    const { module, node } = follow(from, expression) ?? {};
    if (!module || !node) return undefined;
    if (node.type === 'Literal')
      return typeof node.value === 'number' || typeof node.value === 'bigint' ? Number(node.value) : undefined;
    if (node.type === 'UnaryExpression' && node.operator === '-') {
      const value = numberOf(module, node.argument);
      return value === undefined ? undefined : -value;
    }
    if (node.type !== 'BinaryExpression') return undefined;
    const [left, right] = [numberOf(module, node.left), numberOf(module, node.right)];
    return left === undefined || right === undefined ? undefined : ARITHMETIC[node.operator]?.(left, right);
  }

  /** The column of a constant table that `row.min` or `LIMITS[plan]` may read. */
  function column(module: Module, expression: Node): number[] {
    const node = bare(expression);
    if (node.type !== 'MemberExpression') return [];
    const isCell = ({ node: cell, parent, owner }: Path) =>
      cell.type === 'Property' &&
      !owner &&
      keyName(cell) === dottedName(node.property) &&
      ['ArrayExpression', 'Property'].includes(parent.parent.node.type);
    const table = node.computed ? follow(module, node.object) : undefined;
    const cells = node.computed
      ? table?.node?.type === 'ObjectExpression'
        ? table.node.properties
        : []
      : tableCells(module)
          .filter(isCell)
          .map((cell) => cell.node);
    return cells.flatMap(
      (cell) => ((steps = 0), cell.type === 'Property' ? (numberOf(table?.module ?? module, cell.value) ?? []) : []),
    );
  }

  const cellsOf = new Map<Module, Path[]>();
  function tableCells(module: Module): Path[] {
    return cellsOf.getOrInsertComputed(module, () =>
      [...module.pathOf.values()].filter(({ node, owner }) => node.type === 'Property' && !owner),
    );
  }

  return {
    /** The number that an expression always is, or the several that a table offers. */
    numbersOf(module: Module, expression: Node): number[] {
      steps = 0;
      const value = numberOf(module, expression);
      return (value === undefined ? column(module, expression) : [value]).filter(Number.isFinite);
    },
    /** The expression that a name or member stands for. */
    definitionOf(module: Module, expression: Node): Value | undefined {
      steps = 0;
      return follow(module, expression);
    },
  };
}

export type Evaluator = ReturnType<typeof evaluator>;
