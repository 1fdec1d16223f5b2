import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { checkTests, type TestsJob } from '../checks/tests/check.ts';
import type { TestPlace, TestsResult, TestVerdict } from '../checks/tests/findings.ts';
import type { TestSources } from '../checks/tests/shelf.ts';
import type { Job } from '../engine/job.ts';
import { isInside } from '../host/paths.ts';
import { Problem } from '../model/problem.ts';
import type { Notice } from '../model/result.ts';
import type { Place } from './detect/place.ts';
import { isFile } from './files.ts';
import { checkNumbers } from './job.ts';
import { languageOf } from './languages.ts';
import { sourcesRunBy } from './import-graph.ts';
import { remember } from './last.ts';
import { openProject, type ProjectOptions } from './open.ts';
import { silentBoundariesIn } from './requirements/silent-boundaries.ts';
import { type RunOptions } from './run.ts';
import { parseSelector, type Selector } from './sources/paths.ts';
import { chooseTargets } from './sources/targets.ts';
import { didYouMean } from './suggestion.ts';

export interface TestsOptions extends ProjectOptions, Pick<RunOptions, 'concurrency' | 'onProgress' | 'onNotice'> {
  /** Test files, folders, globs or `file:10-40`, from `cwd`. A leading `!` excludes. */
  paths?: readonly string[];
  /** Only tests whose full title holds one of these, in any letter case. */
  titles?: readonly string[];
  /** Only test files for which this is true. They are relative to the project. It may choose none. */
  chooseFile?(file: string): boolean;
  /** Only tests for which this is true. It may choose none. */
  choose?(test: TestPlace): boolean;
}

export interface Tests extends TestsResult {
  /** `UNJUDGED` if most of the tests are red, or none got a verdict. Findings alone fail nothing. */
  verdict: 'PASS' | 'UNJUDGED';
  obstacle?: Notice;
  counts: Record<TestVerdict, number>;
}

/** Code that the tests import is a helper of theirs only if its path says so. */
const HELPER =
  /(?:^|[/._-])(?:tests?|specs?|testing|helpers?|support|assert\w*|fakes?|mocks?)(?:[/._-]|$)|(?:test|spec)-?(?:util|helper)/i;

/** Says for each test whether it can fail. Rejects with a `Problem` on bad input. */
export async function tests(options: TestsOptions = {}): Promise<Tests> {
  checkNumbers(options);
  const { paths = [], titles = [] } = options;
  if (titles.some((title) => title.trim() === ''))
    throw new Problem('usage', 'The title is empty.', 'Give a part of a title.');
  const { place, project, config, notices } = await openProject(options);
  const selectors = paths.map((given) => parseSelector(given, place.cwd, place));
  const scope = { paths: config.mutate ?? [], typed: false, families: new Set<string>() };
  const targets = chooseTargets(place, { ...scope, onNotice: (notice) => notices.push(notice) });
  for (const notice of notices) options.onNotice?.(notice);

  const result = await checkTests({
    project,
    ...withTestSources(place, (testFiles) => {
      for (const selector of selectors) requireTests(selector, testFiles);
      return targets(testFiles);
    }),
    mayRun: sourcesRunBy(project),
    wantsFile: (file) => isSelected(selectors, ({ matches }) => matches(file)) && options.chooseFile?.(file) !== false,
    wantsTest: (test) => isInRange(test, selectors) && hasTitle(test, titles) && options.choose?.(test) !== false,
    silentBoundaries: await silentBoundariesIn(place, config),
    concurrency: options.concurrency ?? config.concurrency ?? os.availableParallelism(),
    onProgress: options.onProgress,
    signal: options.signal,
  });
  const isChosenByCaller = options.choose !== undefined || options.chooseFile !== undefined;
  if (result.tests.length + result.brokenFiles.length === 0 && !isChosenByCaller) throw nothingChosen(options);

  const counts = { proven: 0, weak: 0, hollow: 0, unjudged: 0 };
  for (const { verdict } of result.tests) counts[verdict] += 1;
  const obstacle = obstacleTo(result);
  const summary: Tests = {
    verdict: obstacle ? 'UNJUDGED' : 'PASS',
    obstacle,
    counts,
    ...result,
    notices: [...notices, ...result.notices],
  };
  const only = [
    ...paths,
    ...titles.map((title) => `titles with "${title}"`),
    ...(isChosenByCaller ? ['some tests'] : []),
  ];
  return remember(place.folder, { command: 'tests', summary }, { only });
}

/** The choice of targets, and with it the test code: what the runners name, and helpers that are not targets. */
export function withTestSources(place: Place, targets: Job['targets']): Pick<TestsJob, 'targets' | 'sources'> {
  const known = { tests: new Set<string>(), sources: new Set<string>() };
  return {
    targets(testFiles) {
      const chosen = targets(testFiles);
      Object.assign(known, { tests: testFiles, sources: new Set(chosen.map(({ file }) => file)) });
      return chosen;
    },
    sources: testSources(place, (file) => !known.sources.has(file) && (known.tests.has(file) || HELPER.test(file))),
  };
}

function testSources({ folder }: Place, isTestCode: (file: string) => boolean): TestSources {
  return (file) => {
    const reader = languageOf(file)?.tests;
    const absolute = path.join(folder, file);
    if (!reader || !isTestCode(file) || !isFile(absolute) || !isInside(folder, fs.realpathSync(absolute)))
      return undefined;
    return { file, text: fs.readFileSync(absolute, 'utf8'), reader };
  };
}

/** The last selector that applies decides. With none that includes, everything is in from the start. */
function isSelected(selectors: Selector[], applies: (selector: Selector) => boolean): boolean {
  const last = selectors.findLast(applies);
  return last ? !last.excludes : selectors.every(({ excludes }) => excludes);
}

function isInRange({ file, line = 0, endLine = line }: TestPlace, selectors: Selector[]): boolean {
  const own = selectors.filter(({ matches, excludes }) => !excludes && matches(file));
  return own.length === 0 || own.some(({ range }) => !range || (range.firstLine <= endLine && line <= range.lastLine));
}

function hasTitle(test: TestPlace, titles: readonly string[]): boolean {
  const plain = (text: string) =>
    text
      .toLowerCase()
      .replaceAll(/\s+(?:>\s+)?/g, ' ')
      .trim();
  return titles.length === 0 || titles.some((title) => plain(test.titles.join(' ')).includes(plain(title)));
}

function requireTests({ given, matches, excludes }: Selector, testFiles: ReadonlySet<string>): void {
  if (excludes || [...testFiles].some(matches)) return;
  const remedy = didYouMean(given, [...testFiles]) ?? 'Name test files. To mutate a source, use `redcheck run`.';
  throw new Problem('usage', `${given} holds no test file that the runner knows.`, remedy);
}

function nothingChosen({ paths = [], titles = [] }: TestsOptions): Problem {
  if (titles.length > 0) {
    const list = titles.map((title) => `"${title}"`).join(' or ');
    return new Problem('usage', `No test has ${list} in its title.`, 'Give a part of a title, as plain text.');
  }
  if (paths.length > 0)
    return new Problem('usage', `There is no test in ${paths.join(' ')}.`, 'Name other files or lines.');
  return new Problem(
    'unjudged',
    'No test can be told apart, or there is no code to mutate.',
    'Red-checking needs Vitest, Jest, Mocha, node:test, `go test` or `dotnet test`: a plain command gives only an exit code.',
  );
}

function obstacleTo({ tests: checked, brokenFiles }: TestsResult): Notice | undefined {
  const judged = checked.filter(({ verdict }) => verdict !== 'unjudged');
  const red = checked.filter((test) => test.red);
  if (red.length > checked.length / 2 || brokenFiles.length > new Set(judged.map(({ file }) => file)).size) {
    const remedy = 'Get the tests green, then run redcheck again.';
    return { message: 'Most of the tests are red with no mutant on, so the result says little.', remedy };
  }
  if (checked.length === 0 || judged.length > 0) return undefined;
  return { message: 'No test got a verdict.', remedy: 'The reason for each is listed.' };
}
