import type { Source, Span } from '../../model/mutant.ts';
import type { Outline, Scope, Statement } from '../../model/outline.ts';
import { ignoreComments, type Comment } from './ignore-comments.ts';
import { generatedMark, refusal } from './limits.ts';
import { commentsOf, textOf } from './nodes.ts';
import type { Node, Tree } from './syntax-tree.ts';
import { Unreadable } from './unreadable.ts';

/** A statement that starts at a node. */
export interface Opening {
  kind: Statement['kind'];
  /** Stands for the node's type in the shape, so that two ways of writing one thing read alike. */
  as?: string;
  /** The name of the function or test, which has names of its own. */
  scope?: string;
  /** The text that names a test. To change it is to rename the test. */
  title?: Node;
  /** What a test's declaration says about it besides its title. */
  labels?: string[];
  /** It can keep the tests of other files from running. */
  exclusive?: boolean;
}

/** How the nodes of a grammar make up an outline. */
export interface OutlineRules {
  /** The types of node that add nothing to what they hold. */
  transparent: RegExp;
  /** The types of node that are one name. */
  names: RegExp;
  /** The types of node that are one value, whatever tokens they have. */
  literals: RegExp;
  /** Declared types, modifiers, and tokens that only repeat what their node is. */
  isLeftOut(node: Node, tree: Tree): boolean;
  opening(node: Node, tree: Tree, file: string): Opening | undefined;
  /** The statement that an expression stands for, as the body of `x => x + 1` does. */
  implied?(node: Node, tree: Tree): string | undefined;
  /** The `x` of `this.x`, which means the same as `x` unless a variable hides it. */
  ownMember?(node: Node): Node | undefined;
  /** Whether this name is being declared. */
  declares(name: Node): boolean;
  /** Comments that the compiler obeys. */
  directives?: RegExp;
}

interface Place {
  statement: Statement | undefined;
  scope: Scope;
  inFunction: boolean;
  title?: Node | undefined;
}

const PUNCTUATION = /^(?:[(){}[\],;.:]|=>)$/;

/** Reads an outline, unless the file is refused. To mark a file as generated is to ignore all of it. */
export function outlineUnlessRefused({ file, text }: Source, read: () => Outline | undefined): Outline | undefined {
  const mark = generatedMark(text)?.trim();
  if (mark === undefined) return refusal(file, text) ? undefined : read();
  const start = text.indexOf(mark);
  const ignore = { start, end: start + mark.length, covers: { start: 0, end: text.length } };
  return { statements: [], declares: new Set(), ignores: [ignore] };
}

/** The comments on the lines directly above some code. */
export function commentsAbove({ start }: Span, text: string, comments: Comment[]): string[] {
  const found: string[] = [];
  for (let index = comments.findLastIndex(({ end }) => end <= start); index >= 0; index--) {
    const comment = comments[index]!;
    const lead = text.slice(text.lastIndexOf('\n', comment.start) + 1, comment.start);
    if (!/^[^\S\n]*\n?[^\S\n]*$/.test(text.slice(comment.end, start)) || lead.trim() !== '') break;
    found.unshift(comment.value);
    start = comment.start;
  }
  return found;
}

export function outliner(parse: (text: string) => Tree, rules: OutlineRules): (source: Source) => Outline | undefined {
  return (source) =>
    outlineUnlessRefused(source, () => {
      try {
        return readOutline(source.file, parse(source.text), rules);
      } catch (error) {
        if (error instanceof Unreadable) return undefined;
        throw error;
      }
    });
}

function readOutline(file: string, tree: Tree, rules: OutlineRules): Outline {
  const outline: Outline = { statements: [], declares: new Set(), ignores: ignoreComments(commentsOf(tree)) };

  function open(kind: Statement['kind'], { start, end }: Span, place: Place, shape = ''): Place {
    const statement = { kind, start, end, shape, names: [], marks: [], parent: place.statement, scope: place.scope };
    outline.statements.push(statement);
    return { ...place, statement };
  }

  function write({ statement }: Place, { start }: Span, token: string, name?: string): void {
    if (!statement) return;
    statement.shape += `${token} `;
    if (statement.marks.at(-1) !== start) statement.marks.push(start);
    if (name !== undefined) statement.names.push(name);
  }

  function enter(node: Node, { kind, scope: name, title, labels = [], exclusive }: Opening, outer: Place): Place {
    const hasScope = name !== undefined && (kind === 'test' || !outer.inFunction);
    const scope = hasScope ? { name, declares: new Set<string>() } : outer.scope;
    const inFunction = outer.inFunction || name !== undefined;
    const place = open(kind, node, { ...outer, scope, inFunction, title }, kind === 'test' ? 'test ' : '');
    if (exclusive) place.statement!.exclusive = true;
    if (kind === 'test') place.statement!.labels = [...commentsAbove(node, tree.text, tree.comments), ...labels];
    return place;
  }

  function visitName(node: Node, place: Place): void {
    const name = textOf(tree, node);
    // A function's own name lies in its scope, but belongs to the one around it.
    const isOwnName = place.statement?.start === node.parent!.start && name === place.scope.name;
    if (rules.declares(node)) (place.inFunction && !isOwnName ? place.scope : outline).declares.add(name);
    write(place, node, '_', name);
  }

  function visit(node: Node, outer: Place): void {
    if (rules.isLeftOut(node, tree) || PUNCTUATION.test(node.type)) return;
    const implied = rules.implied?.(node, tree);
    const around = implied ? open('step', node, outer, `${implied} `) : outer;
    const member = rules.ownMember?.(node);
    if (node === outer.title) {
      const name = `title ${textOf(tree, node)}`;
      outline.declares.add(name);
      write(outer, node, '_', name);
    } else if (member && !outer.scope.declares.has(textOf(tree, member)))
      write(around, node, '_', textOf(tree, member));
    else if (rules.names.test(node.type)) visitName(node, around);
    else if (rules.transparent.test(node.type)) for (const child of node.children) visit(child, around);
    else if (rules.literals.test(node.type) || node.children.length === 0)
      write(around, node, textOf(tree, node).replaceAll('\r\n', '\n').replace(/^:=$/, '='));
    else visitBranch(node, around);
    if (implied) around.statement!.shape += ') ';
  }

  function visitBranch(node: Node, outer: Place): void {
    const opening = rules.opening(node, tree, file);
    const place = opening ? enter(node, opening, outer) : outer;
    // A list has no mark of its own, or a line that only opens it would be changed with each of its items.
    if (opening) write(place, node, opening.as ?? node.type);
    else if (place.statement) place.statement.shape += `${node.type} `;
    for (const child of node.children) visit(child, place);
    // With its end marked, `f(g(a), b)` cannot pass for `f(g(a, b))`.
    if (place.statement) place.statement.shape += ') ';
  }

  const top: Place = { statement: undefined, scope: { name: '', declares: new Set() }, inFunction: false };
  const firstCode = tree.root.children[0]?.start ?? Infinity;
  for (const comment of tree.comments)
    if (comment.end <= firstCode && rules.directives?.test(comment.value))
      write(open('step', comment, top), comment, comment.value.trim());
  for (const child of tree.root.children) visit(child, top);
  return outline;
}
