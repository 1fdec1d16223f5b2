import { versionOf } from '../../../src/app/audit/change.ts';
import { languageOf } from '../../../src/app/languages.ts';
import { compare } from '../../../src/checks/audit/comparison.ts';
import { changedLines, onChangedLines } from '../../../src/checks/audit/operations.ts';

const filesOf = (side) => (typeof side === 'string' ? { 'a.ts': side } : side);

export function comparisonOf(...sides) {
  const [before, after] = sides.map(filesOf);
  const version = (file, text) => versionOf(file, text === undefined ? undefined : Buffer.from(text));
  const files = Object.keys({ ...before, ...after });
  return compare(
    files.map((file) => ({ file, before: version(file, before[file]), after: version(file, after[file]) })),
  );
}

export const mutantsOf = (version) =>
  languageOf(version.file).mutate(version, { wanted: () => true, firstNumber: 0 }).mutants;

/** The lines on which the mutants start that an audit would hold against the change. */
export function judgedLines(before, after) {
  const comparison = comparisonOf(before, after);
  const lines = comparison.revisions.flatMap(({ after: version }) => {
    const fresh = version
      ? onChangedLines(comparison, version, changedLines(comparison).get(version), mutantsOf(version))
      : [];
    return fresh.filter(({ setAside, arid }) => !setAside && !arid).map(({ start }) => version.lineOf(start));
  });
  return [...new Set(lines)].sort((a, b) => a - b);
}
