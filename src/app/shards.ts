import path from 'node:path';
import type { Job } from '../engine/job.ts';
import { mutationRun } from '../engine/run.ts';
import { checkShard, type Shard, shareOf } from '../engine/shards.ts';
import { digestOf, digestOfPath } from '../host/digest.ts';
import type { Judged, RunResult } from '../model/result.ts';
import { mutationReport } from '../reports/mutation-report.ts';
import { summarise } from '../reports/summary.ts';
import type { Place } from './detect/place.ts';
import type { OpenProject } from './open.ts';
import { REPORT_FILE, writeOutput } from './output.ts';
import type { Run, RunOptions } from './run.ts';
import { isCodeOrSetting } from './sources/inputs.ts';
import { listFiles } from './sources/listing.ts';
import { version } from './version.ts';

/** What a shard adds to its mutation report, so that `report` can check it and join it. */
export interface ShardRecord extends Shard {
  /** What all shards of a run have in common, each under the words that name it in a refusal. */
  common: Record<string, string | number>;
  /** The digests of the project's code and settings, and of the other files that the tests read. */
  files: Record<string, string>;
  options: Pick<RunOptions, 'paths' | 'mutators' | 'breakAt' | 'typecheck' | 'runner' | 'command' | 'build'>;
  /** Where each of its mutants stands in the whole run. */
  ranks: [id: string, rank: number][];
  /** Each list holds indices of `result.tests`. */
  reach: number[][];
  result: Omit<RunResult, 'mutants'> & { mutants: (Omit<Judged, 'reachedBy'> & { reach: number })[] };
}

export const checksumOf = (record: ShardRecord) => digestOf(JSON.stringify(record));

/** Judges one machine's share of the mutants. A part has no verdict of its own, so it passes if it is written. */
export async function runShard(job: Job, shard: Shard, opened: OpenProject, given: RunOptions): Promise<Run> {
  checkShard(shard);
  const ranks = new Map<string, number>();
  const read = new Set<string>();
  const ran = await mutationRun({
    ...job,
    // All mutants are dealt, since which of them fit depends on what this machine's baseline saw.
    async choose(fit, { mutants, suites }, lab) {
      for (const [rank, { id }] of mutants.entries()) ranks.set(id, rank);
      for (const { inputs } of suites) if (inputs !== 'all') for (const file of inputs) read.add(lab.inProject(file));
      const own = new Set(shareOf(mutants, shard));
      return fit.filter((mutant) => own.has(mutant));
    },
  });

  const { paths, mutators, breakAt, typecheck, runner, command, build } = given;
  const options = { paths, mutators, breakAt, typecheck, runner, command, build };
  const testFiles = new Set([...ran.tests, ...ran.brokenFiles].map(({ file }) => file));
  const common = {
    version,
    'number of shards': shard.count,
    options: digestOf(JSON.stringify(options)),
    mutants: digestOf([...ranks.keys()].join()),
    sources: digestOf(JSON.stringify(ran.sources)),
    'test files': digestOf([...testFiles].sort().join('\0')),
  };
  const record = { ...shard, common, options, files: digestsOf(opened.place, read), ...packed(ran, ranks) };
  const report = mutationReport(ran, { version, colourBands: opened.colourBands, config: { runner, command, build } });
  const file = `.redcheck/shard-${shard.index}-of-${shard.count}.json`;
  const text = JSON.stringify({ ...report, shard: record, checksum: checksumOf(record) });
  for (const name of [file, REPORT_FILE]) writeOutput(opened.place.folder, name, text);

  const notice = {
    message: `This is shard ${shard.index} of ${shard.count}, written to ${file}.`,
    remedy: '`redcheck report FILES` joins the shards and judges the whole run.',
  };
  const result = { ...ran, notices: [...opened.notices, ...ran.notices, notice] };
  return { ...summarise(result, { verdict: 'PASS', thresholds: [] }), shard: { ...shard, file }, result };
}

/** Other files, such as a log of the shard's own output, may differ. */
function digestsOf({ folder, root }: Place, read: Set<string>): Record<string, string> {
  const matters = (file: string) => read.has(file) || isCodeOrSetting(file);
  const digest = (file: string) => digestOfPath(path.join(folder, file), { anyLineEnds: true }).slice(0, 16);
  return Object.fromEntries(
    listFiles(folder, root)
      .filter(matters)
      .map((file) => [file, digest(file)]),
  );
}

/** Many mutants are reached by the same tests, so each list is stored once. */
function packed(result: RunResult, ranks: Map<string, number>): Pick<ShardRecord, 'ranks' | 'reach' | 'result'> {
  const indices = new Map(result.tests.map(({ id }, index) => [id, index]));
  const lists = new Map<string, number>();
  const mutants = result.mutants.map(({ reachedBy, ...mutant }) => {
    const list = JSON.stringify(reachedBy.map((id) => indices.get(id)));
    return { ...mutant, reach: lists.getOrInsert(list, lists.size) };
  });
  return {
    ranks: mutants.map(({ id }) => [id, ranks.get(id)!]),
    reach: [...lists.keys()].map((list) => JSON.parse(list)),
    result: { ...result, mutants },
  };
}
