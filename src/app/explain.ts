import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { ReplayJob } from '../engine/job.ts';
import { replay } from '../engine/replay.ts';
import { isInside } from '../host/paths.ts';
import type { Patch } from '../model/mutant.ts';
import { Problem } from '../model/problem.ts';
import { testName, type TestName } from '../model/result.ts';
import { explainCause } from '../reports/cause.ts';
import { diffOf } from '../reports/diff.ts';
import type { Explanation } from '../reports/explanation.ts';
import { Lines } from '../model/lines.ts';
import type { MutationReport, ReportedMutant } from '../reports/mutation-report.ts';
import type { TestSettings } from './detect/project.ts';
import { isFile, readJson } from './files.ts';
import { enter, languageOf } from './languages.ts';
import { mutantNamed, withId } from './mutant-id.ts';
import { openProject, type ProjectOptions } from './open.ts';
import { AUDIT_FILE, REPORT_FILE } from './output.ts';

interface Recorded {
  id: string;
  file: string;
  source: string;
  mutant: ReportedMutant;
}

const RUN_AGAIN = 'Run `redcheck` again for a fresh list.';

/** Shows one mutant of the last run, and replays it as a real patch in a scratch copy. `id` may be a unique prefix. */
export async function explain(id: string, options: ProjectOptions = {}): Promise<Explanation> {
  const { folder } = await enter(options.cwd);
  const report = lastReport(folder, id);
  const recorded = mutantNamed(recordedIn(report), id);
  if (!recorded)
    throw new Problem('usage', `The last run has no mutant ${id}.`, 'Give an id that it printed in brackets.');
  const { file, mutant } = recorded;
  const text = presentText(folder, file);
  const patch = presentPatch(recorded, text);

  const earlier = report.config as TestSettings;
  const { runner, command } = options.runner || options.command ? options : earlier;
  const { project, config } = await openProject({
    cwd: folder,
    runner,
    command,
    build: options.build ?? earlier.build,
  });
  const recordedTests = testsOf(report);
  const recordedKiller = recordedTests.get(mutant.killedBy?.[0] ?? '');
  const isLikelySurvivor = mutant.status === 'Survived' || mutant.status === 'NoCoverage';
  const concurrency = config.concurrency ?? os.availableParallelism();
  const job = { project, patch, isLikelySurvivor, concurrency, signal: options.signal };
  const { verdict, tests } = await replayFrom(recordedKiller?.file, job);

  const lines = new Lines(text);
  const killer = tests.find((test) => test.id === verdict.killedBy);
  return {
    id: mutant.id,
    file,
    line: lines.lineOf(patch.start),
    family: mutant.mutatorName,
    description: mutant.description,
    cause: mutant.cause && explainCause(mutant.cause, (test) => recordedTests.get(test)),
    diff: diffOf(lines, patch),
    tests: mutant.coveredBy.flatMap((test) => recordedTests.get(test) ?? []),
    testCount: mutant.coveredByCount ?? mutant.coveredBy.length,
    sourceChanged: text !== recorded.source,
    recorded: {
      status: mutant.status,
      reason: mutant.statusReason,
      killedBy: recordedKiller,
    },
    replayed: { status: verdict.status, reason: verdict.reason, killedBy: killer && testName(killer) },
  };
}

/** One file can show a kill, but only the whole suite can show a survivor. */
async function replayFrom(likelyKiller: string | undefined, job: ReplayJob): ReturnType<typeof replay> {
  const first = likelyKiller === undefined ? undefined : await replay({ ...job, testFiles: [likelyKiller] });
  return first?.verdict.status === 'Killed' ? first : replay(job);
}

/** The last run's or the last audit's: the later of those that know the mutant. */
function lastReport(folder: string, id: string): MutationReport {
  const reports = [REPORT_FILE, AUDIT_FILE]
    .map((file) => path.join(folder, file))
    .filter(isFile)
    .sort((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs)
    .map((file) => readJson(file, RUN_AGAIN) as Partial<MutationReport> | null);
  const report =
    reports.find(
      (one) => one?.framework?.name === 'redcheck' && withId(recordedIn(one as MutationReport), id).length > 0,
    ) ?? reports[0];
  if (report === undefined) {
    throw new Problem(
      'usage',
      `There is no earlier run to explain: ${REPORT_FILE} is missing.`,
      'Run `redcheck` first.',
    );
  }
  if (report?.framework?.name !== 'redcheck')
    throw new Problem('usage', `${REPORT_FILE} is not redcheck's report.`, RUN_AGAIN);
  return report as MutationReport;
}

function recordedIn({ files }: MutationReport): Recorded[] {
  return Object.entries(files).flatMap(([file, { source, mutants }]) =>
    mutants.map((mutant) => ({ id: mutant.id, file, source, mutant })),
  );
}

function presentText(folder: string, file: string): string {
  const absolute = path.resolve(folder, file);
  if (isInside(folder, absolute) && isFile(absolute)) return fs.readFileSync(absolute, 'utf8');
  throw new Problem('unjudged', `${file} is no longer in the project.`, RUN_AGAIN);
}

function presentPatch({ file, source, mutant }: Recorded, text: string): Patch {
  if (text === source) {
    const lines = new Lines(source);
    const { start, end } = mutant.location;
    return { file, start: lines.offset(start), end: lines.offset(end), replacement: mutant.replacement };
  }
  const mutated = languageOf(file)?.mutate({ file, text }, { wanted: () => true, firstNumber: 1 });
  if (mutated && 'reason' in mutated)
    throw new Problem('unjudged', `${file} can no longer be mutated: ${mutated.reason}`, 'Correct it and try again.');
  const moved = mutated?.mutants.find(({ id }) => id === mutant.id);
  if (moved) return moved;
  throw new Problem(
    'unjudged',
    `${file} has changed since the last run, and the code of mutant ${mutant.id} is gone.`,
    RUN_AGAIN,
  );
}

function testsOf({ testFiles }: MutationReport): Map<string, TestName> {
  return new Map(
    Object.entries(testFiles).flatMap(([file, { tests }]) =>
      tests.map(({ id, name, location }) => [id, { file, line: location?.start.line, name }] as const),
    ),
  );
}
