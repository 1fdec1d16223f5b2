import type { Node } from 'oxc-parser';
import type { Outlet } from '../../../model/cause.ts';
import { inWrappers, type Path, type Tree } from '../paths.ts';
import { bare, boundNames, isFunction } from '../syntax.ts';

export type Action = Omit<Outlet, 'site'>;

/** Where a name that some code uses was declared. `foreign` is an import or a global. */
type Origin = 'local' | 'function' | 'parameter' | 'enclosing' | 'module' | 'foreign';

const PROTOTYPES = [String, Array, Map, Set, RegExp, Date, Number, Promise, Function].map(({ prototype }) => prototype);
const BUILT_IN_METHODS = new Set([Object.prototype, ...PROTOTYPES].flatMap(Object.getOwnPropertyNames));
const MUTATORS = new Set('push pop shift unshift splice sort reverse fill set add delete clear'.split(' '));
const PURE_GLOBALS = new Set(['Object', 'Array', 'Reflect', 'Error', 'JSON', 'Math', 'Promise']);
/** Such a call does nothing unless its input is bad. */
const GUARD = /^(?:assert|invariant)/;

/** The name or `this` at the start of a chain of members and calls, and whether the chain enters a private field. */
function rootOf(expression: Node): { name?: string; isPrivate: boolean } {
  let node = bare(expression);
  let isPrivate = false;
  while (node.type === 'MemberExpression' || node.type === 'CallExpression') {
    isPrivate ||= node.type === 'MemberExpression' && node.property.type === 'PrivateIdentifier';
    node = bare(node.type === 'MemberExpression' ? node.object : node.callee);
  }
  return {
    name: node.type === 'Identifier' ? node.name : node.type === 'ThisExpression' ? 'this' : undefined,
    isPrivate,
  };
}

/** Names are resolved by function, not by block, which is near enough for advice. */
function originFinder({ paths }: Tree): (name: string, from: Path) => Origin {
  const scopes = new Map<Path | undefined, Map<string, Origin>>();
  const declare = (owner: Path | undefined, names: string[], origin: Origin) => {
    const scope = scopes.getOrInsert(owner, new Map());
    for (const name of names) scope.set(name, origin);
  };
  for (const path of paths) {
    const { node, owner } = path;
    if (isFunction(node)) declare(path, node.params.flatMap(boundNames), 'parameter');
    if (node.type === 'FunctionDeclaration') declare(owner, boundNames(node.id), 'function');
    if (node.type !== 'VariableDeclarator') continue;
    const value = node.init && bare(node.init);
    // What is unpacked from something else, such as a component's props, came from outside.
    const origin = !owner ? 'module' : node.id.type === 'Identifier' ? 'local' : 'parameter';
    declare(owner, boundNames(node.id), value && isFunction(value) ? 'function' : origin);
  }
  return (name, from) => {
    if (name === 'this') return 'parameter';
    let outlives = false;
    for (let owner = from.owner; owner; owner = owner.owner) {
      const origin = scopes.get(owner)?.get(name);
      if (origin) return origin === 'local' && outlives ? 'enclosing' : origin;
      outlives ||= owner.key !== 'arguments';
    }
    return scopes.get(undefined)?.get(name) ?? 'foreign';
  };
}

/** Makes a function that tells whether a node acts on something that no result, argument or receiver would show. */
export function actionFinder(tree: Tree): (path: Path) => Action | undefined {
  const originOf = originFinder(tree);

  function write(target: Node, path: Path): Action | undefined {
    const { name, isPrivate } = rootOf(target);
    const origin = name && originOf(name, path);
    if (origin === 'module' || origin === 'foreign') return { contained: false };
    return origin === 'enclosing' || isPrivate ? { contained: true } : undefined;
  }

  function call(callee: Node, path: Path): Action | undefined {
    const { name } = rootOf(callee);
    if (!name || PURE_GLOBALS.has(name) || GUARD.test(name)) return undefined;
    const isMethod = callee.type === 'MemberExpression';
    const called = !isMethod ? name : callee.property.type === 'Identifier' && !callee.computed && callee.property.name;
    if (!called) return undefined;
    if (isMethod && BUILT_IN_METHODS.has(called)) return MUTATORS.has(called) ? write(callee.object, path) : undefined;
    const origin = originOf(name, path);
    if (origin === 'function' || origin === 'local') return undefined;
    if (origin === 'parameter' || origin === 'enclosing') return { callee: called, contained: true };
    const { type } = inWrappers(path).parent.node;
    const isForEffect = type === 'ExpressionStatement' || type === 'AwaitExpression';
    return isForEffect ? { callee: called, contained: false } : undefined;
  }

  return (path) => {
    const { node, owner } = path;
    if (!owner) return undefined;
    if (node.type === 'CallExpression') return call(bare(node.callee), path);
    if (node.type === 'AssignmentExpression') return write(node.left, path);
    const writes = node.type === 'UpdateExpression' || (node.type === 'UnaryExpression' && node.operator === 'delete');
    return writes ? write(node.argument, path) : undefined;
  };
}
