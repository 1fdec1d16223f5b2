import { ANY_SITE, type Cause, type Clue, type Testimony, type Footprint } from '../model/cause.ts';
import type { Mutant } from '../model/mutant.ts';
import type { Verdict } from '../model/result.ts';
import type { Position } from '../model/trial.ts';
import type { Job } from './job.ts';
import { hasEvidence } from './patches.ts';
import { stemOf, type Guide, type Mutations } from './plan.ts';
import { Queue } from './queue.ts';
import type { Station } from './station.ts';
import type { Suite } from './suite.ts';
import { Inquirer, type Reference } from './inquirer.ts';

/**
 * The work for one survivor. Calls are made again within a warm worker for next to nothing, but a `trial` reloads
 * a suite, and so may cost as much as judging the mutant did.
 */
const MOST = { suites: 8, trials: 2, testsOfTrial: 12, callsOfTest: 20_000, callsShown: 3, testsNamed: 10 };
/** The effort of each search, from the suite whose calls come nearest to the mutant. */
const EFFORTS = [1, 0.25];

interface Question {
  mutant: Mutant;
  clue: Clue;
  /** Each with the sites at which the change takes effect in it. */
  suites: { suite: Suite; sites: number[]; tests: Position[] }[];
  sampled: boolean;
}

type Lead = Question['suites'][number] & {
  reference: Reference | undefined;
  calls: string[];
  recallable: boolean;
  distance: number;
};

/** What a mutant did in some tests of one suite. `null` stands for what runs outside any test. */
interface Difference {
  changes: 'value' | 'effect';
  tests: (Position | null)[];
}

/**
 * Finds out why each mutant survived. It leaves the stations' workers unfit for judging, and a failure in any of its
 * trials means only that a cause stays unknown.
 */
export async function findCauses(
  survivors: Mutant[],
  { files, mutants }: Mutations,
  stations: Station[],
  guide: Guide,
  onProgress: Job['onProgress'],
): Promise<Map<Mutant, Cause>> {
  const causes = new Map<Mutant, Cause>();
  const reached = survivors.filter((mutant) => !mutant.arid && guide.reaching(mutant).length > 0);
  if (reached.length === 0) return causes;
  const byFile = Map.groupBy(mutants, ({ file }) => file);
  const clues = new Map(
    files.map(({ target }) => [target.file, target.language.clues?.(target, byFile.get(target.file)!)]),
  );
  const questions = reached.flatMap((mutant) => {
    const clue = clues.get(mutant.file)?.of(mutant);
    return clue ? [questionOf(mutant, clue, guide)] : [];
  });

  const outlets = [...clues.values()].flatMap((ofFile) => ofFile?.outlets ?? []);
  const interests = Map.groupBy(
    questions.flatMap(({ suites }) => suites),
    ({ suite }) => suite,
  );
  const inquirers = stations.map((station) => new Inquirer(station, outlets, interests));
  await Queue.share(questions, inquirers, async (question, inquirer) => {
    causes.set(question.mutant, await causeOf(question, inquirer));
    onProgress?.({ phase: 'causes', done: causes.size, total: questions.length });
  });
  return causes;
}

/** `causes` is absent if none were asked for. */
export function withCause(verdict: Verdict, mutant: Mutant, causes: Map<Mutant, Cause> | undefined): Verdict {
  if (!causes) return verdict;
  if (verdict.status === 'NoCoverage') return { ...verdict, cause: { kind: 'unreached' } };
  const { occasion } = mutant;
  const untraced: Cause = { kind: 'unknown', ...(occasion && { occasion }) };
  return verdict.status === 'Survived' ? { ...verdict, cause: causes.get(mutant) ?? untraced } : verdict;
}

/** The order depends on the baseline alone, so that every run asks the same suites. */
function questionOf(mutant: Mutant, clue: Clue, guide: Guide): Question {
  const { site } = mutant.switch!;
  const stem = stemOf(mutant.file);
  const suites = guide
    .reaching(mutant)
    .filter(hasEvidence)
    .map((suite) => {
      const readers = clue.readers ?? (suite.reach.get(site)!.length > 0 ? [site] : []);
      const sites = readers.length > 0 ? readers : [ANY_SITE];
      const reaching = new Set(
        sites.flatMap((at) => (at === ANY_SITE ? [...suite.tests.values()] : (suite.reach.get(at) ?? []))),
      );
      const tests = [...reaching].filter(({ test }) => test.state === 'passing').map(({ record }) => record.position);
      return { suite, sites, tests, named: suite.unit.files.some((file) => stemOf(file) === stem) };
    })
    .filter(({ tests }) => tests.length > 0)
    .sort(
      (a, b) =>
        Number(b.named) - Number(a.named) ||
        b.tests.length - a.tests.length ||
        (a.suite.unit.id < b.suite.unit.id ? -1 : 1),
    );
  return { mutant, clue, suites: suites.slice(0, MOST.suites), sampled: suites.length > MOST.suites };
}

/** The suites of a question with what they showed when no mutant was on, the nearest to the mutant first. */
async function leadsOf({ suites }: Question, inquirer: Inquirer): Promise<Lead[]> {
  const leads: Lead[] = [];
  for (const interest of suites) {
    const reference = await inquirer.reference(interest.suite);
    const sightings = interest.sites.flatMap((site) => reference?.sightings.get(site) ?? []);
    leads.push({
      ...interest,
      reference,
      calls: sightings.flatMap(({ calls }) => calls),
      recallable: sightings.every(({ recallable }) => recallable),
      distance: Math.min(...sightings.map(({ distance }) => distance ?? Infinity)),
    });
  }
  return leads.sort((a, b) => a.distance - b.distance || 0);
}

async function causeOf(question: Question, inquirer: Inquirer): Promise<Cause> {
  const { mutant, clue } = question;
  const on = mutant.switch!;
  const needsReload = (suite: Suite) => clue.readers !== undefined || suite.loadSites.has(on.site);
  const leads = (await leadsOf(question, inquirer)).filter(
    ({ suite, reference, calls }) => !reference || calls.length > 0 || !needsReload(suite),
  );
  // What is made on import, and is used by no call, has changed where nothing looks.
  if (leads.length === 0) return { kind: 'unchecked', changes: 'value', tests: [] };

  const compared: Lead[] = [];
  const efforts = [...EFFORTS];
  let { sampled } = question;
  let trials = 0;
  let search: Testimony['search'];
  for (const lead of leads) {
    const { suite, sites, tests, reference, recallable, distance } = lead;
    const reload = needsReload(suite);
    if (!reference || (reload && trials >= MOST.trials)) continue;
    const { outlet } = clue;
    if (outlet && !reference.inward.has(outlet.site) && !(outlet.contained && recallable))
      return unchecked(suite, { changes: 'effect', tests });

    const chosen = affordable(suite, tests);
    const effort = search?.input || distance === Infinity ? undefined : efforts[0];
    const brief = effort === undefined ? undefined : { hints: clue.hints(), effort };
    const recalled =
      recallable || brief
        ? await inquirer.recall(suite, { on, test: chosen[0]! }, { sites, reload, compare: recallable, search: brief })
        : {};
    if (recalled.search) efforts.shift();
    search = recalled.search ?? search;

    let difference: Difference | undefined;
    if (recallable && recalled.differing) {
      difference = { changes: 'value', tests: recalled.differing };
      if (reload) trials += 1;
      sampled ||= recalled.sampled ?? false;
    } else if (trials++ < MOST.trials) {
      difference = await byTrial(question, inquirer, { suite, reference, chosen });
      sampled ||= chosen.length < tests.length;
    }
    if (difference?.tests.length) return unchecked(suite, difference);
    if (difference) compared.push(lead);
  }

  if (compared.length === 0) return { kind: 'unknown' };
  const calls = [...new Set(compared.flatMap((lead) => lead.calls))];
  return {
    kind: 'same-result',
    calls: calls.slice(0, MOST.callsShown),
    callCount: calls.length,
    sampled: sampled || compared.length < leads.length,
    search: search?.input ? 'found' : search ? 'exhausted' : 'impossible',
    input: search?.input,
  };
}

function unchecked(suite: Suite, { changes, tests }: Difference): Cause {
  const ids = tests.flatMap((test) => (test === null ? [] : (suite.tests.get(test)?.test.id ?? [])));
  return { kind: 'unchecked', changes, tests: ids.slice(0, MOST.testsNamed) };
}

/** Tests from all over the list, less those that make very many calls. Always at least one. */
function affordable(suite: Suite, tests: Position[]): Position[] {
  const callsOf = (test: Position) => suite.tests.get(test)!.record.calls;
  const light = tests.filter((test) => callsOf(test) <= MOST.callsOfTest);
  if (light.length === 0) return [tests.reduce((least, test) => (callsOf(test) < callsOf(least) ? test : least))];
  const stride = Math.ceil(light.length / MOST.testsOfTrial);
  return light.filter((_, index) => index % stride === 0);
}

/** Runs some tests with the mutant on. A difference counts where the same tests with no mutant on show none. */
async function byTrial(
  { mutant, clue }: Question,
  inquirer: Inquirer,
  { suite, reference, chosen }: { suite: Suite; reference: Reference; chosen: Position[] },
): Promise<Difference | undefined> {
  const mutated = await inquirer.watch(suite, chosen, mutant.switch);
  const watched = chosen.filter((test) => mutated?.has(test) && reference.footprints.has(test));
  if (!mutated || watched.length === 0) return undefined;
  const counts = (site: number) => !reference.inward.has(site) && !clue.hidden.includes(site);
  const changesIn = (test: Position, footprints: Map<Position, Footprint>) =>
    changesBetween(reference.footprints.get(test)!, footprints.get(test), counts);
  const suspects = watched.filter((test) => changesIn(test, mutated).size > 0);
  if (suspects.length === 0) return { changes: 'value', tests: [] };

  const control = await inquirer.control(suite, chosen);
  if (!control) return undefined;
  const found = suspects.flatMap((test) => {
    const noise = changesIn(test, control);
    const real = [...changesIn(test, mutated)].filter(([part]) => !noise.has(part));
    return real.length > 0 ? [{ test, isValue: real.some(([, kind]) => kind === 'value') }] : [];
  });
  const changes = found.some(({ isValue }) => isValue) ? 'value' : 'effect';
  return found.length > 0 ? { changes, tests: found.map(({ test }) => test) } : undefined;
}

/** The calls and outlets at which two footprints of one test differ. */
function changesBetween(one: Footprint, other: Footprint | undefined, counts: (site: number) => boolean) {
  const changes = new Map<string, Difference['changes']>();
  const results = other?.results ?? [];
  for (let index = 0; index < Math.max(one.results.length, results.length); index++)
    if (one.results[index] !== results[index]) changes.set(`call ${index}`, 'value');
  const [before, after] = [new Map(one.effects), new Map(other?.effects)];
  for (const site of [...before.keys(), ...after.keys()])
    if (counts(site) && before.get(site) !== after.get(site)) changes.set(`outlet ${site}`, 'effect');
  return changes;
}
