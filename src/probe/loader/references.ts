import type { Node } from 'oxc-parser';
import { boundNames } from '../bound-names.ts';

export interface Reference {
  name: string;
  start: number;
  end: number;
  /** Where the name cannot simply become a call: in `{ name }`, or at the head of what follows `new`. */
  place: 'plain' | 'shorthand' | 'constructor';
}

/** What a module's code uses that a function has to be given. */
export interface Uses {
  imports: Reference[];
  /** Where each `import(…)` starts. */
  dynamicImports: number[];
  metas: { start: number; end: number }[];
  awaits: boolean;
}

type Maybe = Node | null | undefined;

function children(node: Node): Node[] {
  return Object.values(node)
    .flat()
    .filter((value: Maybe) => typeof value?.type === 'string');
}

/** The names that a statement declares. */
export function declaredBy(node: Maybe): string[] {
  if (node?.type === 'VariableDeclaration') return node.declarations.flatMap(({ id }) => boundNames(id));
  return node?.type === 'FunctionDeclaration' || node?.type === 'ClassDeclaration' ? boundNames(node.id) : [];
}

function hoistedNames(node: Node): string[] {
  if (node.type === 'VariableDeclaration') return node.kind === 'var' ? declaredBy(node) : [];
  return /Statement$|^(SwitchCase|CatchClause)$/.test(node.type) ? children(node).flatMap(hoistedNames) : [];
}

/** The names that a node declares for everything inside it. */
function scopeOf(node: Node): string[] {
  switch (node.type) {
    case 'FunctionDeclaration':
    case 'FunctionExpression':
    case 'ArrowFunctionExpression':
      return [node.id, ...node.params].flatMap(boundNames);
    case 'ClassExpression':
      return boundNames(node.id);
    case 'BlockStatement':
      return node.body.flatMap(declaredBy);
    case 'StaticBlock':
      return [...node.body.flatMap(declaredBy), ...node.body.flatMap(hoistedNames)];
    case 'SwitchStatement':
      return node.cases.flatMap(({ consequent }) => consequent.flatMap(declaredBy));
    case 'ForStatement':
      return declaredBy(node.init);
    case 'ForInStatement':
    case 'ForOfStatement':
      return declaredBy(node.left);
    case 'CatchClause':
      return boundNames(node.param);
    default:
      return [];
  }
}

function without(names: Set<string>, hidden: string[]): Set<string> {
  return hidden.some((name) => names.has(name)) ? new Set([...names].filter((name) => !hidden.includes(name))) : names;
}

function headOf(callee: Node): Node {
  if (callee.type === 'MemberExpression') return headOf(callee.object);
  return callee.type === 'TaggedTemplateExpression' ? headOf(callee.tag) : callee;
}

export function findUses(program: Node, importedNames: Set<string>): Uses {
  const uses: Uses = { imports: [], dynamicImports: [], metas: [], awaits: false };
  const places = new Map<Node, Reference['place']>();

  function visit(node: Maybe, outer: Set<string>, topLevel: boolean): void {
    if (!node) return;
    const visible = without(outer, scopeOf(node));
    switch (node.type) {
      case 'Identifier': {
        const { name, start, end } = node;
        if (visible.has(name)) uses.imports.push({ name, start, end, place: places.get(node) ?? 'plain' });
        return;
      }
      case 'ImportDeclaration':
      case 'ExportAllDeclaration':
      case 'BreakStatement':
      case 'ContinueStatement':
        return;
      case 'ExportNamedDeclaration':
        return visit(node.declaration, visible, topLevel);
      case 'LabeledStatement':
        return visit(node.body, visible, topLevel);
      case 'MetaProperty':
        if (node.meta.name === 'import') uses.metas.push(node);
        return;
      case 'MemberExpression':
        if (node.computed) break;
        return visit(node.object, visible, topLevel);
      case 'Property':
      case 'MethodDefinition':
      case 'PropertyDefinition':
        if (node.computed) break;
        if (node.type === 'Property' && node.shorthand) places.set(node.value, 'shorthand');
        return visit(node.value, visible, topLevel);
      case 'FunctionDeclaration':
      case 'FunctionExpression':
      case 'ArrowFunctionExpression':
        for (const parameter of node.params) visit(parameter, visible, false);
        return visit(node.body, without(visible, node.body ? hoistedNames(node.body) : []), false);
      case 'SwitchStatement':
        visit(node.discriminant, outer, topLevel);
        for (const branch of node.cases) visit(branch, visible, topLevel);
        return;
      case 'NewExpression':
        places.set(headOf(node.callee), 'constructor');
        break;
      case 'ImportExpression':
        uses.dynamicImports.push(node.start);
        break;
      case 'AwaitExpression':
        uses.awaits ||= topLevel;
        break;
      case 'ForOfStatement':
        uses.awaits ||= topLevel && node.await;
        break;
      case 'VariableDeclaration':
        uses.awaits ||= topLevel && node.kind === 'await using';
        break;
    }
    for (const child of children(node)) visit(child, visible, topLevel);
  }

  visit(program, importedNames, true);
  return uses;
}
