import { declaresTests } from '../../checks/audit/test-changes.ts';
import { isSettingsFile } from '../../host/digest.ts';
import type { Change } from './change.ts';
import type { Agenda } from './run.ts';
import { importGraph } from '../import-graph.ts';
import { languageOf } from '../languages.ts';
import { listFiles } from '../sources/listing.ts';

/** To leave out a few test files would save next to nothing, and they may be red. */
const WORTH_CHOOSING = 8;
/** A test that reads one of these must import `fs`, and is then never left out. */
const PROSE = /\.md$|^redcheck[.-]/;

/** The part of a project that a change can have a bearing on. Files are relative to the project. */
export interface Neighbourhood {
  /** Whether a unit, with its set-up files, may run any of the code that is to be judged. */
  concerns(files: string[]): boolean;
  /** Whether the new, changed or endangered tests may run a source. */
  isUnderTest(file: string): boolean;
}

export const EVERYTHING: Neighbourhood = { concerns: () => true, isUnderTest: () => true };

/** Follows imports without running anything. Wherever they cannot be followed, everything counts as related. */
export function neighbourhoodOf(
  { place, written, threats }: Agenda,
  change: Change,
  testFiles: ReadonlySet<string>,
): Neighbourhood {
  if (threats?.selection || threats?.material.length) return EVERYTHING;
  const { reachOf, read } = importGraph(place.folder, listFiles(place.folder, place.root), testFiles);
  const revisions = new Map(change.comparison.revisions.map((revision) => [revision.file, revision]));
  const endangered = reachOf([...(threats?.tests.keys() ?? [])].map((file) => revisions.get(file)!.before!));
  if (endangered.isOpen) return EVERYTHING;
  const support = [...testFiles].filter(
    (file) => languageOf(file) && !languageOf(file)!.compiled && !/\.(test|spec)\./.test(file),
  );
  const underTest = reachOf([...written.keys(), ...support].map(read));
  const isUnderTest = (file: string) => underTest.isOpen || underTest.files.has(file) || endangered.files.has(file);
  if (testFiles.size <= WORTH_CHOOSING) return { ...EVERYTHING, isUnderTest };

  const reaches = new Map([...testFiles].map((file) => [file, reachOf([read(file)])]));
  const isImported = (file: string) => [...reaches.values()].some(({ files }) => files.has(file));
  const isDeletedTest = (file: string) => !revisions.get(file)?.after && declaresTests(revisions.get(file)?.before);
  const changed = [...change.files.keys()].filter((file) => !PROSE.test(file) || isImported(file));
  const isFollowed = changed.every((file) => (isImported(file) && !isSettingsFile(file)) || isDeletedTest(file));
  const atStake = [...changed, ...endangered.files];
  const isRelated = (file: string) => {
    const reach = reaches.get(file) ?? reachOf([read(file)]);
    // A configuration commonly imports a bundler, but no test runs through it.
    return (reach.isOpen && testFiles.has(file)) || atStake.some((other) => reach.files.has(other));
  };
  return { concerns: (files) => !isFollowed || files.some(isRelated), isUnderTest };
}
