import fs from 'node:fs';
import path from 'node:path';
import type { Target } from '../../engine/job.ts';
import type { Span } from '../../model/mutant.ts';
import { Problem } from '../../model/problem.ts';
import type { Notice } from '../../model/result.ts';
import { Lines } from '../../model/lines.ts';
import type { Place } from '../detect/place.ts';
import { languageOf, LANGUAGES } from '../languages.ts';
import { didYouMean } from '../suggestion.ts';
import { productFiles } from './conventions.ts';
import { listFiles } from './listing.ts';
import { parseSelector, type Range, type Selector } from './paths.ts';

export interface Scope {
  paths: readonly string[];
  /** The paths come from the command line: they start where the user is, and each must match something. */
  typed: boolean;
  families: ReadonlySet<string>;
  /** Files that count even where a .gitignore hides them. */
  tracked?: readonly string[];
  onNotice(notice: Notice): void;
}

/** A selector with the files under its base, whether it matches them or not. */
type Listed = Selector & { files: string[] };

/** Checks the paths at once, and returns the function that chooses the sources when the test files are known. */
export function chooseTargets(place: Place, scope: Scope): (testFiles: ReadonlySet<string>) => Target[] {
  const selectors = scope.paths.map((given) => parseSelector(given, scope.typed ? place.cwd : place.folder, place));
  const startsFromAll = selectors.every(({ excludes }) => excludes);
  const listed = [...(startsFromAll ? [parseSelector('.', place.folder, place)] : []), ...selectors].map(
    (selector) => ({
      ...selector,
      files: candidatesOf(selector, place, scope.tracked),
    }),
  );
  const named = startsFromAll ? [] : listed.filter(({ excludes }) => !excludes);
  if (scope.typed || !named.some(findsCode)) for (const selector of named) requireMatch(selector, place);
  for (const { given } of named.filter((selector) => !findsCode(selector))) {
    scope.onNotice({ message: `${given}, in the configuration's "mutate", matches no source file.` });
  }

  return (testFiles) => {
    const chosen = new Map<string, (Range | undefined)[]>();
    for (const selector of listed) {
      if (selector.excludes) for (const file of [...chosen.keys()].filter(selector.matches)) chosen.delete(file);
      const mayOverrule = !(startsFromAll && selector === listed[0]);
      for (const file of sourcesOf(selector, place, testFiles, mayOverrule)) {
        chosen.getOrInsert(file, []).push(selector.range);
      }
    }
    const targets = [...chosen]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([file, ranges]) => targetOf(file, ranges, place, scope.families))
      // A file with tests in its source is both a test file and product code.
      .filter(({ file, text }) => !testFiles.has(file) || text.includes('import.meta.vitest'));
    if (targets.length > 0) return targets;
    throw scope.paths.length > 0
      ? new Problem(
          'usage',
          `Nothing to mutate: ${scope.paths.join(' ')} holds no source files other than tests.`,
          'Name the code that the tests are about.',
        )
      : new Problem(
          'unjudged',
          'Nothing to mutate: found no source files besides tests, scripts, examples, configuration and build output.',
          'Name the sources, as in `redcheck lib/`, or list them under "mutate" in redcheck.config.json.',
        );
  };
}

function candidatesOf(
  { file, base, excludes }: Selector,
  { folder, root }: Place,
  tracked: readonly string[] = [],
): string[] {
  if (file !== undefined) return [file];
  const start = path.resolve(folder, base);
  if (excludes || !fs.existsSync(start)) return [];
  const unhidden = tracked.filter(
    (known) => known.startsWith(base) && !/(^|\/)\.[^/]*\//.test(known.slice(base.length)),
  );
  return [...new Set([...listFiles(start, root).map((found) => base + found), ...unhidden])];
}

function findsCode({ files, matches }: Listed): boolean {
  return files.some((file) => matches(file) && languageOf(file));
}

function requireMatch(selector: Listed, { folder, root }: Place): void {
  const { given, file, base, files, matches, range } = selector;
  if (!findsCode(selector)) {
    const endings = LANGUAGES.flatMap(({ extensions }) => Object.keys(extensions)).join(', ');
    if (files.some(matches)) {
      throw new Problem(
        'usage',
        `${given} holds no code that redcheck can mutate.`,
        `It reads these files: ${endings}.`,
      );
    }
    const all = listFiles(folder, root);
    const near = didYouMean(
      base.slice(0, -1),
      [...new Set([...all.map(path.posix.dirname), ...all])].filter((known) => `${known}/` !== base),
    );
    throw new Problem('usage', `No file matches ${given}.`, near ?? 'Give a file, a folder, a glob or file:10-40.');
  }
  if (file === undefined || !range) return;
  const { count } = new Lines(fs.readFileSync(path.join(folder, file), 'utf8'));
  if (range.firstLine > count) {
    throw new Problem('usage', `${file} has no line ${range.firstLine}.`, `Choose lines from 1 to ${count}.`);
  }
}

/** A path whose every match would be left out by convention is taken as meant, if `mayOverrule`. */
function sourcesOf(selector: Listed, { folder }: Place, testFiles: ReadonlySet<string>, mayOverrule: boolean) {
  if (selector.excludes) return [];
  const wanted = (file: string) => selector.matches(file) && languageOf(file) !== undefined;
  const usual = productFiles(selector.files, selector.base, folder, testFiles).filter(wanted);
  return usual.length === 0 && mayOverrule ? selector.files.filter(wanted) : usual;
}

function targetOf(
  file: string,
  ranges: (Range | undefined)[],
  { folder }: Place,
  families: ReadonlySet<string>,
): Target {
  const text = fs.readFileSync(path.join(folder, file), 'utf8');
  const spans = ranges.map((range) => (range ? spanOf(range, new Lines(text)) : { start: 0, end: text.length }));
  return {
    file,
    text,
    language: languageOf(file)!,
    wanted: (family, { start, end }) =>
      families.has(family) && spans.some((span) => span.start <= start && end <= span.end),
  };
}

function spanOf({ firstLine, firstColumn, lastLine, lastColumn }: Range, lines: Lines): Span {
  const last = lines.span(lastLine);
  return { start: lines.span(firstLine).start + firstColumn, end: Math.min(last.start + lastColumn, last.end) };
}
