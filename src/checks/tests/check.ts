import type { Job } from '../../engine/job.ts';
import { Lab } from '../../engine/lab.ts';
import { prepareNarrowly } from '../../engine/narrowing.ts';
import { fitting } from '../../engine/plan.ts';
import type { Prepared } from '../../engine/preparation.ts';
import { Queue } from '../../engine/queue.ts';
import { Catalogue } from './catalogue.ts';
import { Dealer } from './dealing.ts';
import { openDossiers, type Dossier } from './dossier.ts';
import { disentangle, Examination } from './examination.ts';
import type { CheckedTest, Tell, TestPlace, TestsResult } from './findings.ts';
import { implementationName } from './implementation-name.ts';
import { findBuiltMirrors, findMirrors, type Mirror } from './mirror.ts';
import { pinnedBoundaries, type SilentBoundaries } from './pinned-boundary.ts';
import { Shelf, type TestSources } from './shelf.ts';
import { noAssertion, selfMock, unrunAssertions } from './tells.ts';
import { findFaked, tellsOfRuns } from './unnoticed.ts';
import { obstacleTo, rule } from './verdict.ts';

/** Which tests to red-check, besides what to mutate and with what means. */
export interface TestsJob extends Job {
  sources: TestSources;
  /** Whether a test file may hold chosen tests. The others are not run unless a tell needs them. */
  wantsFile(file: string): boolean;
  wantsTest(test: TestPlace): boolean;
  /** Given where the project keeps a ledger. */
  silentBoundaries?: SilentBoundaries | undefined;
}

/** Tests that take this many milliseconds together repay the start of another worker. */
const WORTH_A_WORKER = 500;

/** The job as the engine needs it: sources with probing mutants, and tests that report what they see. */
export function probing(job: TestsJob, shelf: Shelf): Job {
  return {
    ...job,
    surveys: (files) => files.some(job.wantsFile),
    targets(testFiles) {
      const targets = job.targets(testFiles);
      const all = [...testFiles];
      for (const file of all.filter(job.wantsFile)) shelf.addAmong(file, all);
      const fakes = new Set(shelf.all.flatMap((code) => code.fakes));
      // Families are not for choosing here: leaving one out could only accuse a sound test.
      return targets.map((target) => ({ ...target, probing: { fakes }, wanted: () => true }));
    },
    tracedTests: () => shelf.traced(),
  };
}

/** Gives each chosen test its verdict, its evidence and its tells. */
export function checkTests(job: TestsJob): Promise<TestsResult> {
  const began = performance.now();
  job.onProgress?.({ phase: 'preparing' });
  return Lab.use(job.project, job.signal, async (lab) => {
    const shelf = new Shelf(job.sources);
    const prepared = await prepareNarrowly(lab, probing(job, shelf));
    const tests = await examineTests(job, prepared, shelf);
    const broken = prepared.suites.filter((suite) => suite.broken !== undefined);
    return {
      tests,
      brokenFiles: broken.map(({ unit, broken: message }) => ({
        file: lab.inProject(unit.files[0]!),
        message: message!,
      })),
      notices: [...prepared.notices, ...lab.damage()],
      milliseconds: performance.now() - began,
    };
  });
}

/** Examines the chosen tests in a lab that was prepared for the `probing` job. */
export async function examineTests(job: TestsJob, prepared: Prepared, shelf: Shelf): Promise<CheckedTest[]> {
  const { suites, posts, files } = prepared;
  const catalogue = new Catalogue(
    fitting(prepared.mutants, suites),
    files.map(({ target }) => target),
  );
  await Queue.share(suites, posts, (suite, { station }) =>
    disentangle(station, suite, ({ test }) => job.wantsFile(test.file)),
  );
  const all = suites.flatMap((suite) => openDossiers(suite, shelf));
  const chosen = all.filter(({ known, place }) => job.wantsFile(known.test.file) && job.wantsTest(place));
  const examined = chosen.filter((dossier) => obstacleTo(dossier) === undefined);

  const dealer = new Dealer(catalogue);
  const mirrors: Mirror[] = [];
  const pins: [Dossier, Tell][] = [];
  let done = 0;
  await Queue.share(batches(examined, posts.length), posts, async (batch, { station }) => {
    const { suite } = batch[0]!;
    const examination = new Examination(station, suite);
    dealer.deal(batch, suite);
    await examination.examine(batch, (count) =>
      job.onProgress?.({ phase: 'tests', done: (done += count), total: examined.length }),
    );
    await findFaked(batch, examination, catalogue);
    mirrors.push(...(await findMirrors(batch, examination, catalogue)));
    if (job.silentBoundaries)
      pins.push(...(await pinnedBoundaries(batch, examination, catalogue, job.silentBoundaries)));
  });

  if (posts[0]) mirrors.push(...(await findBuiltMirrors(examined, posts[0], shelf.traced(), catalogue)));

  const shown = await tellsOfRuns(examined, mirrors, catalogue, prepared);
  for (const [dossier, tell] of pins) shown.getOrInsert(dossier, []).push(tell);
  return concluded(chosen, all, shown, shelf, catalogue);
}

/** The tests of one file are examined together, and shared out if workers would otherwise be idle. */
function batches(dossiers: Dossier[], workers: number): Dossier[][] {
  const byFile = new Map<string, Dossier[]>();
  for (const dossier of dossiers) {
    const { suite, known, usual } = dossier;
    byFile
      .getOrInsert(usual.overlapped ? known.test.id : `${suite.runner} ${suite.unit.id} ${known.test.file}`, [])
      .push(dossier);
  }
  return [...byFile.values()].flatMap((batch) => {
    const milliseconds = batch.reduce((sum, { known }) => sum + known.record.milliseconds, 0);
    const parts = byFile.size < workers && milliseconds > WORTH_A_WORKER ? workers : 1;
    const size = Math.ceil(batch.length / parts);
    return Array.from({ length: Math.ceil(batch.length / size) }, (_, part) =>
      batch.slice(part * size, (part + 1) * size),
    );
  });
}

function concluded(
  chosen: Dossier[],
  all: Dossier[],
  shown: Map<Dossier, Tell[]>,
  shelf: Shelf,
  catalogue: Catalogue,
): CheckedTest[] {
  const everRun = new Set(all.flatMap(({ ran }) => ran));
  const privates = new Map<string, string[]>();
  const privateNames = (file: string) => {
    const source = catalogue.source(file);
    return privates.getOrInsertComputed(file, () => source.language.tests?.privateNames(source) ?? []);
  };
  return chosen
    .map((dossier): CheckedTest => {
      const { known, place } = dossier;
      const isExamined = obstacleTo(dossier) === undefined;
      const fakes = new Set(dossier.proof ? [] : shelf.family(place.file).flatMap((code) => code.fakes));
      const mocked = isExamined ? selfMock(dossier, fakes, catalogue) : [];
      const tells = [
        ...(isExamined ? [...noAssertion(dossier), ...unrunAssertions(dossier, everRun)] : []),
        ...mocked,
        ...(shown.get(dossier) ?? []),
        ...implementationName(dossier, catalogue, privateNames),
      ];
      const red = known.test.state === 'failing' || known.test.state === 'flaky' || undefined;
      return { id: known.test.id, ...place, ...rule(dossier, catalogue, mocked.length > 0), tells, red };
    })
    .sort((a, b) => (a.file === b.file ? (a.line ?? 0) - (b.line ?? 0) : a.file < b.file ? -1 : 1));
}
