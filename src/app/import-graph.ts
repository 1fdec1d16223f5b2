import fs from 'node:fs';
import path from 'node:path';
import type { Job, Project } from '../engine/job.ts';
import type { ImportFinder, Language } from '../model/language.ts';
import type { Source } from '../model/mutant.ts';
import { isFile } from './files.ts';
import { languageOf } from './languages.ts';
import { isTestMaterial } from './sources/conventions.ts';
import { listFiles } from './sources/listing.ts';

/** Follows imports without running anything. All paths are relative to `folder`. */
export function importGraph(folder: string, listed: string[], testFiles: ReadonlySet<string>) {
  const isTestCode = (file: string) => testFiles.has(file) || isTestMaterial(file);
  const finders = new Map<Language, ReturnType<ImportFinder> | undefined>();
  const known = new Map<string, string[] | undefined>();
  const read = (file: string): Source => {
    const place = path.join(folder, file);
    return { file, text: languageOf(file) && isFile(place) ? fs.readFileSync(place, 'utf8') : '' };
  };

  function importsOf(source: Source, namedOnly = false): string[] | undefined {
    const language = languageOf(source.file);
    if (!language) return testFiles.has(source.file) ? undefined : [];
    return finders.getOrInsertComputed(language, () => language.importFinder?.(folder, listed, isTestCode))?.(
      source,
      namedOnly,
    );
  }

  /** `isOpen` if any other file may be reached as well. */
  function reachOf(roots: Source[]): { files: Set<string>; isOpen: boolean } {
    const direct = roots.map((root) => importsOf(root));
    const files = new Set([...roots.map(({ file }) => file), ...direct.flatMap((imports) => imports ?? [])]);
    let isOpen = direct.includes(undefined);
    for (const file of files) {
      const imports = known.getOrInsertComputed(file, () => importsOf(read(file)));
      isOpen ||= imports === undefined;
      for (const imported of imports ?? []) files.add(imported);
    }
    return { files, isOpen };
  }
  /** What a file is known to import, whatever else it may run. */
  const namedBy = (file: string) => importsOf(read(file), true) ?? [];
  return { reachOf, namedBy, read };
}

export function sourcesRunBy({ folder, root }: Project): Job['mayRun'] {
  let graph: ReturnType<typeof importGraph> | undefined;
  return (testFiles) => {
    graph ??= importGraph(folder, listFiles(folder, root), new Set());
    const { files, isOpen } = graph.reachOf(testFiles.map(graph.read));
    return (file) => isOpen || files.has(file);
  };
}
