import { visitorKeys, type Node } from 'oxc-parser';
import type { Source } from '../../model/mutant.ts';
import type { Outline, Scope, Statement } from '../../model/outline.ts';
import { Unreadable } from '../common/unreadable.ts';
import { importsOf, isExclusive, membersDeclaredBy, testCallIn, variablesDeclaredBy } from './declarations.ts';
import { ignoreComments } from '../common/ignore-comments.ts';
import { commentsOf } from './comments.ts';
import { commentsAbove, outlineUnlessRefused } from '../common/outline.ts';
import { parseScripts } from './parse.ts';
import { NEVER_RUNS, TYPE_FIELDS, walk } from './paths.ts';
import { boundNames, dottedName, isFunction, isString, isWrapper, type NodeOf } from './syntax.ts';

/** Syntax that adds nothing to what it holds. */
const TRANSPARENT =
  /^(Program|BlockStatement|ClassBody|ChainExpression|EmptyStatement|Export(Named|Default)Declaration)$/;
const DECLARATION = /Declaration$|Definition$|^TSEnumMember$/;
const STEP = /Statement$|^SwitchCase$/;
/** The fields, other than children, that change what a node does. */
const TRAITS = ['operator', 'prefix', 'computed', 'optional', 'async', 'generator', 'delegate', 'await', 'static'];

interface Place {
  statement: Statement | undefined;
  scope: Scope;
  inFunction: boolean;
  /** The title of the test that is being declared. */
  title?: Node;
}

function tokenOf(node: Node): string {
  if (node.type === 'Literal')
    return typeof node.value === 'string' ? JSON.stringify(node.value) : String(node.value ?? node.raw);
  if (node.type === 'TemplateElement') return JSON.stringify(node.value.cooked);
  if (node.type === 'JSXText') return node.value.trim().replaceAll(/\s+/g, ' ');
  if (node.type === 'IfStatement') return node.alternate ? 'if else' : 'if';
  const fields = node as unknown as Record<string, unknown>;
  // With the number of its parts, `f(g(a), b)` cannot pass for `f(g(a, b))`.
  const parts =
    fields.arguments ??
    fields.properties ??
    (node.type === 'ArrayExpression' && node.elements.filter((element) => !isRow(element)));
  const traits = TRAITS.map((trait) => (fields[trait] === true ? trait : fields[trait] || '')).join('');
  return `${isFunction(node) ? 'function' : node.type}${traits}${Array.isArray(parts) ? parts.length : ''}`;
}

const isRow = (node: Node | null) => node?.type === 'ObjectExpression' || node?.type === 'ArrayExpression';

export function outlineOf(source: Source): Outline | undefined {
  return outlineUnlessRefused(source, () => {
    try {
      return readOutline(source);
    } catch (error) {
      if (error instanceof Unreadable) return undefined;
      throw error;
    }
  });
}

function readOutline(source: Source): Outline {
  const { text } = source;
  const outline: Outline = { statements: [], declares: new Set(), ignores: [] };

  function open(kind: Statement['kind'], { start, end }: Node, place: Place, shape = ''): Place {
    const statement = { kind, start, end, shape, names: [], marks: [], parent: place.statement, scope: place.scope };
    outline.statements.push(statement);
    return { ...place, statement };
  }

  function write({ statement }: Place, { start }: Node, token: string, name?: string): void {
    if (!statement || token === '') return;
    statement.shape += `${token} `;
    statement.marks.push(start);
    if (name !== undefined) statement.names.push(name);
  }

  function openTest(node: Node, call: NodeOf<'CallExpression'>, outer: Place): Place {
    const [title] = call.arguments;
    const name = `title ${text.slice(title!.start + 1, title!.end - 1)}`;
    const scope = { name: `${outer.scope.name} ${name}`, declares: new Set<string>() };
    const place = open('test', node, { ...outer, scope, inFunction: true });
    place.statement!.exclusive = isExclusive(call, text);
    if (!isString(title!)) return place;
    outline.declares.add(name);
    write(place, title!, '_', name);
    return { ...place, title };
  }

  function openFunction(node: Node, outer: Place): Place {
    const owner = outer.statement?.names[0] ?? '';
    const name = ('id' in node && node.id && dottedName(node.id)) || owner;
    const scope = outer.inFunction ? outer.scope : { name, declares: new Set<string>() };
    if (isFunction(node)) for (const parameter of node.params.flatMap(boundNames)) scope.declares.add(parameter);
    return open('signature', node, { ...outer, scope, inFunction: true });
  }

  function enter(node: Node, parent: Node, key: string, outer: Place): Place {
    const call = node.type === 'ExpressionStatement' || key === 'body' ? testCallIn(node) : undefined;
    if (call) return openTest(node, call, outer);
    if (isFunction(node)) return openFunction(node, outer);
    if (DECLARATION.test(node.type) && !/^(init|left)$/.test(key)) return open('declaration', node, outer);
    if (key === 'params' && node.type === 'AssignmentPattern') return open('signature', node, outer);
    if (STEP.test(node.type)) return open('step', node, outer);
    return parent.type === 'ArrayExpression' && isRow(node) ? open('row', node, outer) : outer;
  }

  function visit(node: Node, parent: Node, key: string, outer: Place): void {
    for (const name of membersDeclaredBy(node)) if (name) outline.declares.add(`.${name}`);
    for (const name of variablesDeclaredBy(node)) (outer.inFunction ? outer.scope : outline).declares.add(name);
    const imports = importsOf(node, text);
    for (const shape of imports ?? []) open('declaration', node, outer, shape);
    if (node.type === 'ImportDeclaration' && !imports) open('step', node, outer, node.source.value);
    if (imports || NEVER_RUNS.has(node.type) || node === outer.title) return;

    if (node.type === 'PrivateIdentifier') return write(outer, node, '_', `.#${node.name}`);
    if (node.type === 'Identifier' || node.type === 'JSXIdentifier') {
      const isMember = /^(key|property)$/.test(key) && !Reflect.get(parent, 'computed');
      return write(outer, node, '_', isMember || parent.type === 'TSEnumMember' ? `.${node.name}` : node.name);
    }
    const isTransparent = TRANSPARENT.test(node.type) || isWrapper(node);
    const place = isTransparent ? outer : enter(node, parent, key, outer);
    if (!isTransparent) write(place, node, tokenOf(node));
    const fields = node as unknown as Record<string, Node | (Node | null)[] | null | undefined>;
    for (const field of visitorKeys[node.type] ?? []) {
      if (TYPE_FIELDS.has(field)) continue;
      for (const child of [fields[field]].flat()) {
        if (!child) continue;
        const isResult = field === 'body' && isFunction(node) && child.type !== 'BlockStatement' && !testCallIn(child);
        const within = isResult ? open('step', child, place, 'ReturnStatement ') : place;
        visit(child, node, field, within);
      }
    }
  }

  // The walk refuses code that is nested too deeply to visit.
  for (const tree of parseScripts(source).map(walk)) {
    const scope = { name: '', declares: new Set<string>() };
    const first = outline.statements.length;
    visit(tree.program, tree.program, '', { statement: undefined, scope, inFunction: false });
    const commented = commentsOf(tree);
    outline.ignores.push(...ignoreComments(commented));
    for (const test of outline.statements.slice(first).filter(({ kind }) => kind === 'test'))
      test.labels = commentsAbove(test, text, commented.comments);
  }
  return outline;
}
