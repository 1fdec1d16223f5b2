import fs from 'node:fs';
import path from 'node:path';
import { globSync, isDynamicPattern } from 'tinyglobby';
import { joinShards } from '../engine/shards.ts';
import { relativePath } from '../host/paths.ts';
import { Problem } from '../model/problem.ts';
import type { RunResult } from '../model/result.ts';
import type { RunSummary } from '../reports/summary.ts';
import { loadConfig } from './config/load.ts';
import type { Place } from './detect/place.ts';
import { isFile, readJson } from './files.ts';
import { checkNumbers } from './job.ts';
import { conclude } from './run.ts';
import { checksumOf, type ShardRecord } from './shards.ts';
import { version } from './version.ts';

interface Found {
  /** As the user would name it. */
  name: string;
  shard: ShardRecord;
  checksum: string;
}

const RUN_AGAIN = 'Run that shard again.';
const RUN_ALIKE = 'Run every shard from one commit, with the same redcheck, paths and options.';

/** Joins the shards in some files, folders or globs, and judges them as one run. */
export async function join(given: readonly string[], place: Place, breakAt: number | undefined): Promise<RunSummary> {
  checkNumbers({ breakAt });
  const records = everyPart(given.flatMap((word) => shardsAt(word, place.cwd)));
  const ranks = new Map(records.flatMap((record) => record.ranks));
  const ran = joinShards(records.map(unpacked), ({ id }) => ranks.get(id)!);
  const { options } = records[0]!;
  // The shards ran elsewhere, perhaps before this checkout was made.
  const settled = { ...(await loadConfig(place.folder)), place, began: Date.now() };
  const { result: _, ...summary } = conclude(ran, settled, { ...options, breakAt: breakAt ?? options.breakAt });
  return summary;
}

function filesAt(word: string, cwd: string): string[] {
  const place = path.resolve(cwd, word);
  const options = { absolute: true, dot: true, ignore: ['**/node_modules/**', '**/cache/**'] };
  if (isFile(place)) return [place];
  if (fs.existsSync(place)) return globSync('**/*.json', { ...options, cwd: place }).sort();
  if (isDynamicPattern(word)) return globSync(word.replaceAll('\\', '/'), { ...options, cwd }).sort();
  throw new Problem('usage', `There is no file ${word}.`, 'Name what `redcheck run --shard k/n` wrote.');
}

function shardsAt(word: string, cwd: string): Found[] {
  const found = filesAt(word, cwd).flatMap((file): Found[] => {
    const name = relativePath(cwd, file);
    const { shard, checksum } = Object(readJson(file, RUN_AGAIN));
    if (!shard?.common) return [];
    if (checksum === checksumOf(shard)) return [{ name, shard, checksum }];
    throw new Problem('usage', `${name} is damaged.`, RUN_AGAIN);
  });
  if (found.length > 0) return found;
  const remedy =
    'Name what `redcheck run --shard k/n` wrote in .redcheck/, or name nothing to report on the last command.';
  throw new Problem('usage', `${word} holds no shard of a run.`, remedy);
}

/** The shards in order, if they are all the parts of one run. */
function everyPart(found: Found[]): ShardRecord[] {
  const [first] = found as [Found];
  const parts = new Map<number, Found>();
  for (const one of found) {
    requireAlike(first, one);
    const { index, count } = one.shard;
    const twin = parts.get(index);
    // A shard's own file and its report.json are one text, and may both be in a folder.
    if (twin && twin.checksum !== one.checksum) {
      throw new Problem(
        'usage',
        `${twin.name} and ${one.name} are both shard ${index} of ${count}.`,
        'Keep one of them.',
      );
    }
    parts.set(index, one);
  }
  const { count } = first.shard;
  const indices = Array.from({ length: count }, (_, index) => index + 1);
  const missing = indices.filter((index) => !parts.has(index));
  if (missing.length === 0) return indices.map((index) => parts.get(index)!.shard);
  const which =
    missing.length === 1 ? `Shard ${missing[0]} of ${count} is` : `Shards ${missing.join(', ')} of ${count} are`;
  throw new Problem(
    'unjudged',
    `${which} missing.`,
    `Run \`redcheck run --shard ${missing[0]}/${count}\`, and name its file too.`,
  );
}

function requireAlike(first: Found, other: Found): void {
  const [one, two] = [first.shard, other.shard];
  if (two.common.version !== version) {
    throw new Problem(
      'usage',
      `${other.name} is from redcheck ${two.common.version}, and this is ${version}.`,
      RUN_ALIKE,
    );
  }
  const file = Object.keys(one.files).find((name) => (two.files[name] ?? one.files[name]) !== one.files[name]);
  const difference = file
    ? `copy of ${file}`
    : Object.keys(one.common).find((key) => one.common[key] !== two.common[key]);
  if (difference === undefined) return;
  throw new Problem(
    'usage',
    `${first.name} and ${other.name} are not of one run: they differ in their ${difference}.`,
    RUN_ALIKE,
  );
}

function unpacked({ reach, result }: ShardRecord): RunResult {
  const lists = reach.map((list) => list.map((index) => result.tests[index]!.id));
  return {
    ...result,
    mutants: result.mutants.map(({ reach: list, ...mutant }) => ({ ...mutant, reachedBy: lists[list]! })),
  };
}
