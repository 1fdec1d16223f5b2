import type { Node } from 'oxc-parser';
import type { Path, Tree } from './paths.ts';
import { bare, boundNames, dottedName, isFunction, isLoop } from './syntax.ts';

const MUTATING_METHOD =
  /\.(?:push|pop|shift|unshift|splice|sort|reverse|fill|copyWithin|add|delete|clear|assign|set\w*)$/;

/** What a function, with the functions inside it, does to state that outlives its call. */
interface Scope {
  locals: Set<string>;
  /** Locals that hold an object made in this call. */
  fresh: Set<string>;
  /** The end of its last write to anything else. */
  lastWrite: number;
  usesModuleState: boolean;
}

function isFreshObject(node: Node): boolean {
  return node.type === 'ObjectExpression' || node.type === 'ArrayExpression' || node.type === 'NewExpression';
}

function canChange(name: string, init: Node | null, text: string): boolean {
  if (!init) return true;
  const value = bare(init);
  if (value.type === 'Literal') {
    const remembersIndex = 'regex' in value && /[gy]/.test(value.regex.flags);
    return remembersIndex && (text.includes(`${name}.test(`) || text.includes(`${name}.exec(`));
  }
  return isFreshObject(value) || (value.type === 'CallExpression' && dottedName(value.callee) !== 'require');
}

/** The variable or member that a node writes to. A call made for its effect could write anywhere. */
function writtenBy(node: Node, parent: Node): Node | undefined {
  switch (node.type) {
    case 'AssignmentExpression':
      return node.left;
    case 'UpdateExpression':
      return node.argument;
    case 'UnaryExpression':
      return node.operator === 'delete' ? node.argument : undefined;
    case 'CallExpression':
      if (MUTATING_METHOD.test(dottedName(node.callee))) return node.callee;
      return parent.type === 'ExpressionStatement' ? node : undefined;
    case 'ExpressionStatement':
      return /^(?:Chain|Await|Logical|Conditional|New)Expression$/.test(node.expression.type) ? node : undefined;
    default:
      return undefined;
  }
}

function variablesAssignedBy(node: Node, parent: Node): string[] {
  const target = /^For(In|Of)Statement$/.test(node.type) ? Reflect.get(node, 'left') : writtenBy(node, parent);
  return target ? boundNames(bare(target)) : [];
}

function isModuleWrapper({ owner, parent, node }: Path): boolean {
  if (owner || node.type === 'FunctionDeclaration') return false;
  const call = parent.node.type === 'ParenthesizedExpression' ? parent.parent.node : parent.node;
  if (call.type !== 'CallExpression') return false;
  const callee = bare(call.callee);
  return isFunction(callee);
}

function isLocal(written: Node, { locals, fresh }: Scope): boolean {
  const target = bare(written);
  if (target.type === 'Identifier') return locals.has(target.name);
  return target.type === 'MemberExpression' && fresh.has(dottedName(target.object));
}

/**
 * Makes a function that tells whether state left by an earlier test could hide a change at a path.
 * It errs towards yes, which costs only time.
 */
export function orderSensitivity({ paths, text }: Tree): (path: Path) => boolean {
  const scopes = new Map<Path | undefined, Scope>();
  const scopeOf = (owner: Path | undefined): Scope =>
    scopes.getOrInsertComputed(owner, () => {
      const parameters = owner && isFunction(owner.node) ? owner.node.params.flatMap(boundNames) : [];
      return { locals: new Set(parameters), fresh: new Set(), lastWrite: -1, usesModuleState: false };
    });

  // A function that is called on the spot at the top level, as in UMD, is only a wrapper around the module.
  const ownerOf = ({ owner }: Path) => (owner && isModuleWrapper(owner) ? undefined : owner);
  const reassigned = new Set(paths.flatMap(({ node, parent }) => variablesAssignedBy(node, parent.node)));

  const moduleState = new Set<string>();
  const declarationsOfState = new Set<object>();
  for (const path of paths) {
    const [{ node, parent }, owner] = [path, ownerOf(path)];
    if (node.type !== 'VariableDeclarator' || parent.node.type !== 'VariableDeclaration') continue;
    for (const name of boundNames(node.id)) {
      if (owner) scopeOf(owner).locals.add(name);
      if (owner && node.init && node.id.type === 'Identifier' && isFreshObject(bare(node.init)))
        scopeOf(owner).fresh.add(name);
      if (!owner && (reassigned.has(name) || canChange(name, node.init, text))) {
        moduleState.add(name);
        declarationsOfState.add(parent.node);
      }
    }
  }

  for (const path of paths) {
    const [{ node, parent, key }, owner] = [path, ownerOf(path)];
    const written = writtenBy(node, parent.node);
    const isWrite = written !== undefined && !isLocal(written, scopeOf(owner));
    const isName =
      node.type === 'Identifier' && !((key === 'property' || key === 'key') && !Reflect.get(parent.node, 'computed'));
    const usesState = isName && moduleState.has(node.name) && !scopeOf(owner).locals.has(node.name);
    if (isWrite && !owner) scopeOf(undefined).lastWrite = node.end;
    for (let around = owner; around && (isWrite || usesState); around = ownerOf(around)) {
      if (isWrite) scopeOf(around).lastWrite = node.end;
      else scopeOf(around).usesModuleState = true;
    }
  }

  return (path) => {
    // A change can guard or feed any write that comes after it, and in a loop also those before it.
    let earliest = path.statement.start;
    for (let around = path; around.parent !== around; around = around.parent) {
      if (isLoop(around.node)) earliest = around.node.start;
      if (around !== path && (!isFunction(around.node) || isModuleWrapper(around))) continue;
      const scope = scopes.get(isFunction(around.node) ? around : ownerOf(around));
      if (scope && (scope.usesModuleState || scope.lastWrite > earliest)) return true;
    }
    return !ownerOf(path) && declarationsOfState.has(path.statement);
  };
}
