import fs from 'node:fs';
import path from 'node:path';
import { writeAtomically } from '../../host/atomic.ts';
import { isInside, relativePath } from '../../host/paths.ts';
import type { CaseTable } from '../../model/cases.ts';
import { Problem } from '../../model/problem.ts';
import { languageOf, LANGUAGES } from '../languages.ts';
import { openProject, type ProjectOptions } from '../open.ts';
import { isTestFile } from '../sources/conventions.ts';
import { listFiles } from '../sources/listing.ts';

export interface Emitted {
  file: string;
  /** The file was there already and is left alone, since it holds the user's calls. */
  kept: boolean;
}

/** A test file of the most usual folder and ending. Those named as tests go before helpers that only lie among them. */
function usualTest(files: string[]): string | undefined {
  const named = files.filter((file) => /[._-](?:test|spec)s?\.\w+$/i.test(file));
  const kinds = new Map<string, string[]>();
  for (const file of named.length > 0 ? named : files) {
    const kind = `${path.posix.dirname(file)} ${path.extname(file)}`;
    kinds.set(kind, [...(kinds.get(kind) ?? []), file]);
  }
  return [...kinds.values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

/** Returns a function that writes a table as a test for the project's runner, beside its other tests. */
export async function emitter(
  options: ProjectOptions & { out?: string; force?: boolean },
): Promise<(table: CaseTable) => Emitted> {
  const { place, project } = await openProject(options);
  const { folder, root, cwd } = place;
  const writerFor = (runner: string) =>
    LANGUAGES.find(({ cases }) => cases?.runners.includes(runner.toLowerCase()))?.cases;
  const runner = project.runners.find(({ name }) => writerFor(name));
  if (!runner) {
    throw new Problem(
      'usage',
      `redcheck cannot write tests for ${project.runners[0]!.name}.`,
      'Name a supported runner with --runner, or copy the rows from the table.',
    );
  }
  const writer = writerFor(runner.name)!;
  const usual = usualTest(
    listFiles(folder, root).filter(
      (file) =>
        isTestFile(file) &&
        languageOf(file)?.cases === writer &&
        isInside(path.join(root, runner.folder), path.join(folder, file)),
    ),
  );
  const neighbour = usual ? { file: usual, text: fs.readFileSync(path.join(folder, usual), 'utf8') } : undefined;

  return (table) => {
    const name = table.id.toLowerCase().replace(/[^\p{L}\d]+/gu, '-');
    const target = options.out ? path.resolve(cwd, options.out) : path.join(folder, writer.testFile(name, usual));
    const file = relativePath(folder, target);
    const kept = fs.existsSync(target) && !options.force;
    if (!kept) writeAtomically(target, writer.test(table, { file, runner: runner.name.toLowerCase(), neighbour }));
    return { file, kept };
  };
}
