import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import {
  alteredHelpers,
  altersSelection,
  declaresTests,
  endangeredTests,
  type TestChoice,
} from '../../checks/audit/test-changes.ts';
import type { Suspicion } from '../../checks/audit/weakening.ts';
import type { ProjectFiles } from '../../model/chart.ts';
import type { Test } from '../../model/result.ts';
import type { Change, ChangedFile } from './change.ts';
import { TOOLCHAINS } from '../detect/toolchains.ts';
import { languageOf } from '../languages.ts';
import { isTestFile, isTestMaterial } from '../sources/conventions.ts';

const RUNNER_CONFIG = /(^|\/)((vite|vitest|jest)\.(config|workspace|projects)\.[^/]+|\.mocharc[^/]*)$/;
/** A helper may lie among the sources. */
const ASSERTS = /\b(assert|expect)\b/;
/** A snapshot is exact whatever it says, and a test that lacks its own is red. */
const SNAPSHOT = /\.snap(shot)?$/;

/** What a change does that could make the tests catch less. It is found without running anything. */
export interface Threats {
  /** By test file. */
  tests: Map<string, TestChoice>;
  /** Helpers, set-up files and data that lost or changed something. */
  material: string[];
  /** Other tests may be chosen to run. */
  selection: boolean;
}

/** A unit of the present tests. Its paths are relative to the project. */
export interface SurveyedUnit {
  tests: Test[];
  files: string[];
  /** It is a plain command, whose tests cannot be told apart. */
  isOpaque: boolean;
  dependsOn(file: string): boolean;
}

export function threatsOf(
  { files, comparison }: Change,
  isProduct: (file: string) => boolean,
  project: ProjectFiles,
): Threats | undefined {
  const selection =
    [...files.values()].some(changesSelection) ||
    comparison.revisions.some(
      (revision) => languageOf(revision.file)!.compiled && altersSelection(comparison, revision),
    );
  const threats: Threats = { tests: new Map(), material: [], selection };
  const revisions = new Map(comparison.revisions.map((revision) => [revision.file, revision]));
  for (const changed of files.values()) {
    const { file, before } = changed;
    const revision = revisions.get(file);
    const isTest = declaresTests(revision?.before);
    if (!before || SNAPSHOT.test(file) || !(isTest || isTestMaterial(file))) continue;
    if (!ASSERTS.test(before.toString()) && isProduct(file)) continue;
    const choice = revision && endangeredTests(comparison, revision);
    if (choice) threats.tests.set(file, choice);
    const isLent = () => isUsedElsewhere(file, alteredHelpers(comparison, revision!), project);
    if (revision ? choice && (!isTest || isLent()) : losesLines(changed)) threats.material.push(file);
  }
  return threats.selection || threats.tests.size + threats.material.length > 0 ? threats : undefined;
}

/** The files of a compiled language use each other's helpers with no import. */
function isUsedElsewhere(file: string, names: string[], { list, read }: ProjectFiles): boolean {
  const language = languageOf(file)!;
  if (!language.compiled || names.length === 0) return false;
  const others = list().filter((other) => other !== file && languageOf(other) === language && isTestFile(other));
  const wanted = new Set(names);
  return others.some((other) =>
    read(other)
      ?.split(/[^\p{L}\d_]+/u)
      .some((word) => wanted.has(word)),
  );
}

function losesLines({ before, after }: ChangedFile): boolean {
  const linesOf = (bytes?: Buffer) => (bytes?.toString('latin1') ?? '').split(/,?\s*\n\s*/);
  const kept = new Set(linesOf(after));
  return linesOf(before).some((line) => line !== '' && !kept.has(line));
}

function changesSelection({ file, before, after }: ChangedFile): boolean {
  const name = path.posix.basename(file);
  if (TOOLCHAINS.some((toolchain) => toolchain.selectsTests?.(name, before?.toString(), after?.toString())))
    return true;
  if (name !== 'package.json') return RUNNER_CONFIG.test(file);
  const testSettings = (bytes?: Buffer) => {
    try {
      const { scripts, jest, mocha, workspaces } = JSON.parse(new TextDecoder().decode(bytes));
      return [Object.entries(scripts ?? {}).filter(([name]) => /test|unit|spec/.test(name)), jest, mocha, workspaces];
    } catch {
      return undefined;
    }
  };
  return before !== undefined && !isDeepStrictEqual(testSettings(before), testSettings(after));
}

const nameOf = ({ file, titles }: Test) => JSON.stringify([file, titles]);

/** Joins the threats with what the present tests turned out to be and to use. */
export function suspicionOf({ tests, material, selection }: Threats, units: SurveyedUnit[]): Suspicion | undefined {
  const uses = ({ dependsOn }: SurveyedUnit) =>
    material.some((file) => dependsOn(file) || dependsOn(path.posix.dirname(file)));
  const undermined = new Set(
    units.filter((unit) => uses(unit) || (unit.isOpaque && tests.size > 0)).flatMap(({ files }) => files),
  );
  const present = units.flatMap((unit) => unit.tests);
  const running = new Set(present.filter(({ state }) => state === 'passing').map(nameOf));
  if (!selection && undermined.size === 0 && [...tests.keys()].every((file) => material.includes(file)))
    return undefined;
  return {
    concerns: (file) => selection || tests.has(file) || undermined.has(file),
    includes(test) {
      if (undermined.has(test.file) || tests.get(test.file)?.(test.line)) return true;
      // Its text is the same, but the configuration or an `only` elsewhere keeps it from running.
      return !running.has(nameOf(test)) && (selection || present.some((other) => nameOf(other) === nameOf(test)));
    },
  };
}
