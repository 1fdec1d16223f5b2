import type { Command } from 'commander';
import type { Outcome } from '../checks/survivors/outcome.ts';
import type { Result } from '../reports/results.ts';
import type { Display } from '../reports/text.ts';

/** What a command has to say. */
export interface Answer {
  verdict: Outcome;
  /** Printed under `--json`. */
  data: unknown;
  text(display: Display): string;
  /** The text is for another program, and nothing else may be printed with it. */
  isDocument?: boolean;
  /** The run that it has put together from shards. */
  joined?: Result;
}

/** A command's work. It loads what it needs only when called, so that `--help` stays quick. */
export type Work = (signal: AbortSignal) => Promise<Answer | undefined>;

/** Adds a command to the program. When the command line chooses it, it hands over its work. */
export type Subcommand = (program: Command, choose: (work: Work) => void) => void;
