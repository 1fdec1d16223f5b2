import fs from 'node:fs';
import path from 'node:path';
import { writeAtomically } from '../../host/atomic.ts';
import { keyOf } from '../../checks/requirements/ledger.ts';
import { keysIn } from '../../checks/requirements/ties.ts';
import { isInside, relativePath } from '../../host/paths.ts';
import type { CaseTable } from '../../model/cases.ts';
import { Problem } from '../../model/problem.ts';
import { languageOf, LANGUAGES } from '../languages.ts';
import { openProject, type ProjectOptions } from '../open.ts';
import { projectFiles } from '../project-files.ts';
import { isTestFile } from '../sources/conventions.ts';

export interface Emitted {
  file: string;
  /** The file was there already and is left alone, since it holds the user's calls. */
  kept: boolean;
}

/** A test file of the most usual folder and ending. Those named as tests go before helpers that only lie among them. */
function usualTest(files: string[]): string | undefined {
  const named = files.filter((file) => /(?:[._-](?:test|spec)|[a-z\d](?:Test|Spec))s?\.\w+$/.test(file));
  const kindOf = (file: string) => `${path.posix.dirname(file)} ${path.extname(file)}`;
  const kinds = Map.groupBy(named.length > 0 ? named : files, kindOf);
  return [...kinds.values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

const writerFor = (runner: string) =>
  LANGUAGES.find(({ cases }) => cases?.runners.includes(runner.toLowerCase()))?.cases;

/** Returns a function that writes a table as a test: beside the rule's other tests, or else where most tests are. */
export async function emitter(
  options: ProjectOptions & { out?: string; force?: boolean },
): Promise<(table: CaseTable) => Emitted> {
  const { place, project } = await openProject(options);
  const { folder, root, cwd } = place;
  const files = projectFiles(place);
  const out = options.out === undefined ? undefined : relativePath(folder, path.resolve(cwd, options.out));
  const homes = project.runners.flatMap((runner) => {
    const writer = writerFor(runner.name);
    const isOwn = (file: string) =>
      languageOf(file)?.cases === writer && isInside(path.join(root, runner.folder), path.join(folder, file));
    return writer
      ? { runner, writer, isOwn, tests: files.list().filter((file) => isTestFile(file) && isOwn(file)) }
      : [];
  });
  if (homes.length === 0) {
    throw new Problem(
      'usage',
      `redcheck cannot write tests for ${project.runners[0]!.name}.`,
      'Name a supported runner with --runner, or copy the rows from the table.',
    );
  }

  return (table) => {
    const isNear = (test: string) =>
      out ? path.posix.dirname(test) === path.posix.dirname(out) : keysIn(files.read(test) ?? '').has(keyOf(table.id));
    const { runner, writer, tests } =
      homes.find((home) => (out ? home.isOwn(out) : home.tests.some(isNear))) ?? homes[0]!;
    const usual = usualTest(tests.filter(isNear)) ?? usualTest(tests);
    const neighbour = usual === undefined ? undefined : { file: usual, text: files.read(usual)! };
    const file = out ?? writer.testFile(table.id.toLowerCase().replace(/[^\p{L}\d]+/gu, '-'), usual, files);
    const target = path.resolve(folder, file);
    const kept = fs.existsSync(target) && !options.force;
    if (!kept)
      writeAtomically(
        target,
        writer.test(table, { file, runner: runner.name.toLowerCase(), neighbour, project: files }),
      );
    return { file, kept };
  };
}
