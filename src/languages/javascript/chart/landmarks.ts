import type { Node } from 'oxc-parser';
import type { Landmark } from '../../../model/chart.ts';
import type { Path } from '../paths.ts';
import { dottedName, isFunction } from '../syntax.ts';
import type { Evaluator } from './constants.ts';
import { bindingAt, requiredBy, type Module } from './modules.ts';

const EFFECTS: [sort: string, modules: RegExp][] = [
  ['files', /^(?:fs|fs\/promises|fs-extra|graceful-fs|rimraf)$/],
  ['network', /^(?:https?|http2|net|tls|dgram|dns(?:\/promises)?|undici|axios|got|ky|node-fetch|ws|nodemailer)$/],
  ['processes', /^(?:child_process|cluster|worker_threads|execa|tinyexec|cross-spawn|shelljs)$/],
];
const GLOBAL_EFFECTS: [sort: string, names: RegExp][] = [
  ['network', /^(?:(?:globalThis|window)\.)?(?:fetch|XMLHttpRequest|WebSocket|EventSource|navigator\.sendBeacon)$/],
  ['processes', /^process\.(?:exit|kill)$/],
];

/** The functions that other files can call: exported ones, and the public methods of what is exported. */
export function exportedFunctions(module: Module, { definitionOf }: Evaluator): Landmark[] {
  const found = new Set<Node>();
  const seen = new Set<Node>();
  const take = (expression: Node | null | undefined): void => {
    const { module: home, node } = (expression && definitionOf(module, expression)) ?? {};
    if (home !== module || !node || seen.size === seen.add(node).size) return;
    if (isFunction(node)) found.add(node);
    if (node.type === 'ObjectExpression')
      for (const property of node.properties) take(property.type === 'Property' ? property.value : undefined);
    if (node.type !== 'ClassDeclaration' && node.type !== 'ClassExpression') return;
    for (const member of node.body.body) {
      if ('value' in member && member.key.type !== 'PrivateIdentifier' && member.accessibility !== 'private')
        take(member.value);
    }
  };
  for (const exported of module.exports.values()) {
    if (typeof exported === 'string') take(bindingAt(module, exported, -1)?.value);
    else if ('type' in exported) take(exported);
  }
  return [...found].flatMap((node): Landmark[] => {
    const body = isFunction(node) && node.body;
    const symbol = module.pathOf.get(node)?.symbol || 'default';
    if (!body || (body.type === 'BlockStatement' && body.body.length === 0)) return [];
    return [{ kind: 'function', file: module.file, start: body.start, end: body.end, symbol, label: symbol }];
  });
}

export function effectsIn(module: Module): Landmark[] {
  return [...module.pathOf.values()].flatMap((path): Landmark[] => {
    const { node, symbol } = path;
    if (node.type !== 'CallExpression' && node.type !== 'NewExpression') return [];
    const name = dottedName(node.callee);
    const sort = sortOf(module, name, path);
    return sort
      ? [{ kind: 'effect', file: module.file, start: node.start, end: node.end, symbol, label: `${sort}: ${name}` }]
      : [];
  });
}

function sortOf(module: Module, name: string, { node }: Path): string | undefined {
  const root = name.split('.')[0]!;
  const binding = bindingAt(module, root, node.start);
  const value = binding?.value;
  const from = binding
    ? value && requiredBy(value.type === 'MemberExpression' ? value.object : value)
    : module.imports.get(root)?.from;
  if (from) return EFFECTS.find(([, modules]) => modules.test(from.replace(/^node:/, '')))?.[0];
  return binding ? undefined : GLOBAL_EFFECTS.find(([, names]) => names.test(name))?.[0];
}
