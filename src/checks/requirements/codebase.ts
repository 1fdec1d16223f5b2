import { Lines } from '../../model/lines.ts';
import type { Source } from '../../model/mutant.ts';
import type { Landmark, Chart, Charter, ReadFile } from '../../model/chart.ts';
import type { Outline } from '../../model/outline.ts';

/** The project's files, as the checks of requirements see them. Each is read and charted once. */
export interface Codebase {
  read: ReadFile;
  chart(file: string): Chart | undefined;
  /** Whether a change has left a file unreadable that was readable before. */
  isBroken(changed: Source): boolean;
  tellsOfCrash(file: string, message: string): boolean;
  lineAt(file: string, offset: number): number;
  /** The comments, traits and categories of the test at a line, and of the groups around it. */
  labelsAt(file: string, line: number): string[];
}

export function codebaseOf(
  read: ReadFile,
  charterOf: (file: string) => Charter | undefined,
  outlineOf: (source: Source) => Outline | undefined,
): Codebase {
  const charts = new Map<string, Chart | undefined>();
  const chart = (file: string) => {
    const text = read(file);
    return charts.getOrInsertComputed(file, () =>
      text === undefined ? undefined : charterOf(file)?.chart({ file, text }),
    );
  };
  const lines = new Map<string, Lines>();
  const lineAt = (file: string, offset: number) =>
    lines.getOrInsertComputed(file, () => new Lines(read(file)!)).lineOf(offset);
  const labelled = new Map<string, { first: number; last: number; labels: string[] }[]>();
  function labelsAt(file: string, line: number): string[] {
    const tests = labelled.getOrInsertComputed(file, () => {
      const statements = outlineOf({ file, text: read(file) ?? '' })?.statements ?? [];
      return statements.flatMap(({ start, end, labels = [] }) =>
        labels.length > 0 ? { first: lineAt(file, start), last: lineAt(file, end), labels } : [],
      );
    });
    return tests.flatMap(({ first, last, labels }) => (first <= line && line <= last ? labels : []));
  }
  return {
    read,
    chart,
    isBroken: (changed) => chart(changed.file) !== undefined && !charterOf(changed.file)!.chart(changed),
    tellsOfCrash: (file, message) => charterOf(file)?.tellsOfCrash(message) ?? false,
    lineAt,
    labelsAt,
  };
}

/** Decisions, exported functions and effects, in source order. */
export function landmarksIn(codebase: Codebase, file: string): Landmark[] {
  const { decisions = [], landmarks = [] } = codebase.chart(file) ?? {};
  return [...landmarks, ...decisions].sort((a, b) => a.start - b.start);
}

/** The files given, with all that they import, however indirectly. */
export function withImports(codebase: Codebase, files: Iterable<string>): Set<string> {
  const found = new Set(files);
  for (const file of found) for (const imported of codebase.chart(file)?.imports ?? []) found.add(imported);
  return found;
}
