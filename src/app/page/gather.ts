import fs from 'node:fs';
import path from 'node:path';
import { isInside } from '../../host/paths.ts';
import type { Material } from '../../reports/html/material.ts';
import type { MutationReport } from '../../reports/mutation-report.ts';
import type { Place } from '../detect/place.ts';
import { isFile } from '../files.ts';
import { enter } from '../languages.ts';
import { readKept, recall, type Remembered } from '../last.ts';
import { AUDIT_FILE, REPORT_FILE } from '../output.ts';
import { version } from '../version.ts';
import { changeFinder, type Seen } from './changes.ts';
import { ledgerIn } from './ledger.ts';

type Report = MutationReport & Pick<Material, 'shard'>;

/** Reads what the commands have left, and the ledger with its receipts. It runs nothing. */
export async function gather(place: Place, last: Remembered | undefined): Promise<Material> {
  // Only with the project's languages loaded is it known which files are code and tests.
  const { folder } = await enter(place.cwd);
  const lastOf = <Name extends Remembered['command']>(command: Name) =>
    last?.command === command ? (last as Remembered<Name>) : recall(folder, command);
  const [run, tests, audit] = [lastOf('run'), lastOf('tests'), lastOf('audit')];
  const report = reportIn(folder, REPORT_FILE);
  const changedSince = changeFinder(place);
  const material: Material = {
    project: path.basename(folder),
    version,
    time: Date.now(),
    shard: report?.shard && { index: report.shard.index, count: report.shard.count },
    gate: last?.command === 'gate' ? last.summary : undefined,
    ledger: await ledgerIn(place),
  };
  if (run && report && !report.shard) material.run = { ...run, report, changed: changedSince(seenBy(run, report)) };
  if (audit) {
    // An audit that mutates nothing leaves an earlier one's mutants in place.
    const mutated = audit.summary.judged.mutants > 0 ? reportIn(folder, AUDIT_FILE) : undefined;
    material.audit = { ...audit, report: mutated, changed: changedSince(seenBy(audit, mutated)) };
  }
  if (tests) {
    const files = new Set(tests.summary.tests.map(({ file }) => file));
    const changed = changedSince({ began: tests.began, files });
    for (const file of changed) files.delete(file);
    material.tests = { ...tests, changed, texts: textsOf(folder, files) };
  }
  return material;
}

function reportIn(folder: string, file: string): Report | undefined {
  const report = readKept(folder, file);
  return report.framework?.name === 'redcheck' && report.framework.version === version ? report : undefined;
}

function seenBy({ began }: Remembered, report: Report | undefined): Seen {
  const texts = new Map(Object.entries(report?.files ?? {}).map(([file, { source }]) => [file, source]));
  return { began, texts, files: [...texts.keys(), ...Object.keys(report?.testFiles ?? {})] };
}

/** The page gets passed around, so it takes in no file from outside the project. */
function textsOf(folder: string, files: Set<string>): [string, string][] {
  return [...files]
    .map((file) => [file, path.join(folder, file)] as const)
    .filter(([, place]) => isFile(place) && isInside(folder, fs.realpathSync(place)))
    .map(([file, place]) => [file, fs.readFileSync(place, 'utf8')]);
}
