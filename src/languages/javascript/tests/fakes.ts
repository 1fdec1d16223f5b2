import type { Node } from 'oxc-parser';
import { isModuleExports } from '../mutators/literals.ts';
import type { Path, Tree } from '../paths.ts';
import { bare, dottedName, isFunction, keyName } from '../syntax.ts';

const MAKES_FAKE = /^(?:(?:vi|vitest|jest|(?:\w+\.)?mock)\.fn|(?:sinon|sandbox)\.(?:stub|spy|fake))\b/;
const REPLACES_METHOD = /(?:^|\.)(?:spyOn|mock\.method|stub|replace)$/;
const PROGRAMS_FAKE = /^mock(?:Return|Resolved|Rejected|Implementation)/;

/** How the name is listed a second time if a mocked module's factory supplies it. */
export const asImport = (name: string) => `import ${name}`;

const lastName = (node: Node) => dottedName(node).split('.').at(-1)!;

function isFakeValue(expression: Node, text: string): boolean {
  const node = bare(expression);
  return node.type === 'CallExpression' && MAKES_FAKE.test(text.slice(node.start, node.start + 40));
}

function fakeAt({ node, parent }: Path, text: string): string | undefined {
  switch (node.type) {
    case 'Property':
      if (parent.node.type !== 'ObjectExpression' || isModuleExports(parent.parent.node)) return undefined;
      return isFunction(node.value) || isFakeValue(node.value, text) ? keyName(node) : undefined;
    case 'MethodDefinition':
      return node.kind === 'method' ? keyName(node) : undefined;
    case 'VariableDeclarator': {
      const { init } = node;
      const isCanned = init?.type === 'ArrowFunctionExpression' && init.body.type === 'Literal';
      return init && (isCanned || isFakeValue(init, text)) ? lastName(node.id) : undefined;
    }
    case 'AssignmentExpression': {
      if (/^(?:module\.)?exports\b/.test(dottedName(node.left))) return undefined;
      const isReplaced = node.left.type === 'MemberExpression' && isFunction(bare(node.right));
      return isReplaced || isFakeValue(node.right, text) ? lastName(node.left) : undefined;
    }
    case 'CallExpression': {
      const { callee, arguments: args } = node;
      if (callee.type === 'MemberExpression' && PROGRAMS_FAKE.test(lastName(callee))) {
        const target = bare(callee.object);
        const isCast = target.type === 'CallExpression' && lastName(target.callee) === 'mocked';
        return lastName((isCast && target.arguments[0]) || target);
      }
      const [holder, method] = args;
      const isReplaced = REPLACES_METHOD.test(dottedName(callee)) && holder?.type !== 'Literal';
      return isReplaced && method?.type === 'Literal' && typeof method.value === 'string' ? method.value : undefined;
    }
    default:
      return undefined;
  }
}

/** The names of the functions and methods for which a test file makes stand-ins, by hand or with a library. */
export function fakesIn({ paths, text, unvisited }: Tree): string[] {
  // The factory of a mocked module is not walked, since nothing may be written into it.
  const inFactories = unvisited
    .filter(({ type }) => type === 'CallExpression')
    .flatMap(({ start, end }) => [
      ...text.slice(start, end).matchAll(/([\w$]+)\s*:\s*(?:(?:vi|jest)\.fn\b|async\b|\()/g),
    ])
    .flatMap(([, name]) => [name, asImport(name!)]);
  const names = [...paths.map((path) => fakeAt(path, text)), ...inFactories];
  return [...new Set(names)].filter((name): name is string => name !== undefined && name !== '?');
}
