import type { Node } from 'oxc-parser';
import { contains, type Source, type Span } from '../../../model/mutant.ts';
import { Unreadable } from '../../common/unreadable.ts';
import { parseScripts } from '../parse.ts';
import { walk, type Path, type Tree } from '../paths.ts';
import { dottedName, isFunction, keyName, type AnyFunction } from '../syntax.ts';

/** The name that a function, class or object goes by. */
function nameOf({ node, parent: { node: holder } }: Path): string | undefined {
  if (holder.type === 'VariableDeclarator' && holder.id.type === 'Identifier') return holder.id.name;
  if (holder.type === 'AssignmentExpression') return dottedName(holder.left).split('.').at(-1);
  if ('key' in holder && 'computed' in holder) return keyName(holder);
  return (node as { id?: { name?: string } | null }).id?.name;
}

/** The parts of a parameter or type that could give away a value, each with what is shown in its place. */
function concealed(node: Node): (Span & { shown: string })[] {
  const { start, end } = node;
  if (node.type === 'AssignmentPattern') return [{ start: node.right.start, end: node.right.end, shown: '…' }];
  if (node.type === 'Decorator') return [{ start, end, shown: '' }];
  if (node.type === 'TSTypeQuery' || node.type === 'TSImportType') return [{ start, end, shown: 'unknown' }];
  if (node.type === 'TSLiteralType' && !('value' in node.literal && /string|boolean/.test(typeof node.literal.value)))
    return [{ start, end, shown: node.literal.type === 'TemplateLiteral' ? 'string' : 'number' }];
  if (node.type === 'TSTemplateLiteralType') return [{ start, end, shown: 'string' }];
  if ('key' in node && 'computed' in node && node.computed)
    return [{ start: node.key.start, end: node.key.end, shown: '…' }];
  return [];
}

function headOf(found: AnyFunction, name: string, tree: Tree): string {
  const comments = tree.comments.map(({ start, end }) => ({ start, end, shown: ' ' }));
  const cuts = [...comments, ...nodesIn(found).flatMap(concealed)].sort((a, b) => a.start - b.start || b.end - a.end);
  const shown = (part: Span | null | undefined) => {
    if (!part) return '';
    let [text, next] = ['', part.start];
    for (const cut of cuts) {
      if (cut.start >= next && contains(part, cut))
        [text, next] = [text + tree.text.slice(next, cut.start) + cut.shown, cut.end];
    }
    return text + tree.text.slice(next, part.end);
  };
  const head = `${name}${shown(found.typeParameters)}(${found.params.map(shown).join(', ')})${shown(found.returnType)}`;
  return `${found.async ? 'async ' : ''}function ${head}`.replace(/\s+/g, ' ');
}

/** The nodes of a function's head. The shared walk passes over types, which matter here. */
function nodesIn({ typeParameters, params, returnType }: AnyFunction): Node[] {
  const values = new Set<unknown>([typeParameters, params, returnType]);
  for (const value of values)
    if (value && typeof value === 'object') for (const inner of Object.values(value)) values.add(inner);
  return [...values].filter((value): value is Node => typeof (value as Node | undefined)?.type === 'string');
}

export function signatureOf(source: Source, name: string): string | undefined {
  const [own, owner] = name.split('.').reverse();
  try {
    for (const tree of parseScripts(source).map(walk)) {
      const named = (wanted: string) => tree.paths.filter((path) => nameOf(path) === wanted).map(({ node }) => node);
      const found = named(own!)
        .filter(isFunction)
        .find((node) => !owner || named(owner).some((outer) => contains(outer, node)));
      if (found) return headOf(found, name, tree);
    }
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
  }
  return undefined;
}
