import type { TestChoice } from '../../checks/audit/test-changes.ts';
import { type Catch, caughtBy, type Suspicion } from '../../checks/audit/weakening.ts';
import { examineTests, probing, type TestsJob } from '../../checks/tests/check.ts';
import type { CheckedTest } from '../../checks/tests/findings.ts';
import { Shelf } from '../../checks/tests/shelf.ts';
import type { Target } from '../../engine/job.ts';
import type { Lab } from '../../engine/lab.ts';
import type { Prepared } from '../../engine/preparation.ts';
import type { Memory } from '../../engine/reuse-memory.ts';
import { mutationRun } from '../../engine/run.ts';
import type { Suite } from '../../engine/suite.ts';
import type { Mutant } from '../../model/mutant.ts';
import { Problem } from '../../model/problem.ts';
import type { Notice } from '../../model/result.ts';
import type { AuditEvidence } from '../../reports/audit-findings.ts';
import { meansOf } from '../job.ts';
import type { Change } from './change.ts';
import { EVERYTHING, type Neighbourhood, neighbourhoodOf } from './related.ts';
import type { Settings } from './settings.ts';
import { type SurveyedUnit, suspicionOf, type Threats } from './suspicion.ts';
import type { AuditOptions } from './audit.ts';
import type { Place } from '../detect/place.ts';
import { openMemory } from '../memory.ts';
import { openProject } from '../open.ts';
import { AUDIT_FILE } from '../output.ts';
import { saveReport } from '../run.ts';
import { withTestSources } from '../tests.ts';

/** What a change calls for. Files are relative to the project. */
export interface Agenda {
  place: Place;
  /** The lines that really changed, by source file. */
  edited: Map<string, Set<number>>;
  /** The mutants of the operations on those lines. */
  fresh: Mutant[];
  /** The new and changed tests, by file. */
  written: Map<string, TestChoice>;
  threats?: Threats;
  /** From the id of a mutant at the base to its id now. */
  successorOf(id: string): string;
  accepted: ReadonlySet<string>;
}

export interface Hearing {
  change: Change;
  settings: Settings;
  options: AuditOptions;
  memory: Memory;
}

/** One lab and one baseline serve every check. Only a change that may weaken the tests gets a second, for the base. */
export async function runAgenda(agenda: Agenda, hearing: Hearing): Promise<AuditEvidence> {
  const { settings, options, memory } = hearing;
  const { place, edited, fresh, written, threats } = agenda;
  const opened = await openProject(options, settings.loaded);
  const sources = settings.sourcesIn(place);
  const wanted = new Set(fresh.map(({ id }) => id));
  let near = EVERYTHING;
  const testsJob: TestsJob = {
    ...meansOf(opened, options),
    ...withTestSources(place, (testFiles) => {
      // A build can make anything of anything.
      near = opened.project.build ? EVERYTHING : neighbourhoodOf(agenda, hearing.change, testFiles);
      if (written.size === 0 && !threats) return narrowed(sources(testFiles), agenda);
      return sources(testFiles).filter(({ file }) => edited.has(file) || near.isUnderTest(file));
    }),
    wantsFile: (file) => written.has(file),
    wantsTest: ({ file, line }) => written.get(file)?.(line) === true,
  };
  const shelf = new Shelf(testsJob.sources);
  const notices = [...opened.notices];
  const lost = new Map<string, Catch>();
  let checked: CheckedTest[] = [];

  const result = await mutationRun({
    ...(written.size > 0 ? probing(testsJob, shelf) : testsJob),
    surveys: (files, supportFiles) => near.concerns([...files, ...supportFiles]),
    memory,
    async choose(mutants, prepared, lab) {
      const { suites } = prepared;
      if (suites.some(({ broken, unreliable }) => broken !== undefined || unreliable.size > 0)) return [];
      // What the units that were left out catch has no bearing on a verdict here.
      if (written.size > 0) checked = await examineTests(testsJob, { ...prepared, surveyRest: async () => [] }, shelf);
      const suspicion =
        threats &&
        suspicionOf(
          threats,
          suites.map((suite) => surveyed(suite, prepared, lab)),
        );
      const catches = suspicion ? await caughtAtBase(suspicion, near, place, hearing, notices) : [];
      for (const caught of catches) lost.set(agenda.successorOf(caught.mutant.id), caught);
      return mutants.filter(({ id }) => wanted.has(id) || lost.has(id));
    },
  });
  const judged = new Set(result.mutants.map(({ file }) => file));
  const ofChange = { ...result, sources: result.sources.filter(({ file }) => judged.has(file)) };
  notices.push(...saveReport(ofChange, options, opened, AUDIT_FILE));
  const caught = new Map([...lost].map(([id, { test }]) => [id, test]));
  const gaps = wanted.difference(agenda.accepted);
  return { result: { ...ofChange, notices: [...notices, ...result.notices] }, edited, gaps, checked, caught };
}

/** Only the new operations are instrumented. A file that cannot be read is still named. */
function narrowed(targets: Target[], { edited, fresh }: Agenda): Target[] {
  const changes = new Set(fresh.map(({ file, family, start, end }) => `${file} ${family} ${start} ${end}`));
  return targets
    .filter(({ file }) => edited.has(file))
    .map((target) => ({
      ...target,
      wanted: (family, { start, end }) => changes.has(`${target.file} ${family} ${start} ${end}`),
    }));
}

function surveyed({ tests, unit, inputs, runner }: Suite, { sessions }: Prepared, lab: Lab): SurveyedUnit {
  return {
    tests: [...tests.values()].map(({ test }) => test),
    files: unit.files.map((file) => lab.inProject(file)),
    isOpaque: sessions[runner]!.patchesOnly === true,
    dependsOn: (file) => inputs === 'all' || inputs.has(lab.inCopy(file)),
  };
}

async function caughtAtBase(
  suspicion: Suspicion,
  near: Neighbourhood,
  place: Place,
  hearing: Hearing,
  notices: Notice[],
): Promise<Catch[]> {
  const {
    change: { base },
    settings,
    options,
  } = hearing;
  try {
    const means = meansOf(await openProject({ ...options, cwd: base.folder }), options);
    const memory = openMemory(place, options, { name: 'base', root: base.root });
    return await caughtBy(suspicion, {
      ...means,
      targets: (testFiles) =>
        settings
          .sourcesIn(base)(testFiles)
          .filter(({ file }) => near.isUnderTest(file) || hearing.change.files.has(file)),
      causes: false,
      typeCheck: undefined,
      memory,
    });
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    // Tests that cannot run caught nothing that could be lost.
    notices.push({ message: `The base's tests cannot run, so nothing was compared with them. ${error.message}` });
    return [];
  }
}
