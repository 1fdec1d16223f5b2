import type { Failure } from './trial.ts';

/** A value, cut to a size that can be sent between processes. */
export interface Sketch {
  kind:
    | 'nothing'
    | 'boolean'
    | 'number'
    | 'text'
    | 'date'
    | 'list'
    | 'record'
    | 'instance'
    | 'element'
    | 'error'
    | 'function';
  /** A scalar as text, the size of a list, or the class of an instance. */
  value: string;
  parts?: Record<string, Sketch>;
}

/** One run of an assertion. */
export interface Sighting {
  assertion: number;
  /** How often the test had run the same assertion before. */
  turn: number;
  /** By operand. One that was not evaluated has none. */
  values: (Sketch | null)[];
  /**
   * - `open`: it threw, or its operand did.
   * - `pending`: it has its outcome later.
   * - `raised`: the test threw an error of its own.
   * - `failed`: it is known to have failed, and the test may have gone on.
   */
  state: 'open' | 'pending' | 'passed' | 'raised' | 'failed';
}

/** What the assertions of one test saw. */
export interface Trace {
  sightings: Sighting[];
  /** The arguments that the project's code passed to a fake, each as its file, a colon and its offset. */
  faked: string[];
  /** The last error that a handler caught only to fail the test, and how many sightings had come before. */
  caught?: { failure: Failure; after: number };
  /** Another test ran at the same time, so each may have been given the other's sightings. */
  overlapped?: boolean;
}

/** Hands one run of an assertion a near miss in place of one operand. */
export interface Nudge extends Pick<Sighting, 'assertion' | 'turn'> {
  operand: number;
  direction: 1 | -1;
  /** Instead, the operand gains this: as more text, as an element or as a field. */
  adding?: string;
  /** Instead, it is the empty value of its type, or a number that is far too low or too high. */
  absurd?: 'empty' | 'low' | 'high';
}
