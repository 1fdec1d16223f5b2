import type { Advisor } from '../../advisor/advisor.ts';
import type { Job } from '../../engine/job.ts';
import { Lab } from '../../engine/lab.ts';
import { prepareNarrowly } from '../../engine/narrowing.ts';
import { hearAsWritten, type Panel } from '../../engine/panels.ts';
import type { Prepared } from '../../engine/preparation.ts';
import { Queue } from '../../engine/queue.ts';
import type { Landmark } from '../../model/chart.ts';
import { Problem } from '../../model/problem.ts';
import { type Notice, type Test, testName } from '../../model/result.ts';
import { withImports, type Codebase } from './codebase.ts';
import { planOf, type Experiment } from './experiments.ts';
import { conclude, NO_TEST, type Judgement } from './judgement.ts';
import { keyOf, problemAt, type Requirement } from './ledger.ts';
import { reachFinder, type Reach } from './reach.ts';
import { fileIn, keysIn, requireKnownTags, strayTest, tagsIn, tier } from './ties.ts';

export interface VerificationJob extends Job {
  ledger: Requirement[];
  /** Those to judge. */
  chosen: Requirement[];
  codebase: Codebase;
  /** Offers the test that a name in the ledger may have meant. */
  suggest(name: string, known: string[]): string | undefined;
  /** Is asked for controls where none is declared or found. */
  advisor?: Advisor | undefined;
}

/** A judgement, with what a receipt needs besides. */
export interface Verified {
  requirement: Requirement;
  judgement: Judgement;
  /** The files that it rests on, relative to the project, or `all` where that cannot be known. */
  inputs: string[] | 'all';
  reached: Landmark[];
}

interface Docket extends Verified {
  panel: Panel;
  reach: Reach;
  /** Nothing has settled its state yet. */
  open: boolean;
}

/** Runs each requirement's tests as written and under its controls, and holds its limits against the code. */
export function verification(job: VerificationJob): Promise<{ results: Verified[]; notices: Notice[] }> {
  job.onProgress?.({ phase: 'preparing' });
  return Lab.use(job.project, job.signal, async (lab) => {
    let wanted: ReadonlySet<string>;
    const prepared = await prepareNarrowly(lab, {
      ...job,
      targets(testFiles) {
        wanted = filesToRun(job, testFiles);
        return job.targets(testFiles);
      },
      surveys: (files) => files.some((file) => wanted.has(file)),
    });
    requireTitles(prepared);
    const dockets = docketsOf(job, prepared, lab);
    await requireGreen(
      dockets.filter(({ open }) => open),
      prepared,
    );
    // Taken now, since a control that is cut short would make them unknown.
    for (const docket of dockets) docket.inputs = inputsOf(docket, prepared, lab, job.codebase);

    const open = dockets.filter((docket) => docket.open);
    const experiments: Experiment[] = [];
    for (const docket of open) experiments.push(...(await experimentsFor(docket, prepared, job)));
    let done = 0;
    await Queue.share(experiments, prepared.posts, async (experiment, post) => {
      await experiment(post);
      job.onProgress?.({ phase: 'controls', done: ++done, total: experiments.length });
    });
    for (const { judgement } of open) Object.assign(judgement, conclude(judgement));
    const results = dockets.map(({ requirement, judgement, inputs, reached }) => {
      const aimedAt = [...judgement.controls, ...requirement.controls].map(({ file }) => file);
      return {
        requirement,
        judgement,
        reached,
        inputs: inputs === 'all' ? inputs : [...new Set([...inputs, ...aimedAt])].sort(),
      };
    });
    return { results, notices: [...prepared.notices, ...lab.damage()] };
  });
}

async function experimentsFor(
  { requirement, judgement, panel, reach }: Docket,
  prepared: Prepared,
  { codebase, advisor }: VerificationJob,
): Promise<Experiment[]> {
  const setting = { panel, reach, prepared, codebase };
  const own = planOf(requirement, judgement, setting);
  if (!advisor || judgement.controls.length > 0) return own;
  const { suggestedControls } = await import('./suggestion.ts');
  const controls = await suggestedControls(requirement.rule, reach.files, codebase, advisor);
  const suggested = planOf({ ...requirement, controls }, judgement, setting);
  if (controls.length > 0) Object.assign(judgement, { proposed: true, suggestedBy: advisor.usage.model });
  return suggested;
}

function mentions({ id, tests }: Requirement, file: string, tags: Set<string>): boolean {
  return tags.has(keyOf(id)) || tests.some(({ name }) => fileIn(name) === file);
}

const tagsOfFile = (codebase: Codebase, file: string) => keysIn(codebase.read(file) ?? '');

/** The test files that mention a chosen rule, or all if one is mentioned nowhere: a title can be made at run time. */
function filesToRun(
  { chosen, ledger, codebase }: VerificationJob,
  testFiles: ReadonlySet<string>,
): ReadonlySet<string> {
  const tags = new Map(Array.from(testFiles, (file) => [file, tagsOfFile(codebase, file)]));
  const homes = chosen.map((requirement) =>
    [...testFiles].filter((file) => mentions(requirement, file, tags.get(file)!)),
  );
  const isPlaced = chosen.every(
    ({ tests }, index) => homes[index]!.length > 0 && tests.every(({ name }) => testFiles.has(fileIn(name))),
  );
  if (!isPlaced) return testFiles;
  const isStray = strayTest(ledger);
  const strays =
    chosen.length < ledger.length
      ? []
      : [...testFiles].filter((file) => tagsIn(codebase.read(file) ?? '').some(isStray));
  return new Set([...homes.flat(), ...strays]);
}

function requireTitles({ posts, sessions }: Prepared): void {
  if (sessions.every(({ patchesOnly }) => patchesOnly)) {
    throw new Problem(
      'unjudged',
      'A plain test command does not say which test failed, or whether an assertion did.',
      'Name a supported runner with --runner.',
    );
  }
  if (posts.length === 0)
    throw new Problem(
      'unjudged',
      'The sources hold no code that a control could change.',
      'List them under "mutate" in redcheck.config.json.',
    );
}

function docketsOf(job: VerificationJob, prepared: Prepared, lab: Lab): Docket[] {
  const { suites } = prepared;
  const suiteOf = new Map(suites.flatMap((suite) => Array.from(suite.tests.values(), ({ test }) => [test, suite])));
  const tests = [...suiteOf.keys()];
  requireKnownTags(job.ledger, tests, job.codebase);
  const tie = tier(tests, job.codebase);
  const reachOf = reachFinder(prepared, job.codebase);
  const broken = suites
    .filter((suite) => suite.broken !== undefined)
    .flatMap((suite) => suite.unit.files.map((file) => ({ suite, file: lab.inProject(file) })));

  return job.chosen.map((requirement) => {
    const { id, rule, critical } = requirement;
    const { tied, missing } = tie(requirement);
    const unloaded = broken.find(({ file }) => mentions(requirement, file, tagsOfFile(job.codebase, file)));
    if (missing[0] && !unloaded) throw noSuchTest(missing[0], tests, job);
    const live = [...tied].filter(({ state }) => state !== 'skipped');
    const homes = new Set([unloaded?.suite, ...live.map((test) => suiteOf.get(test))]);
    const panel = suites
      .filter((suite) => homes.has(suite))
      .map((suite) => ({ suite, tests: [...suite.tests.values()].filter(({ test }) => live.includes(test)) }));
    const red = live.find(({ state }) => state !== 'passing');
    const settled: Partial<Judgement> | undefined = unloaded
      ? { state: 'failing', reason: `${unloaded.file} fails outside any test.`, message: unloaded.suite.broken }
      : red
        ? { state: 'failing', reason: failsAsWritten(red), message: red.message }
        : live.length === 0
          ? { state: 'untested', reason: tied.size > 0 ? 'Its tests are all skipped.' : NO_TEST }
          : undefined;
    const judgement: Judgement = {
      id,
      rule,
      critical,
      state: 'incomplete',
      reason: undefined,
      proposed: false,
      tests: live.map(testName),
      controls: [],
      limits: [],
      ...settled,
    };
    const reach = reachOf(panel);
    return { requirement, judgement, panel, reach, reached: reach.landmarks, inputs: [], open: !settled };
  });
}

const failsAsWritten = (test: Test) => `"${test.titles.at(-1)}" fails on the code as written.`;

function noSuchTest(named: Requirement['tests'][number], tests: Test[], { suggest }: VerificationJob): Problem {
  const known = tests.map(({ file, titles }) => `${file} > ${titles.at(-1)}`);
  return problemAt(
    named,
    `There is no test "${named.name}".`,
    suggest(named.name, known) ?? 'Write it as "test file > title".',
  );
}

async function requireGreen(dockets: Docket[], { posts }: Prepared): Promise<void> {
  if (dockets.length === 0) return;
  const hearings = await hearAsWritten(
    dockets.map(({ panel }) => panel),
    posts[0]!,
  );
  for (const [index, docket] of dockets.entries()) {
    const [objection] = hearings[index]!.objections;
    if (!objection) continue;
    const reason = objection.test ? failsAsWritten(objection.test.test) : 'Its tests fail on the code as written.';
    Object.assign(docket.judgement, { state: 'failing', reason, message: objection.message });
    docket.open = false;
  }
}

/** Where one unit holds many test files, what only the other files import is left out. */
function inputsOf({ panel, reach }: Docket, { sessions }: Prepared, lab: Lab, codebase: Codebase): string[] | 'all' {
  const inProject = (files: Iterable<string>) => Array.from(files, (file) => lab.inProject(file) || '.');
  const inputs: string[] = [];
  for (const { suite, tests } of panel) {
    if (suite.inputs === 'all') return 'all';
    const isShared =
      suite.unit.files.length > 1 && tests.length > 0 && tests.every(({ test }) => codebase.chart(test.file)?.imports);
    const roots = [
      ...tests.map(({ test }) => test.file),
      ...inProject(sessions[suite.runner]!.supportFiles),
      ...reach.files,
    ];
    const [own, others] = isShared
      ? [withImports(codebase, roots), withImports(codebase, inProject(suite.unit.files))]
      : [];
    for (const file of inProject(suite.inputs)) if (own?.has(file) || !others?.has(file)) inputs.push(file);
  }
  return inputs;
}
