import type { Span } from '../../../model/mutant.ts';
import type { Assertion, Constant } from '../../../model/test-code.ts';
import type { Edit } from '../edits.ts';
import type { Node, Tree } from '../syntax-tree.ts';
import type { Origins } from './origins.ts';

/** `receiver.name(args)` or `name(args)`. */
export interface Call {
  name: string;
  receiver: Node | undefined;
  args: Node[];
}

/** A value that a name is given. */
export interface Write {
  name: Node;
  values: Node[];
  /**
   * - `whole`: the name stands for the value.
   * - `part`: for something in it or made from it, as an element or one of several results is.
   */
  share: 'whole' | 'part';
  /** Where the name is known, if this declares it. */
  scope?: Span | undefined;
  /** It is a parameter, whose value comes from a caller. */
  received?: boolean;
}

/** What an expression that only asks a question asks it about. */
export interface Question {
  /** `equal` and `differ` compare whole values. `other` is anything less, such as a search or a test of type. */
  asks: 'equal' | 'differ' | 'order' | 'other';
  about: Node[];
}

/** An assertion as it is written, in any library. */
export interface Claim extends Pick<Assertion, 'within' | 'later' | 'refusal' | 'hidden'> {
  /** All of its code. */
  span: Span;
  /** How to quote it, if not by its code. */
  text?: string;
  /** Or a condition's required outcome, and then the form follows from how the condition is written. */
  form: Assertion['form'] | boolean;
  /** What it is about, then what that is compared with. */
  values: Node[];
  /** What it is about, where that is no expression. */
  subject?: string;
  /** Code to tell the witness in place of each value, which is then left alone. */
  standIn?: string | undefined;
  /** Makes it report its start and its end. `begin` is the code of the call that starts it. */
  frame(begin: string, number: number): Edit[];
}

export interface TestDeclaration {
  node: Node;
  body: Node;
  title: string | undefined;
  /** The name of its function or method. */
  name?: string;
}

/** What tells the tests of one language from those of another. */
export interface Dialect {
  parse(text: string): Tree;
  /** The code that names the witness. */
  witness: string;
  /** What a file that calls the witness needs. */
  header(tree: Tree): Edit[];

  /** Without parentheses and the like. */
  bare(node: Node): Node;
  callOf(node: Node, tree: Tree): Call | undefined;
  /** What `node` stands to the right of, if it is a member: `a` for `a.b`. */
  holderOf(node: Node): Node | undefined;
  isLiteral(node: Node): boolean;
  /** Whether a call can be put around the expression and leave its meaning as it is. */
  canWrap(node: Node): boolean;
  questionOf(node: Node, tree: Tree): Question | undefined;

  writesAt(node: Node, tree: Tree): Write[];
  /** Whether the node is a name that stands for a value or for what holds values, or a label, or neither. */
  roleOf(node: Node): 'reference' | 'label' | undefined;
  /** Makes a function that says whether an undeclared name is the platform's or a test library's. */
  toolsOf(tree: Tree): (name: string) => boolean;
  /** For a name that is asked for one field of a row of a table: that field in each row. */
  columnOf?(name: Node, origins: Origins): Node[] | undefined;

  claimAt(node: Node, origins: Origins): Claim | undefined;
  /** Settles what depends on the other assertions of the file. */
  review?(claims: Claim[], origins: Origins): void;
  testAt(node: Node, tree: Tree): TestDeclaration | undefined;
  /** The function or method that the node stands in for, and what makes it tell the witness that it was called. */
  fakeAt(node: Node, tree: Tree): { name: string; edits?: Edit[] } | undefined;
  /** Whether code in one test file can use the other without importing it. */
  sharesScope(file: string, other: string): boolean;

  privateNames(tree: Tree): string[];
  constantAt(literal: Node, tree: Tree): Constant | undefined;
}

/** Wrappings of the same code, from the inside out. */
export const Layer = { value: 0, assertion: 1, statement: 2 } as const;
