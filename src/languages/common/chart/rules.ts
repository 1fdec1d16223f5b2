import type { ProjectFiles } from '../../../model/chart.ts';
import type { Patch, Source, Span } from '../../../model/mutant.ts';
import type { Node, Tree } from '../syntax-tree.ts';
import type { Numbers, Ordering } from './comparisons.ts';
import type { Fork, Logic } from './decisions.ts';

/** A name that is declared in `scope`. */
export interface Binding {
  name: Node;
  scope: Node;
  value?: Node | undefined;
  type?: Node | undefined;
  /** It belongs to a type, so `other.name = 1` may write to it. */
  isMember?: boolean;
}

/** A parsed file with its names. */
export interface Module extends Source, Tree {
  bindings: Map<string, Binding[]>;
  /** The names and members that are written to, by their last name. */
  writes: Map<string, Node[]>;
}

/** A node in its file. */
export interface Located {
  module: Module;
  node: Node;
}

/** A constant. Lengths of time are in milliseconds. */
export interface Amount {
  value: number;
  /** Division drops its fraction. */
  whole?: boolean;
  /** Code for another value of its type, where a bare number would not do. */
  spell?(value: number): string;
}

/** Where a project declares what a file uses without declaring it. Each place is the `scope` of some bindings. */
export interface Homes {
  /** Those in which a bare name is looked for. */
  around(use: Located): Located[];
  /** Those of the package or type with this name. */
  named(name: string, user: Module): Located[];
  /** The files that may hold the tables that a file reads. */
  neighbours(module: Module): Module[];
}

/** How a grammar spells names and the values that they have. */
export interface NameRules {
  /** The types of node for `a.b`, `a[b]`, `a(b)` and `-a`. */
  types: Record<'member' | 'index' | 'call' | 'unary', string>;
  /** The expression under one pair of parentheses or one conversion. */
  unwrapped(node: Node, tree: Tree): Node | undefined;
  bindingsAt(node: Node): Binding[];
  isWritten(target: Node): boolean;
  /** The value that a write gives, if it is the only one that the object will ever have. */
  initialValue?(target: Node): Node | undefined;
  amountOf(node: Node, tree: Tree, evaluate: (inner: Node) => Amount | undefined): Amount | undefined;
  /** The cells of the file's tables and settings, each with the name of its field. */
  cellsOf(module: Module): Iterable<[string, Node]>;
  /** The values of a list or map that is written out. */
  itemsOf(table: Node): Node[];
  homes(project: ProjectFiles, open: (file: string) => Module | undefined): Homes;
}

/** Orderings and sums that are not written with operators, and conditions that are not expressions. */
export interface OtherForms extends Partial<Pick<Logic<Node>, 'connectiveOf' | 'comparedIn'>> {
  orderingAt(node: Node, tree: Tree): Ordering<Node> | undefined;
  sumAt(node: Node, tree: Tree): ReturnType<Numbers<Node>['sumAt']>;
  /** The change that gives the node a value, or without one reverses it. */
  perturbed?(node: Node, tree: Tree, value?: boolean): Omit<Patch, 'file'> | undefined;
}

/** How a grammar spells what a chart shows. */
export interface ChartRules extends NameRules {
  parse(text: string): Tree;
  otherForms: OtherForms;
  /** Whether the parent only encloses the node, as parentheses do. */
  isEnclosed(node: Node): boolean;
  decidesNothing(node: Node): boolean;
  isFunction(node: Node): boolean;
  forkAt(condition: Node, tree: Tree): Fork | undefined;
  isReturned(condition: Node): boolean;
  /** The text of the value that stands for nothing. */
  nothing: RegExp;
  /** The names of calls that answer yes or no, and of those that ask their callback about each item. */
  predicates: RegExp;
  quantifiers: RegExp;
  symbolOf(tree: Tree, node: Node): string;
  /** The body of a function that code outside can call, unless it is empty. */
  exportedBody(node: Node, tree: Tree): Span | undefined;
  /** The name of what a node calls or makes. */
  calleeOf(node: Node, tree: Tree): string | undefined;
  effects: [sort: string, callees: RegExp][];
  /** Matches the message of a slip in the program. */
  slips: RegExp;
  /** Code for another number in the place of a constant, that leaves nothing unused. */
  inPlaceOf?(constant: string, number: string): string;
  spellings(patch: Patch, tree: Tree): Patch[];
}
