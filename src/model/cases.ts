import type { ProjectFiles } from './chart.ts';
import type { Source } from './mutant.ts';

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** A value at the edge of a limit that a rule states. */
export interface BoundaryCase {
  /** The rule's own words for the limit. */
  limit: string;
  /** In the rule's unit. */
  value: number;
  /** Whether those words take the value in. */
  applies: boolean;
}

export interface Example {
  input: Json;
  expected: Json;
  why: string;
}

/** Cases that were drawn from a rule with no sight of its code or tests. */
export interface CaseTable {
  id: string;
  rule: string;
  /** sha256 of the rule. The table is stale once the ledger words the rule otherwise. */
  wording: string;
  signature?: string | undefined;
  /** The model that added to it. */
  model?: string | undefined;
  /** sha256 of all that its author saw: the model's whole prompt, or else the rule. */
  digest: string;
  cases: BoundaryCase[];
  examples: Example[];
  /** What the wording leaves open. */
  questions: string[];
}

/** Where a table's test goes. */
export interface TestSetting {
  file: string;
  runner: string;
  neighbour: Source | undefined;
  project: ProjectFiles;
}

/** What a language does for case tables. */
export interface CaseWriter {
  /** The runners for which it writes tests, in lower case. */
  runners: readonly string[];
  /** A function's name, parameters and types, with no body, comment or default value. `name` may be `Class.method`. */
  signature(source: Source, name: string): string | undefined;
  /** Where a test with this name belongs. `neighbour` is a test file of the project. */
  testFile(name: string, neighbour: string | undefined, project: ProjectFiles): string;
  /** A table-driven test that fails until the user has filled in its calls. It follows the neighbour's habits. */
  test(table: CaseTable, setting: TestSetting): string;
}
