import fs from 'node:fs';
import path from 'node:path';
import { NO_TEST, type Judgement } from '../../checks/requirements/judgement.ts';
import { keyOf, type Requirement } from '../../checks/requirements/ledger.ts';
import {
  parseReceipt,
  receiptOf,
  staleness,
  type Circumstances,
  type Receipt,
} from '../../checks/requirements/receipt.ts';
import { keysIn } from '../../checks/requirements/ties.ts';
import type { Verified } from '../../checks/requirements/verification.ts';
import { writeAtomically } from '../../host/atomic.ts';
import { digestOf, digestOfPath, settingsFinder } from '../../host/digest.ts';
import { isInside, relativePath } from '../../host/paths.ts';
import { entriesOf } from '../../host/reading.ts';
import { readSettingsText } from '../files.ts';
import { languageOf } from '../languages.ts';
import { memoised } from '../memoised.ts';
import { isTestFile, RECEIPTS_FOLDER } from '../sources/conventions.ts';
import { listFiles } from '../sources/listing.ts';
import { version } from '../version.ts';
import type { Books } from './books.ts';

/** Left out where a result's inputs are unknown. A rule's own words count in any case. */
const NO_INPUT = new RegExp(`\\.md$|(?:^|/)(?:${RECEIPTS_FOLDER}/|requirements\\.ya?ml$)`, 'i');

/** The project's files as they are now. Each is read once, however many receipts rest on it. */
function presentOf({ place: { folder, root }, config, ledger, codebase }: Books) {
  const tagged = new Map<string, string[]>();
  for (const file of listFiles(folder, root).filter((found) => languageOf(found) && isTestFile(found))) {
    for (const key of keysIn(codebase.read(file)!)) tagged.getOrInsert(key, []).push(file);
  }
  const fromRoot = (file: string) => relativePath(root, path.join(folder, file));
  const fromProject = (file: string) => relativePath(folder, path.join(root, file));
  const ledgerFiles = new Set(ledger.flatMap(({ origin, entry = origin }) => [origin.file, entry.file]));
  let all: string[] | undefined;
  const everything = () =>
    (all ??= listFiles(root, root)
      .map(fromProject)
      .filter((file) => !NO_INPUT.test(file) && !ledgerFiles.has(file)));
  const settingsAround = settingsFinder(root);
  const filesOf = memoised((listed) => {
    const inputs = JSON.parse(listed) as Receipt['inputs'];
    const files = inputs === 'all' ? everything() : inputs.filter((file) => !file.startsWith(RECEIPTS_FOLDER));
    return [
      ...new Set([...files, ...settingsAround([...files, 'package.json'].map(fromRoot)).map(fromProject)]),
    ].sort();
  });
  // A compiler lists a folder for its sources. What else lies there differs from one checkout to the next.
  const compiledIn = (inner: string) =>
    everything().filter(
      (file) => languageOf(file)?.compiled && isInside(path.join(folder, inner), path.join(folder, file)),
    );
  const digestOfFile = memoised((file) => {
    const place = path.join(folder, file);
    const code = fs.statSync(place, { throwIfNoEntry: false })?.isDirectory() ? compiledIn(file) : [];
    return code.length > 0 ? digestOf(code.join('\0')) : digestOfPath(place, { anyLineEnds: true });
  });
  const digestOfInputs = memoised((listed) =>
    digestOf(JSON.stringify(filesOf(listed).map((file) => [file, digestOfFile(file)]))),
  );
  const { runner, command, build, mutate } = config;
  const circumstances: Circumstances = {
    version,
    digestOf: ({ id }, inputs) => {
      const mentions = (tagged.get(keyOf(id)) ?? []).map((file) => [file, digestOfFile(file)]);
      return JSON.stringify([digestOfInputs(JSON.stringify(inputs)), mentions, { runner, command, build, mutate }]);
    },
  };
  return { circumstances, tagged, filesOf: (inputs: Receipt['inputs']) => filesOf(JSON.stringify(inputs)) };
}

export const receiptFile = (id: string) => `${RECEIPTS_FOLDER}/${id}.json`;

const placeOf = ({ place }: Books, id: string) => path.join(place.folder, receiptFile(id));

function readReceipt(books: Books, id: string): Receipt | string | undefined {
  const text = readSettingsText(placeOf(books, id));
  return text === undefined ? undefined : parseReceipt(text);
}

export interface Recorded {
  judgement: Judgement & { time?: string };
  /** Even a stale one. */
  receipt?: Receipt;
}

/** What the receipts say of each requirement now. */
export function readReceipts(books: Books): Recorded[] {
  const { circumstances, tagged } = presentOf(books);
  const blank = ({ id, rule, critical }: Requirement, state: 'stale' | 'untested', reason: string): Judgement => ({
    id,
    rule,
    critical,
    state,
    reason,
    proposed: false,
    tests: [],
    controls: [],
    limits: [],
  });
  return books.ledger.map((requirement) => {
    const receipt = readReceipt(books, requirement.id);
    const hasTests = requirement.tests.length > 0 || tagged.has(keyOf(requirement.id));
    if (!receipt && !hasTests) return { judgement: blank(requirement, 'untested', NO_TEST) };
    if (typeof receipt !== 'object') return { judgement: blank(requirement, 'stale', receipt ?? 'It has no receipt.') };
    const reason = staleness(receipt, requirement, circumstances);
    if (reason) return { receipt, judgement: blank(requirement, 'stale', reason) };
    const {
      format: _format,
      inputs: _inputs,
      reached: _reached,
      version: _version,
      digest: _digest,
      ...judgement
    } = receipt;
    return { receipt, judgement };
  });
}

/** Writes the receipts that differ in more than their time. Returns the ids left out, whose inputs changed since `began`. */
export function writeReceipts(books: Books, results: Verified[], began: number): string[] {
  const folder = path.join(books.place.folder, RECEIPTS_FOLDER);
  const { circumstances, filesOf } = presentOf(books);
  const changedMeanwhile = memoised((file) => {
    const stats = fs.statSync(path.join(books.place.folder, file), { throwIfNoEntry: false });
    // The clock counts whole milliseconds, and a time in the future shows only that some other clock is off.
    const modified = Math.floor(stats?.isFile() ? stats.mtimeMs : 0);
    return began < modified && modified <= Date.now();
  });
  const overtaken = results.filter(({ inputs }) => filesOf(inputs).some(changedMeanwhile));
  const now = new Date().toISOString().replace(/\.\d+/, '');
  for (const result of results.filter((one) => !overtaken.includes(one))) {
    const textAt = (time: string) => `${JSON.stringify(receiptOf(result, time, circumstances), null, 2)}\n`;
    const old = readReceipt(books, result.requirement.id);
    const isSame = typeof old === 'object' && textAt(old.time) === `${JSON.stringify(old, null, 2)}\n`;
    if (!isSame) writeAtomically(placeOf(books, result.requirement.id), textAt(now));
  }
  if (results.length === books.ledger.length) removeOrphans(books, folder);
  return overtaken.map(({ requirement }) => requirement.id);
}

function removeOrphans(books: Books, folder: string): void {
  const known = new Set(books.ledger.map(({ id }) => keyOf(id)));
  for (const id of entriesOf(folder).map(({ name }) => path.basename(name, '.json'))) {
    if (!known.has(keyOf(id)) && typeof readReceipt(books, id) === 'object') fs.rmSync(placeOf(books, id));
  }
}
