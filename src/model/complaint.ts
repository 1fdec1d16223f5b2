/** An error that a compiler reports. */
export interface Complaint {
  /** Relative to the root of the copy. */
  file: string;
  /** In the text as it was written to the copy, whatever its line directives say. */
  line: number;
  /** From 1, in the units that the language's compiler counts. */
  column: number;
  /** With the compiler's code for it, if it has one, as in `CS0165: Use of …`. */
  message: string;
}

/** Instrumented text of a language whose compiler has the last word on what can be switched. */
export interface Amendable {
  /**
   * Withdraws or rewrites what the complaints about the latest text blame, and gives the new text. Nothing if there is
   * nothing left to withdraw. A withdrawn mutant loses its `switch`, and is marked if it is `unbuildable`.
   */
  amend?(complaints: Complaint[]): string | undefined;
}
