import { createRequire } from 'node:module';
import type { ExportDefaultDeclaration, ImportAttribute, ModuleExportName, Program } from 'oxc-parser';
import { declaredBy, findUses } from './references.ts';

export interface Request {
  specifier: string;
  attributes: Record<string, string>;
}

/** An export of one of a module's requests, or without a name, its namespace. */
export interface Binding {
  request: number;
  name?: string;
}

/** Text put in place of a stretch of the source. No edit adds or removes a line. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

/**
 * An ES module as the body of a function that returns a generator. Up to its `yield` the generator only hands over a
 * getter for each of `locals` and a way to give it one for each of `imports`; so, as in a real module, functions are
 * hoisted across a cycle, bindings are live, and one that is read too early throws.
 */
export interface RewrittenModule {
  body: string;
  edits: Edit[];
  requests: Request[];
  imports: Binding[];
  locals: string[];
  forwards: Map<string, Binding>;
  /** The requests of `export *`. */
  stars: number[];
  awaits: boolean;
}

/** As long as the keyword that it replaces. */
export const DYNAMIC_IMPORT = '$mport';
const META = '$$meta';
const DEFAULT = '$$default';
const getterOf = (name: string) => '$$_' + name;

const require = createRequire(import.meta.url);

function parse(file: string, source: string, sourceType: 'module' | 'commonjs'): Program {
  // Loaded on demand, since most CommonJS projects never need it.
  const { parseSync } = require('oxc-parser') as typeof import('oxc-parser');
  const { program, errors } = parseSync(file, source, { lang: 'js', sourceType });
  if (errors[0]) throw new SyntaxError(`${errors[0].message} in ${file}`);
  return program;
}

function apply(source: string, edits: Edit[]): string {
  edits.sort((a, b) => a.start - b.start || a.end - b.end);
  const pieces = edits.map((edit, index) => source.slice(edits[index - 1]?.end ?? 0, edit.start) + edit.text);
  return pieces.join('') + source.slice(edits.at(-1)?.end ?? 0);
}

const redirectImport = (start: number): Edit => ({ start, end: start + 'import'.length, text: DYNAMIC_IMPORT });
const nameOf = (name: ModuleExportName) => (name.type === 'Identifier' ? name.name : name.value);

/** Points a CommonJS module's `import(…)` at the loader. Every column stays where it was. */
export function rewriteScript(file: string, source: string): string {
  if (!/\bimport\s*(\(|\/[*/])/.test(source)) return source;
  return apply(source, findUses(parse(file, source, 'commonjs'), new Set()).dynamicImports.map(redirectImport));
}

export function rewriteModule(file: string, source: string): RewrittenModule {
  const program = parse(file, source, 'module');
  const edits: Edit[] = source.startsWith('#!') ? [{ start: 0, end: 2, text: '//' }] : [];
  const requests: Request[] = [];
  const imports = new Map<string, Binding>();
  const locals = new Map<string, string>();
  const forwards = new Map<string, Binding>();
  const stars: number[] = [];
  let naming = '';

  const replace = (start: number, end: number, text: string) => {
    edits.push({ start, end, text: text + source.slice(start, end).replace(/[^\n]/g, '') });
  };
  const request = (specifier: string, attributes: ImportAttribute[]) => {
    const entries = attributes.map(({ key, value }) => [nameOf(key), value.value]);
    return requests.push({ specifier, attributes: Object.fromEntries(entries) }) - 1;
  };

  function exportDefault({ start, end, declaration }: ExportDefaultDeclaration): void {
    const [declared] = declaredBy(declaration);
    locals.set('default', declared ?? DEFAULT);
    if (declared) return replace(start, declaration.start, ';');
    if (declaration.type === 'FunctionDeclaration') {
      const head = `;${declaration.async ? 'async ' : ''}function${declaration.generator ? '*' : ''} ${DEFAULT}`;
      const toParameters = /^(?:\/\*[^]*?\*\/|\/\/.*|[^(])*/.exec(source.slice(declaration.start, declaration.end));
      naming = `({}).constructor.defineProperty(${DEFAULT}, 'name', { value: 'default' });`;
      return replace(start, declaration.start + toParameters![0].length, head);
    }
    // The property gives an anonymous function or class the name `default`.
    replace(start, declaration.start, `;const ${DEFAULT} = { default: `);
    replace(declaration.end, end, ' }.default;');
  }

  for (const node of program.body) {
    if (node.type === 'ImportDeclaration') {
      const from = request(node.source.value, node.attributes);
      for (const item of node.specifiers) {
        const name = item.type === 'ImportSpecifier' ? nameOf(item.imported) : 'default';
        imports.set(item.local.name, {
          request: from,
          name: item.type === 'ImportNamespaceSpecifier' ? undefined : name,
        });
      }
      replace(node.start, node.end, ';');
    } else if (node.type === 'ExportAllDeclaration') {
      const from = request(node.source.value, node.attributes);
      if (node.exported) forwards.set(nameOf(node.exported), { request: from });
      else stars.push(from);
      replace(node.start, node.end, ';');
    } else if (node.type === 'ExportNamedDeclaration') {
      const from = node.source && request(node.source.value, node.attributes);
      for (const name of declaredBy(node.declaration)) locals.set(name, name);
      for (const { local, exported } of node.specifiers) {
        if (from === null) locals.set(nameOf(exported), nameOf(local));
        else forwards.set(nameOf(exported), { request: from, name: nameOf(local) });
      }
      replace(node.start, node.declaration?.start ?? node.end, ';');
    } else if (node.type === 'ExportDefaultDeclaration') {
      exportDefault(node);
    }
  }
  for (const [exported, local] of locals) {
    const binding = imports.get(local);
    if (!binding) continue;
    forwards.set(exported, binding);
    locals.delete(exported);
  }

  const uses = findUses(program, new Set(imports.keys()));
  edits.push(...uses.dynamicImports.map(redirectImport));
  for (const { start, end } of uses.metas) replace(start, end, META);
  for (const { name, start, end, place } of uses.imports) {
    const read = `${getterOf(name)}()`;
    replace(start, end, { plain: read, shorthand: `${name}: ${read}`, constructor: `(${read})` }[place]);
  }

  const getters = [...imports.keys()].map(getterOf);
  const prelude = [
    `return ${uses.awaits ? 'async ' : ''}function* ($$define, ${META}, ${DYNAMIC_IMPORT}) { 'use strict';`,
    ...getters.map((getter) => `let ${getter};`),
    `$$define([${[...locals.values()].map((local) => `() => ${local}`)}],`,
    `($$all) => { ${getters.map((getter, index) => `${getter} = $$all[${index}];`).join('')} });`,
    `${naming} yield;`,
  ];
  edits.unshift({ start: 0, end: 0, text: prelude.join('') });
  return {
    body: `${apply(source, edits)}\n}`,
    edits,
    requests,
    imports: [...imports.values()],
    locals: [...locals.keys()],
    forwards,
    stars,
    awaits: uses.awaits,
  };
}
