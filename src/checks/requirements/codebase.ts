import type { Source } from '../../model/mutant.ts';
import type { Landmark, Chart, Charter, ReadFile } from '../../model/chart.ts';

/** The project's files, as the checks of requirements see them. Each is read and charted once. */
export interface Codebase {
  read: ReadFile;
  chart(file: string): Chart | undefined;
  /** Whether a change has left a file unreadable that was readable before. */
  isBroken(changed: Source): boolean;
  tellsOfCrash(file: string, message: string): boolean;
  lineAt(file: string, offset: number): number;
}

export function codebaseOf(read: ReadFile, charterOf: (file: string) => Charter | undefined): Codebase {
  const charts = new Map<string, Chart | undefined>();
  const chart = (file: string) => {
    const text = read(file);
    if (!charts.has(file)) charts.set(file, text === undefined ? undefined : charterOf(file)?.chart({ file, text }));
    return charts.get(file);
  };
  return {
    read,
    chart,
    isBroken: (changed) => chart(changed.file) !== undefined && !charterOf(changed.file)!.chart(changed),
    tellsOfCrash: (file, message) => charterOf(file)?.tellsOfCrash(message) ?? false,
    lineAt: (file, offset) =>
      read(file)!
        .slice(0, offset)
        .split(/\r\n?|\n/).length,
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
