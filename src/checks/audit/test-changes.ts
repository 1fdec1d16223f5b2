import { contains } from '../../model/mutant.ts';
import type { Statement } from '../../model/outline.ts';
import type { Comparison, Revision, Version } from './comparison.ts';

/** Some tests of a file, by the line that the runner gives for each. */
export type TestChoice = (line: number | undefined) => boolean;

const EVERY_TEST: TestChoice = () => true;

export const declaresTests = (version: Version | undefined) =>
  version?.statements.some(({ kind }) => kind === 'test') ?? false;

function ancestry(statement: Statement | undefined): Statement[] {
  return statement ? [statement, ...ancestry(statement.parent)] : [];
}

const testAround = (statement: Statement) => ancestry(statement).find(({ kind }) => kind === 'test');

function testAt(version: Version, line: number | undefined): Statement | undefined {
  const around = version.statements.filter(
    ({ kind, start, end }) => kind === 'test' && version.lineOf(start) <= line! && line! <= version.lineOf(end),
  );
  return around.at(-1);
}

/** The tests that are new, or whose own code differs by more than names and layout. Nothing if there are none. */
export function writtenTests({ counterparts }: Comparison, { before, after }: Revision): TestChoice | undefined {
  if (!after) return undefined;
  const unpaired = (version?: Version) =>
    (version?.statements ?? []).filter((statement) => !counterparts.has(statement));
  const written = new Set([
    ...unpaired(after).flatMap((statement) => testAround(statement) ?? []),
    ...unpaired(before).flatMap((gone) => counterparts.get(testAround(gone) ?? gone) ?? []),
  ]);
  // A group whose own code changed is no test.
  for (const { kind, parent } of after.statements) if (kind === 'test' && parent) written.delete(testAround(parent)!);
  if (written.size === 0) return undefined;
  return (line) => {
    const test = testAt(after, line);
    return test ? written.has(test) : !before;
  };
}

/**
 * The tests at the base that may catch less now. To add tests, helpers and rows of data, or to add to the end of a
 * test, weakens nothing. Nothing if that is all that happened.
 */
export function endangeredTests({ counterparts }: Comparison, { before, after }: Revision): TestChoice | undefined {
  if (!before) return undefined;
  const staying = new Set(after?.statements);
  const isKept = (old: Statement) => staying.has(counterparts.get(old)!);
  const isNew = (statement: Statement) => !counterparts.has(statement);
  const kept = (after?.statements ?? []).filter((statement) => !isNew(statement));
  /** The test or group at the base that each change bears on. Nothing stands for the whole file. */
  const affected = new Set(before.statements.filter((old) => !isKept(old)).map(testAround));
  for (const old of before.statements.filter(isKept)) {
    const { parent } = counterparts.get(old)!;
    if ((parent && counterparts.get(parent)) !== old.parent || (parent && isNew(parent))) affected.add(testAround(old));
  }
  for (const added of (after?.statements ?? []).filter(isNew)) {
    if (added.exclusive) return EVERY_TEST;
    const [, ...outer] = ancestry(added);
    if (added.kind !== 'step' || outer.some((statement) => isNew(statement) && statement.kind !== 'step')) continue;
    const test = testAround(added);
    const isAtEnd =
      test &&
      !kept.some((old) => contains(test, old) && old !== test && (old.start > added.start || old.kind === 'test'));
    if (!isAtEnd) affected.add(test && counterparts.get(test));
  }
  if (affected.size === 0) return undefined;
  if (affected.has(undefined)) return EVERY_TEST;
  return (line) => {
    const test = testAt(before, line);
    return !test || ancestry(test).some((statement) => affected.has(statement));
  };
}

const unpairedIn = ({ counterparts }: Comparison, { before, after }: Revision) =>
  [before, after].flatMap((version) => version?.statements ?? []).filter((statement) => !counterparts.has(statement));

/** Whether something changed that decides which tests run. */
export function altersSelection(comparison: Comparison, revision: Revision): boolean {
  return unpairedIn(comparison, revision).some((statement) => ancestry(statement).some(({ exclusive }) => exclusive));
}

/** The names by which other files could use a test file's helpers, if code outside its tests has changed. */
export function alteredHelpers(comparison: Comparison, revision: Revision): string[] {
  const { statements = [], declares = new Set() } = revision.before ?? {};
  const groups = new Set(
    [...statements, ...(revision.after?.statements ?? [])].flatMap(
      ({ kind, parent }) => (kind === 'test' && parent) || [],
    ),
  );
  const isShared = (test: Statement | undefined) => !test || groups.has(test);
  if (!unpairedIn(comparison, revision).map(testAround).some(isShared)) return [];
  return statements
    .filter((statement) => !statement.parent && isShared(testAround(statement)))
    .flatMap(({ names }) => names.find((name) => declares.has(name)) ?? []);
}
