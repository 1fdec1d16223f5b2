import type { Cause } from '../model/cause.ts';
import type { Judged, RunResult, Status } from '../model/result.ts';
import { Lines, type Position } from '../model/lines.ts';

export interface ReportedMutant {
  id: string;
  mutatorName: string;
  description: string;
  location: { start: Position; end: Position };
  replacement: string;
  status: Status;
  statusReason?: string;
  static?: boolean;
  killedBy?: string[];
  coveredBy: string[];
  /** Present where more tests reach the mutant than `coveredBy` lists. */
  coveredByCount?: number;
  cause?: Cause;
}

/** A report in the format of mutation-testing-report-schema. */
export interface MutationReport {
  schemaVersion: '2';
  framework: { name: 'redcheck'; version: string };
  thresholds: { high: number; low: number };
  /** What `explain` needs to run the tests as this run did. */
  config: Record<string, unknown>;
  files: Record<string, { language: string; source: string; mutants: ReportedMutant[] }>;
  testFiles: Record<string, { tests: { id: string; name: string; location?: { start: Position } }[] }>;
}

export interface ReportContext {
  version: string;
  config: MutationReport['config'];
  colourBands?: MutationReport['thresholds'];
}

/** Mutants times tests can run to tens of millions, so the lists of covering tests share this many entries. */
const COVERAGE_ENTRIES = 500_000;
const FEWEST_COVERING_TESTS = 10;
const LONGEST_REASON = 500;

export function mutationReport({ sources, mutants, tests }: RunResult, context: ReportContext): MutationReport {
  const shortIds = new Map(tests.map(({ id }, index) => [id, String(index)]));
  const shorten = (ids: readonly string[]) => ids.flatMap((id) => shortIds.get(id) ?? []);
  const longestList = Math.max(FEWEST_COVERING_TESTS, Math.floor(COVERAGE_ENTRIES / mutants.length));
  const lists = new Map<readonly string[], string[]>();

  function reported(mutant: Judged, lines: Lines): ReportedMutant {
    const { reachedBy, killedBy, reason, cause } = mutant;
    return {
      id: mutant.id,
      mutatorName: mutant.family,
      description: mutant.description,
      location: { start: lines.position(mutant.start), end: lines.position(mutant.end) },
      replacement: mutant.replacement,
      status: mutant.status,
      statusReason: (reason ?? mutant.setAside)?.slice(0, LONGEST_REASON),
      static: mutant.loadTime || undefined,
      killedBy: killedBy === undefined ? undefined : shorten([killedBy]),
      coveredBy: lists.getOrInsertComputed(reachedBy, () => shorten(reachedBy.slice(0, longestList))),
      coveredByCount: reachedBy.length > longestList ? reachedBy.length : undefined,
      cause: cause?.kind === 'unchecked' ? { ...cause, tests: shorten(cause.tests) } : cause,
    };
  }

  const mutantsByFile = Map.groupBy(mutants, ({ file }) => file);
  const files = sources.map(({ file, text, language }) => {
    const lines = new Lines(text);
    const ofFile = (mutantsByFile.get(file) ?? []).map((mutant) => reported(mutant, lines));
    return [file, { language, source: text, mutants: ofFile }] as const;
  });
  const testFiles = [...Map.groupBy(tests, ({ file }) => file)].map(([file, ofFile]) => {
    const described = ofFile.map(({ id, titles, line }) => ({
      id: shortIds.get(id)!,
      name: titles.join(' > '),
      location: line ? { start: { line, column: 1 } } : undefined,
    }));
    return [file, { tests: described }] as const;
  });
  return {
    schemaVersion: '2',
    framework: { name: 'redcheck', version: context.version },
    thresholds: context.colourBands ?? { high: 80, low: 60 },
    config: context.config,
    files: Object.fromEntries(files),
    testFiles: Object.fromEntries(testFiles),
  };
}
