import type { Node } from 'oxc-parser';
import type { Path, Tree } from '../paths.ts';
import { bare, isDirective, isFunction, mentions } from '../syntax.ts';
import { overwrite, wrap, type Edit } from '../../common/edits.ts';
import { Layer } from './layers.ts';
import { BOARD } from './header.ts';

const TAP = `${BOARD}.tap`;
const DEFAULT = `${BOARD}Default`;
const EXPORT_DEFAULT = 'export default';
/** Initial values that may hold functions. */
const HOLDERS = new Set(['ObjectExpression', 'CallExpression', 'NewExpression']);

interface Binding {
  name: string;
  /** The top-level statement that declares it. */
  statement: Node;
  declaration: Node;
  callable: boolean;
}

function bindingOf({ node, parent, owner, frozen, pinned }: Path): Binding[] {
  if (owner || frozen || pinned) return [];
  const declared = node.type === 'VariableDeclarator' ? parent : { node, parent };
  const isExport = declared.parent.node.type.startsWith('Export');
  const statement = isExport ? declared.parent : declared;
  if (statement.parent.node.type !== 'Program') return [];
  const place = { statement: statement.node, declaration: declared.node };
  if (node.type === 'FunctionDeclaration' || node.type === 'ClassDeclaration') {
    return node.id ? [{ ...place, name: node.id.name, callable: true }] : [];
  }
  if (node.type !== 'VariableDeclarator' || node.id.type !== 'Identifier' || !node.init) return [];
  const value = bare(node.init);
  const callable = isFunction(value);
  return callable || HOLDERS.has(value.type) ? [{ ...place, name: node.id.name, callable }] : [];
}

function exportedNames(statement: Node): string[] {
  if (statement.type === 'ExportNamedDeclaration' && !statement.source) {
    return statement.specifiers.flatMap(({ local }) => (local.type === 'Identifier' ? [local.name] : []));
  }
  if (statement.type !== 'ExportDefaultDeclaration') return [];
  const value = bare(statement.declaration);
  return value.type === 'Identifier' ? [value.name] : [];
}

/** Gives a function that is exported by default, and has no name, one by which it can be replaced. */
function namedDefault({ program, text, paths }: Tree): { edits: Edit[]; prologue: string } | undefined {
  const statement = program.body.find((node) => node.type === 'ExportDefaultDeclaration');
  if (!statement || !text.startsWith(EXPORT_DEFAULT, statement.start)) return undefined;
  const { declaration } = statement;
  if (!paths.some(({ node, pinned }) => node === declaration && !pinned)) return undefined;
  const rebound = rebinding([{ name: DEFAULT }]);
  if (declaration.type === 'FunctionDeclaration') {
    const head = /^(?:async )?function ?\*? ?(?=[(<])/.exec(text.slice(declaration.start, declaration.start + 20));
    if (!head) return undefined;
    const span = { start: declaration.start, end: declaration.start + head[0].length };
    return { edits: [overwrite(span, `${head[0]} ${DEFAULT}`)], prologue: rebound };
  }
  if (declaration.type !== 'ArrowFunctionExpression') return undefined;
  const edits = [
    overwrite({ start: statement.start, end: statement.start + EXPORT_DEFAULT.length }, `let ${DEFAULT}=`),
    wrap(statement, '', `;${rebound}${EXPORT_DEFAULT} ${DEFAULT};`, Layer.block),
  ];
  return { edits, prologue: '' };
}

function rebinding(bindings: { name: string }[]): string {
  const assignments = bindings.map(({ name }) => `${name}=${TAP}.wrap(${name})`);
  return bindings.length > 0 ? `${TAP}&&(${assignments.join(',')});` : '';
}

/**
 * Lets a trial that looks for causes put its own wrappers in place of a module's functions while the module loads.
 * In any other trial this costs a few tests of one field for each module, and nothing for each call.
 */
export function taps(tree: Tree, module: number): { edits: Edit[]; prologue: string } {
  const { program, text, framework } = tree;
  const last = program.body.at(-1);
  // The compilers of components give top-level names meanings of their own.
  if (framework || !last || isDirective(last)) return { edits: [], prologue: '' };
  const bindings = tree.paths.flatMap(bindingOf);
  const callables = bindings.filter(({ callable }) => callable);
  const isHoisted = ({ declaration }: Binding) => declaration.type === 'FunctionDeclaration';

  const unnamed = namedDefault(tree);
  const edits = unnamed?.edits ?? [];
  const loosened = new Set<Node>();
  for (const binding of callables.filter((callable) => !isHoisted(callable))) {
    const { statement, declaration } = binding;
    edits.push(wrap(statement, '', `;${rebinding([binding])}`, Layer.block));
    if (declaration.type !== 'VariableDeclaration' || declaration.kind !== 'const' || loosened.has(declaration))
      continue;
    loosened.add(declaration);
    edits.push(overwrite({ start: declaration.start, end: declaration.start + 'const'.length }, 'let  '));
  }

  const listed = new Set(program.body.flatMap(exportedNames));
  const isExported = ({ name, statement, declaration }: Binding) => statement !== declaration || listed.has(name);
  const names = (chosen: Binding[], ...more: string[]) => `{${[...chosen.map(({ name }) => name), ...more].join(',')}}`;
  // A bundler takes a file that names `module` for CommonJS.
  const isCommonJs = mentions(text, 'exports') && !program.body.some(({ type }) => type.startsWith('Export'));
  const parts = [
    module,
    names(bindings.filter(isExported), ...(unnamed ? [`defaultExport:${DEFAULT}`] : [])),
    names(bindings.filter((binding) => !isExported(binding))),
    ...(isCommonJs ? ['typeof module=="object"&&module'] : []),
  ];
  if (bindings.length > 0 || isCommonJs || unnamed)
    edits.push(wrap(last, '', `;${TAP}?.loaded(${parts.join(',')});`, Layer.prologue));
  return { edits, prologue: rebinding(callables.filter(isHoisted)) + (unnamed?.prologue ?? '') };
}
