import type { Node } from 'oxc-parser';
import type { Span } from '../../../model/mutant.ts';
import type { Path, Tree } from '../paths.ts';
import { bare, boundNames, dottedName, firstFrom, isFunction, keyName } from '../syntax.ts';

interface Import {
  from: string;
  /** Absent for the module as a whole, or its default. */
  name?: string | undefined;
}

interface Binding {
  scope: Span;
  /** All that is ever assigned to it. */
  values: Node[];
  constant: boolean;
  /** A parameter of a callback: its value comes from whoever calls that. */
  received: boolean;
}

/** Where a value comes from. */
export interface Origin {
  names: Set<string>;
  /** An import or a parameter has a part in it. */
  foreign: boolean;
  callsForeign: boolean;
  computed: boolean;
}

/** Modules whose exports are tools of the test, not its subject. */
const TOOLS = /^(?:node:)?(?:test|assert(?:\/strict)?)$|^(?:vitest|@jest\/globals|mocha|chai|sinon|should|expect)$/;
const BUILT_INS =
  /^(?:vi|jest|sinon|mock|expect|undefined|NaN|Infinity|Object|Array|Number|String|Boolean|Math|JSON|Date|Map|Set|Promise|Symbol|BigInt|RegExp|\w*Error|parseInt|parseFloat|isNaN|isFinite|structuredClone)$/;

function requiredBy(expression: Node | null): Import | undefined {
  const node = expression && bare(expression);
  if (node?.type === 'AwaitExpression') return requiredBy(node.argument);
  if (node?.type === 'MemberExpression' && !node.computed) {
    const whole = requiredBy(node.object);
    return whole && { from: whole.from, name: node.property.name };
  }
  const isRequire = node?.type === 'CallExpression' && dottedName(node.callee) === 'require';
  const source = isRequire ? node.arguments[0] : node?.type === 'ImportExpression' ? node.source : undefined;
  return source?.type === 'Literal' ? { from: String(source.value) } : undefined;
}

function scopeOf(path: Path): Span {
  const { node, parent } = path.parent;
  if (parent === path.parent) return { start: 0, end: Infinity };
  return isFunction(node) || /^(?:Block|For|ForOf|ForIn)Statement$/.test(node.type) ? node : scopeOf(path.parent);
}

/** Follows names through the declarations of one test file. */
export class Origins {
  /** The specifiers of all that it imports. */
  readonly modules = new Set<string>();
  /** In source order. */
  readonly identifiers: { start: number; name: string; path: Path }[] = [];
  readonly #imports = new Map<string, Import>();
  readonly #bindings = new Map<string, Binding[]>();
  readonly #computations: { start: number }[] = [];

  constructor({ program, paths, unvisited }: Tree) {
    for (const statement of program.body) {
      if (statement.type !== 'ImportDeclaration' || statement.importKind === 'type') continue;
      const from = statement.source.value;
      this.modules.add(from);
      for (const specifier of statement.specifiers) {
        const name =
          specifier.type === 'ImportSpecifier' ? keyName({ key: specifier.imported, computed: false }) : undefined;
        this.#imports.set(specifier.local.name, { from, name });
      }
    }
    for (const node of unvisited) this.modules.add(requiredBy(node)?.from ?? '');
    for (const path of paths) this.#declare(path);
    for (const path of paths) this.#note(path);
    for (const list of [this.identifiers, this.#computations]) list.sort((a, b) => a.start - b.start);
  }

  importOf(name: string): Import | undefined {
    return this.#imports.get(name);
  }

  /** The expression that a constant stands for. */
  valueOf(node: Node): Node | undefined {
    const binding = node.type === 'Identifier' ? this.bindingOf(node.name, node.start) : undefined;
    return binding?.constant ? binding.values[0] : undefined;
  }

  bindingOf(name: string, offset: number): Binding | undefined {
    const visible = this.#bindings.get(name)?.filter(({ scope }) => scope.start <= offset && offset < scope.end);
    return visible?.reduce<Binding | undefined>((a, b) => (a && a.scope.start > b.scope.start ? a : b), undefined);
  }

  within({ start, end }: Span): Origins['identifiers'] {
    return this.identifiers.slice(firstFrom(this.identifiers, start), firstFrom(this.identifiers, end));
  }

  /** `ignoresParameters` asks only what the code itself brings in. */
  originOf(expression: Span, ignoresParameters = false): Origin {
    const origin: Origin = { names: new Set(), foreign: false, callsForeign: false, computed: false };
    const spans = new Set([expression]);
    for (const span of spans) {
      origin.computed ||= (this.#computations[firstFrom(this.#computations, span.start)]?.start ?? Infinity) < span.end;
      for (const { name, start, path } of this.within(span)) {
        const isReference = !isLabel(path);
        const binding = isReference ? this.bindingOf(name, start) : undefined;
        const imported = isReference && !binding ? this.#imports.get(name) : undefined;
        origin.names.add(imported?.name ?? name);
        for (const value of binding?.values ?? []) spans.add(value);
        const isOutside = binding
          ? binding.received && !ignoresParameters && binding.scope.start < span.start
          : isReference && !(imported ? TOOLS.test(imported.from) : BUILT_INS.test(name) || ignoresParameters);
        origin.foreign ||= isOutside;
        origin.callsForeign ||= isOutside && isCalled(path);
      }
    }
    return origin;
  }

  #bind(pattern: Node | null, binding: Binding): void {
    for (const name of boundNames(pattern))
      this.#bindings.getOrInsert(name, []).push({ ...binding, values: [...binding.values] });
  }

  #declare(path: Path): void {
    const { node, parent } = path;
    const plainly = { constant: false, received: false };
    if (isFunction(node))
      for (const parameter of node.params)
        this.#bind(parameter, { ...plainly, scope: node, values: [], received: true });
    if (node.type === 'CatchClause') this.#bind(node.param, { ...plainly, scope: node, values: [], received: true });
    if (node.type === 'FunctionDeclaration' || node.type === 'ClassDeclaration')
      this.#bind(node.id, { ...plainly, scope: scopeOf(path), values: node.body ? [node.body] : [], constant: true });
    if (node.type !== 'VariableDeclarator' || parent.node.type !== 'VariableDeclaration') return;
    const required = requiredBy(node.init);
    if (required) {
      if (node.id.type === 'Identifier') this.#imports.set(node.id.name, required);
      for (const field of node.id.type === 'ObjectPattern' ? node.id.properties : [])
        for (const local of boundNames(field))
          this.#imports.set(local, { from: required.from, name: field.type === 'Property' ? keyName(field) : local });
      return;
    }
    const loop = parent.parent.node;
    const value = node.init ?? (loop.type === 'ForOfStatement' || loop.type === 'ForInStatement' ? loop.right : null);
    const constant = parent.node.kind === 'const' && node.id.type === 'Identifier' && node.init !== null;
    this.#bind(node.id, { ...plainly, scope: scopeOf(parent), values: value ? [value] : [], constant });
  }

  #note(path: Path): void {
    const { node } = path;
    if (node.type === 'Identifier' || node.type === 'JSXIdentifier')
      this.identifiers.push({ start: node.start, name: node.name, path });
    else if (node.type === 'BinaryExpression' || (node.type === 'TemplateLiteral' && node.expressions.length > 0))
      this.#computations.push(node);
    else if (node.type === 'AssignmentExpression') this.#feed(node.left, [node.right]);
    else if (node.type === 'CallExpression' && /\.(?:push|add|set|unshift)$/.test(dottedName(node.callee)))
      this.#feed(node.callee, node.arguments);
  }

  #feed(target: Node, values: Node[]): void {
    while (target.type === 'MemberExpression') target = bare(target.object);
    for (const name of boundNames(target)) this.bindingOf(name, target.start)?.values.push(...values);
  }
}

/** The name of a member or a field, which refers to no declaration. */
export function isLabel({ key, node, parent: { node: holder } }: Path): boolean {
  if (node.type === 'JSXIdentifier') return holder.type === 'JSXAttribute' || /^[a-z]/.test(node.name);
  return (key === 'property' || key === 'key') && !('computed' in holder && holder.computed);
}

function isCalled(path: Path): boolean {
  while (path.key === 'object') path = path.parent;
  const isFormatting = /\.(?:toFixed|toString|to(?:Upper|Lower)Case|repeat|trim)$/.test(dottedName(path.node));
  return (path.key === 'callee' && !isFormatting) || path.node.type === 'JSXIdentifier';
}
