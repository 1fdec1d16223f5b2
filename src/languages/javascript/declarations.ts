import type { Node } from 'oxc-parser';
import { bare, boundNames, dottedName, isFunction, isString, keyName, type NodeOf } from './syntax.ts';

/** The runners' own names, those that projects give to tests with fixtures, and what may follow either. */
const TEST_CALL =
  /^(?:(?:\w+\.)?(?:[fx]?(?:it|test|describe)|specify|suite|context)|\w+Test)(?:\.(?:only|skip|todo|each|for|concurrent|sequential|shuffle|failing|fails|skipIf|runIf|prop))*$/;

/** `it.each(rows)` for `it.each(rows)('title', body)` is named `it.each`. */
function calleeName(node: Node): string {
  if (node.type === 'CallExpression') return calleeName(node.callee);
  if (node.type === 'MemberExpression') return `${calleeName(node.object)}.${dottedName(node.property)}`;
  return node.type === 'TaggedTemplateExpression' ? calleeName(node.tag) : dottedName(node);
}

/** The call with which a statement or an expression declares a test or a group of tests. */
export function testCallIn(node: Node): NodeOf<'CallExpression'> | undefined {
  if (node.type === 'ExpressionStatement') return testCallIn(node.expression);
  const call = bare(node.type === 'AwaitExpression' ? node.argument : node);
  if (call.type !== 'CallExpression' || !TEST_CALL.test(calleeName(call))) return undefined;
  const [first, second] = call.arguments;
  return call.arguments.some(isFunction) || (second && isString(first!)) ? call : undefined;
}

/** Whether a test keeps the others from running. */
export function isExclusive(call: NodeOf<'CallExpression'>, text: string): boolean {
  const options = text.slice(call.arguments[0]!.end, call.arguments.at(-1)!.start);
  return /^f(?:it|describe)\b|\.only\b/.test(calleeName(call)) || /\bonly:/.test(options);
}

/** The names that a statement takes from a module, each with all that says which thing it is. */
export function importsOf(node: Node, text: string): string[] | undefined {
  const code = ({ start, end }: Node) => text.slice(start, end).replaceAll(/['"\s]/g, '');
  if (node.type === 'ImportDeclaration' && node.specifiers.length > 0)
    return node.specifiers.map((specifier) => `${code(specifier)} ${node.source.value}`);
  if (node.type !== 'VariableDeclaration' || node.declarations.length > 1) return undefined;
  const { id, init } = node.declarations[0]!;
  const isRequire = init?.type === 'CallExpression' && dottedName(init.callee) === 'require';
  return isRequire && id.type === 'ObjectPattern'
    ? id.properties.map((part) => `${code(part)} ${code(init)}`)
    : undefined;
}

export function membersDeclaredBy(node: Node): (string | undefined)[] {
  switch (node.type) {
    case 'MethodDefinition':
    case 'PropertyDefinition':
    case 'TSPropertySignature':
    case 'TSMethodSignature':
      return [keyName(node)];
    case 'Property':
      return isFunction(node.value) ? [keyName(node)] : [];
    case 'TSEnumMember':
      return [dottedName(node.id)];
    case 'TSParameterProperty':
      return boundNames(node);
    case 'AssignmentExpression':
      return [/(?:^this|exports|prototype)\.([^.]+)$/.exec(dottedName(node.left))?.[1]];
    case 'TSInterfaceDeclaration':
      return node.body.body.flatMap(membersDeclaredBy);
    case 'TSTypeAliasDeclaration':
      return node.typeAnnotation.type === 'TSTypeLiteral' ? node.typeAnnotation.members.flatMap(membersDeclaredBy) : [];
    default:
      return [];
  }
}

export function variablesDeclaredBy(node: Node): string[] {
  if (node.type === 'VariableDeclarator') return boundNames(node.id);
  if (node.type === 'CatchClause') return boundNames(node.param);
  if (node.type !== 'ImportDeclaration')
    return node.type.endsWith('Declaration') && 'id' in node ? boundNames(node.id) : [];
  return node.specifiers.flatMap((specifier) =>
    specifier.type === 'ImportSpecifier' && dottedName(specifier.imported) !== specifier.local.name
      ? specifier.local.name
      : [],
  );
}
