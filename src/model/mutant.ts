/** Offsets in UTF-16 units of a source text, the end exclusive. */
export interface Span {
  start: number;
  end: number;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export interface Source {
  /** Relative to the project, with forward slashes. */
  file: string;
  /** As stored, line ends and byte-order mark included. */
  text: string;
}

/** Text to splice over a span of a file. */
export interface Patch extends Span {
  file: string;
  replacement: string;
}

/** One bit for each kind of value that the baseline can see pass through a site. */
export const ValueKind = {
  nullish: 1,
  boolean: 2,
  number: 4,
  string: 8,
  bigint: 16,
  array: 32,
  /** A plain object. */
  record: 64,
  date: 128,
  promise: 256,
  other: 512,
} as const;

/** How instrumented code turns a mutant on. Both numbers are unique across the files of a run. */
export interface Switch {
  number: number;
  /** The place that asks whether a mutant is on. Mutants of one expression share it, and reach is recorded for it. */
  site: number;
}

export interface Mutant extends Patch {
  /** Made from the file, the enclosing symbol and the change itself, so it survives edits elsewhere. */
  id: string;
  /** StrykerJS's name for the family where it has one. */
  family: string;
  /** A clause that can be followed by "and every test still passes", such as "the division can be deleted". */
  description: string;
  /** The enclosing function, method or declaration, such as `Cart.total`. Empty at the top level. */
  symbol: string;
  /** The smallest statement or condition that holds the change. Survivors that share it share a cause. */
  statement: Span;
  /** The only state in which the change makes a difference, such as "`grams` equals `500`", if the source tells. */
  occasion?: string;
  /** Why the mutant is not worth judging. */
  setAside?: string;
  /** It is judged, but if no test notices it is set aside for this reason rather than reported as a survivor. */
  arid?: string;
  /** Absent where the change cannot be switched in place and must be judged as a real patch. */
  switch?: Switch;
  /** The compiler's complaint, if the change is known not to build. */
  unbuildable?: string;
  /** The mutant makes sense only where the baseline saw this `ValueKind` at its site, and no other but `nullish`. */
  needs?: number;
  /** State left by an earlier test could hide the change, so no test is ever tried against it out of order. */
  orderSensitive?: boolean;
  /** It may change how a package is set up. One that stays loaded would keep the settings of an earlier trial. */
  setsUpPackage?: boolean;
}

export function applyPatch(text: string, { start, end, replacement }: Omit<Patch, 'file'>): string {
  return text.slice(0, start) + replacement + text.slice(end);
}
