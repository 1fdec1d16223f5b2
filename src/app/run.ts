import { standingOf } from '../checks/audit/accepted.ts';
import { decide, type Threshold } from '../checks/survivors/outcome.ts';
import { mutationRun } from '../engine/run.ts';
import type { Shard } from '../engine/shards.ts';
import { Problem } from '../model/problem.ts';
import type { Notice, Progress, RunResult } from '../model/result.ts';
import { mutationReport } from '../reports/mutation-report.ts';
import { summarise, type RunSummary } from '../reports/summary.ts';
import { readAccepted } from './accepted-list.ts';
import { checkNumbers, familiesOf, meansOf } from './job.ts';
import { familiesNamed } from './languages.ts';
import { remember } from './last.ts';
import { openMemory } from './memory.ts';
import { openProject, type OpenProject, type ProjectOptions } from './open.ts';
import { REPORT_FILE, writeOutput } from './output.ts';
import { runShard } from './shards.ts';
import { parseSelector } from './sources/paths.ts';
import { chooseTargets } from './sources/targets.ts';
import { version } from './version.ts';

export interface RunOptions extends ProjectOptions {
  /** Files, folders, globs or `file:10-40`, from `cwd`. A leading `!` excludes. */
  paths?: readonly string[];
  /** `all`, `stryker`, or a list of families. */
  mutators?: string | readonly string[];
  /** The number of workers. The default is one for each core. */
  concurrency?: number;
  /** The score below which the verdict is `FAIL`. */
  breakAt?: number;
  /** Report a survivor that the project's TypeScript rejects as `CompileError`, though the tests don't check types. */
  typecheck?: boolean;
  /** `false` ignores earlier results. */
  cache?: boolean;
  /** `false` leaves out the search for why each mutant survived. */
  causes?: boolean;
  /** Judge only this part of the mutants, and leave the verdict to `report`. */
  shard?: Shard;
  onProgress?(progress: Progress): void;
  /** Hears, before any test runs, what detection has to say. The result repeats it. */
  onNotice?(notice: Notice): void;
}

export interface Run extends RunSummary {
  /** Every mutant and every test. */
  result: RunResult;
  /** Present if this is only a part of a run. `file` is what `report` joins. */
  shard?: Shard & { file: string };
}

/** Mutates the project, writes `.redcheck/report.json` and returns what survived. Rejects with a `Problem` on bad input. */
export async function run(options: RunOptions = {}): Promise<Run> {
  checkNumbers(options);
  const opened = await openProject(options);
  const { place, config, notices } = opened;
  const typed = Boolean(options.paths?.length);
  const families = options.mutators ? familiesNamed([options.mutators].flat()) : familiesOf(config);
  const paths = (typed ? options.paths : config.mutate) ?? [];
  const targets = chooseTargets(place, { paths, typed, families, onNotice: (notice) => notices.push(notice) });
  const thresholds = thresholdsOf(options, opened);
  for (const notice of notices) options.onNotice?.(notice);

  // A faulty list is refused before the work, not after it.
  readAccepted(place.folder);
  const began = performance.now();
  const memory = openMemory(place, options);
  const job = { ...meansOf(opened, options), skipsUnrelated: true, targets, memory };
  if (options.shard) return runShard(job, options.shard, opened, options);
  const question = [place.cwd, paths, typed, [...families], job.project.plan, job.checkTypes, job.causes];
  const { value: ran, reused } = await memory.answer('run', question, () => mutationRun(job));
  const anew = reused && { reused: ran.mutants.length, milliseconds: performance.now() - began };
  return conclude({ ...ran, ...anew }, opened, options, thresholds);
}

/** What needs no runner, so that shards can be joined where the tests cannot run. */
type Settled = Omit<OpenProject, 'project'> & { began?: number };

/** Judges a whole run, made here or joined from shards, and saves its reports. */
export function conclude(
  ran: RunResult,
  settled: Settled,
  options: RunOptions,
  thresholds = thresholdsOf(options, settled),
): Run {
  requireMutants(ran);
  const result = { ...ran, notices: [...settled.notices, ...ran.notices, ...saveReport(ran, options, settled)] };
  // A run of some paths need not reach the files of every threshold.
  const inScope = thresholds.filter(
    ({ covers }) => !options.paths?.length || result.mutants.some(({ file }) => covers(file)),
  );
  const list = readAccepted(settled.place.folder);
  const standing = list && standingOf(list, result, !options.paths?.length && !options.mutators);
  const summary = summarise(result, decide(result, inScope, standing), new Set(list?.map(({ id }) => id)));
  const only = [options.paths ?? [], options.mutators ?? []].flat();
  return { ...remember(settled.place.folder, { command: 'run', summary }, { began: settled.began, only }), result };
}

function thresholdsOf(options: RunOptions, { config: { breakAt }, place }: Settled): Threshold[] {
  const overall = options.breakAt ?? (typeof breakAt === 'number' ? breakAt : undefined);
  const scoped = Object.entries(typeof breakAt === 'object' ? breakAt : {}).map(([scope, minimum]) => {
    const { matches, excludes } = parseSelector(scope, place.folder, place);
    return { scope, minimum, covers: (file: string) => matches(file) !== excludes };
  });
  return [...(overall === undefined ? [] : [{ minimum: overall, covers: () => true }]), ...scoped];
}

function requireMutants({ mutants, skipped }: RunResult): void {
  if (mutants.length > 0) return;
  if (skipped.length === 0) {
    throw new Problem(
      'unjudged',
      'Nothing to mutate: the chosen code has no operation to change.',
      'Name other files or lines, or more mutators.',
    );
  }
  const reasons = skipped.map(({ file, line, reason }) => `${line ? `${file}:${line}` : file}  ${reason}`);
  throw new Problem(
    'unjudged',
    ['Nothing to mutate: these files were skipped.', ...reasons].join('\n'),
    'Correct them, or name other files.',
  );
}

/** A report that cannot be saved is no reason to lose the result. */
export function saveReport(
  result: RunResult,
  { runner, command, build }: RunOptions,
  { place, colourBands }: Settled,
  file = REPORT_FILE,
): Notice[] {
  const text = JSON.stringify(mutationReport(result, { version, colourBands, config: { runner, command, build } }));
  try {
    writeOutput(place.folder, file, text);
    return [];
  } catch (error) {
    const { message, remedy } = Problem.from(error);
    return [{ message, remedy: `\`explain\` and \`report\` need what a run keeps there. ${remedy}` }];
  }
}
