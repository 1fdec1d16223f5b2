import fs from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import type { Eval } from '../../checks/evals/declaration.ts';
import { outputSubject, testSubject, traceSubject, type Subject } from '../../checks/evals/subjects.ts';
import { parseJson } from '../../checks/evals/traces.ts';
import { Lab } from '../../engine/lab.ts';
import { isInside } from '../../host/paths.ts';
import { printedBy } from '../../host/printed.ts';
import { startShell } from '../../host/shell.ts';
import { Problem } from '../../model/problem.ts';
import type { Place } from '../detect/place.ts';
import { isFile, readDataFile } from '../files.ts';
import type { TestsOptions } from '../tests.ts';

export type GatherOptions = Omit<TestsOptions, 'paths' | 'titles' | 'choose' | 'chooseFile'>;

const SECONDS_FOR_AN_OUTPUT = 120;

const tidy = (text: string) => text.replace(/\r\n?/g, '\n').trim();

/** Their text goes to a model, so a file of the project may not name one outside it. */
function filesOf(patterns: string[], { folder, root }: Place): { file: string; text: string }[] {
  const files = patterns.flatMap((given) => {
    const pattern = given.replaceAll('\\', '/');
    const leaves = new Problem('usage', `${given} leads outside the project.`, 'Keep what is judged in the project.');
    if (!isInside(root, path.resolve(folder, pattern))) throw leaves;
    const found = isFile(path.resolve(folder, pattern))
      ? [pattern]
      : globSync(pattern, { cwd: folder, ignore: ['**/node_modules/**'] }).sort();
    if (found.length === 0)
      throw new Problem('usage', `No file matches ${given}.`, "Give a path from the project's folder.");
    if (found.some((file) => !isInside(root, fs.realpathSync(path.resolve(folder, file))))) throw leaves;
    return found;
  });
  return [...new Set(files)].map((file) => ({ file, text: tidy(readDataFile(folder, file)) }));
}

/** Runs the command once for each input, in a scratch copy. */
function outputsOf(
  { run, inputs }: Eval,
  { folder, root }: Place,
  signal: AbortSignal | undefined,
): Promise<Subject[]> {
  return Lab.use({ folder, root, runners: [] }, signal, async (lab) => {
    const copy = lab.freshCopy();
    const subjects: Subject[] = [];
    for (const input of inputs ?? [undefined]) {
      const written = input === undefined ? undefined : JSON.stringify(input);
      const lane = { ...copy, env: { ...copy.env, REDCHECK_INPUT: written } };
      const printed = await printedBy(startShell(lane, lab.inCopy('.'), run!), SECONDS_FOR_AN_OUTPUT, lab.signal);
      const subject = outputSubject(written ?? 'output', 'text' in printed ? tidy(printed.text) : '', input);
      if ('failure' in printed) subject.settled = { verdict: 'unjudged', reason: `The command ${printed.failure}` };
      subjects.push(subject);
      copy.repair();
    }
    return subjects;
  });
}

async function testsOf(paths: string[], { folder }: Place, options: GatherOptions): Promise<Subject[]> {
  const [{ tests }, { testTexts }] = await Promise.all([import('../tests.ts'), import('../test-text.ts')]);
  const checked = await tests({ ...options, cwd: folder, paths });
  const textOf = testTexts(folder, checked.tests);
  const broken = checked.brokenFiles.map(({ file, message }): Subject => {
    return { name: file, material: {}, value: null, settled: { verdict: 'unjudged', reason: message } };
  });
  // A test that is skipped, or beyond the reach of mutation, is not the eval's business. One that is red is.
  const live = checked.tests.filter(({ verdict, red }) => red || verdict !== 'unjudged');
  return [...broken, ...live.map((test) => testSubject(test, textOf(test)))];
}

export async function subjectsOf(declared: Eval, place: Place, options: GatherOptions): Promise<Subject[]> {
  const { tests, run, outputs, output, input, traces, trace } = declared;
  if (tests) return testsOf(tests, place, options);
  if (run) return outputsOf(declared, place, options.signal);
  if (outputs) return filesOf(outputs, place).map(({ file, text }) => outputSubject(file, text));
  if (traces)
    return filesOf(traces, place).map(({ file, text }) =>
      traceSubject(file, text ? parseJson(text) : undefined, declared),
    );
  return [trace === undefined ? outputSubject('output', output!, input) : traceSubject('trace', trace, declared)];
}
