import path from 'node:path';
import type { Node } from 'oxc-parser';
import type { Source } from '../../../model/mutant.ts';
import type { ReadFile } from '../../../model/chart.ts';
import { refusal } from '../../common/limits.ts';
import { Unreadable } from '../../common/unreadable.ts';
import { parseScripts } from '../parse.ts';
import { walk, type Path, type Tree } from '../paths.ts';
import { filesMeantBy } from '../specifiers.ts';
import { bare, boundNames, dottedName, isFunction, keyName } from '../syntax.ts';

/** What a name stands for in another module. `name` is `*` for the whole of it. */
export interface Imported {
  from: string;
  name: string;
}

/** A name that is declared in `scope`. Without `value` nothing is known about it. */
export interface Binding {
  scope: Node;
  value?: Node | null | undefined;
  /** For a name taken from an object by destructuring, its key. */
  key?: string | undefined;
}

/** A parsed file with its names. */
export interface Module extends Source {
  trees: Tree[];
  pathOf: Map<Node, Path>;
  bindings: Map<string, Binding[]>;
  imports: Map<string, Imported>;
  /** Each exported name with its local name, its expression or where it comes from. */
  exports: Map<string, string | Node | Imported>;
  /** The modules whose every export it passes on. */
  passesOn: string[];
  specifiers: string[];
  /** Names and dotted paths that are assigned to, each with its assignments. */
  assigned: Map<string, Path[]>;
}

/** The file that an import names. `@/` and `~/` are taken to mean `src/`, as they nearly always do. */
export function resolveImport(specifier: string, importer: string, read: ReadFile): string | undefined {
  const aliased = /^[@~]\//.test(specifier);
  if (!aliased && !specifier.startsWith('.')) return undefined;
  const base = aliased ? `src/${specifier.slice(2)}` : path.posix.join(importer, '..', specifier);
  return filesMeantBy(base).find((file) => read(file) !== undefined);
}

/** The module that `require("x")` or `import("x")` names. */
export function requiredBy(expression: Node): string | undefined {
  const node = bare(expression);
  const named =
    node.type === 'ImportExpression'
      ? node.source
      : node.type === 'CallExpression' && dottedName(node.callee) === 'require'
        ? node.arguments[0]
        : undefined;
  return named?.type === 'Literal' && typeof named.value === 'string' ? named.value : undefined;
}

export function parseModule(source: Source): Module | undefined {
  if (refusal(source.file, source.text)) return undefined;
  let trees: Tree[];
  try {
    trees = parseScripts(source).map(walk);
  } catch (error) {
    if (error instanceof Unreadable) return undefined;
    throw error;
  }
  const module: Module = {
    file: source.file,
    text: source.text,
    trees,
    pathOf: new Map(),
    bindings: new Map(),
    imports: new Map(),
    exports: new Map(),
    passesOn: [],
    specifiers: [],
    assigned: new Map(),
  };
  for (const { paths } of trees) for (const found of paths) module.pathOf.set(found.node, found);
  for (const { program, paths, unvisited } of trees) {
    for (const node of [...unvisited, ...paths.map((found) => found.node)]) {
      const required = requiredBy(node);
      if (required) module.specifiers.push(required);
    }
    for (const statement of program.body) noteLinks(module, statement);
    for (const found of paths) noteNames(module, found);
  }
  return module;
}

const nameOf = (node: Node) => (node.type === 'Literal' ? String(node.value) : dottedName(node));

function noteLinks({ imports, exports, passesOn, specifiers }: Module, node: Node): void {
  const from = 'source' in node && node.source?.type === 'Literal' ? String(node.source.value) : undefined;
  if (from) specifiers.push(from);
  if (node.type === 'ImportDeclaration') {
    for (const specifier of node.specifiers) {
      const name =
        specifier.type === 'ImportSpecifier'
          ? nameOf(specifier.imported)
          : specifier.type === 'ImportDefaultSpecifier'
            ? 'default'
            : '*';
      imports.set(specifier.local.name, { from: from!, name });
    }
  } else if (node.type === 'ExportAllDeclaration') {
    if (node.exported) exports.set(nameOf(node.exported), { from: from!, name: '*' });
    else passesOn.push(from!);
  } else if (node.type === 'ExportDefaultDeclaration') exports.set('default', node.declaration);
  else if (node.type === 'ExportNamedDeclaration') {
    for (const { local, exported } of node.specifiers)
      exports.set(nameOf(exported), from ? { from, name: nameOf(local) } : nameOf(local));
    const { declaration } = node;
    const declared =
      declaration?.type === 'VariableDeclaration' ? declaration.declarations : declaration ? [declaration] : [];
    for (const name of declared.flatMap(({ id }) => boundNames(id))) exports.set(name, name);
  }
}

function noteNames(module: Module, found: Path): void {
  const { node } = found;
  const add = <Item>(map: Map<string, Item[]>, name: string, item: Item) => map.getOrInsert(name, []).push(item);
  const bind = (pattern: Node, scope: Node, given?: Node | null, key?: string): void => {
    if (pattern.type === 'Identifier') add(module.bindings, pattern.name, { scope, key, value: given });
    else if (pattern.type === 'AssignmentPattern') bind(pattern.left, scope, pattern.right);
    else if (pattern.type === 'ObjectPattern' && key === undefined) {
      for (const property of pattern.properties) {
        if (property.type === 'Property') bind(property.value, scope, given, keyName(property) ?? '?');
        else bind(property.argument, scope);
      }
    } else for (const name of boundNames(pattern)) add(module.bindings, name, { scope });
  };

  if (node.type === 'VariableDeclarator') bind(node.id, scopeOf(found.parent), node.init);
  if (isFunction(node)) for (const parameter of node.params) bind(parameter, node);
  if (
    (node.type === 'ClassDeclaration' || node.type === 'TSEnumDeclaration' || node.type === 'FunctionDeclaration') &&
    node.id
  ) {
    bind(node.id, scopeOf(found), node);
  }
  if (node.type === 'UpdateExpression') add(module.assigned, dottedName(node.argument), found);
  if (node.type === 'AssignmentExpression') {
    const target = dottedName(node.left);
    add(module.assigned, target, found);
    const exported = target === 'module.exports' ? 'default' : /^(?:module\.)?exports\.([^.]+)$/.exec(target)?.[1];
    if (exported) module.exports.set(exported, node.right);
  }
}

function scopeOf({ parent }: Path): Node {
  return parent.node.type.startsWith('Export') ? parent.parent.node : parent.node;
}

/** The innermost declaration of a name that is in force at an offset. */
export function bindingAt({ bindings }: Module, name: string, offset: number): Binding | undefined {
  return (bindings.get(name) ?? [])
    .filter(({ scope }) => scope.type === 'Program' || (scope.start <= offset && offset < scope.end))
    .sort((a, b) => a.scope.end - a.scope.start - (b.scope.end - b.scope.start))[0];
}
