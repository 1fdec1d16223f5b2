import type { Drift } from '../../checks/requirements/drift.ts';
import type { Judgement } from '../../checks/requirements/judgement.ts';
import type { Notice } from '../../model/result.ts';
import type { MutationReport } from '../mutation-report.ts';
import type { Result } from '../results.ts';
import type { PageReceipt } from './data.ts';

/** A command's last answer, and what has become of the project since. */
export type Kept<Command extends 'run' | 'tests' | 'audit'> = Result<Command> & {
  began: number;
  only: readonly string[];
  /** Code and settings that were saved or deleted after it began. */
  changed: string[];
};

export interface Ledger {
  requirements: (Judgement & { receipt?: PageReceipt })[];
  drift?: Drift[];
}

/** What the commands have left in a project. The page is a pure function of it. */
export interface Material {
  project: string;
  version: string;
  time: number;
  run?: Kept<'run'> & { report: MutationReport };
  /** The last run was only this part of one. */
  shard?: { index: number; count: number };
  tests?: Kept<'tests'> & { texts: [file: string, text: string][] };
  audit?: Kept<'audit'> & { report?: MutationReport };
  /** If it was the last command. */
  gate?: Result<'gate'>['summary'];
  /** A notice says why the project's ledger could not be read. */
  ledger?: Ledger | Notice;
}

export const ledgerOf = ({ ledger }: Material) => (ledger && 'requirements' in ledger ? ledger : undefined);
