import { ANY_SITE, type Brief, type Inquiry, type Testimony } from '../../model/cause.ts';
import type { Switch } from '../../model/mutant.ts';
import { isPrimitive } from './data.ts';
import { Digester } from './digest.ts';
import { calleeOf, isSearchable, type Call, type Recorder } from './recorder.ts';
import type { Rerun } from './rerun.ts';
import { Search, type Input, type Pair } from './search.ts';
import type { Subjects } from './subjects.ts';

const MOST = { compared: 400, auditions: 24, seeds: 8, examples: 40 };

export interface Recall {
  inquiry: Inquiry & { kind: 'recall' };
  on: Switch;
  rerun: Rerun;
  /** Of the trial with no mutant on. */
  reference: Recorder;
  /** The functions of a load with the mutant on, if it needs one. */
  mutated: Subjects | undefined;
}

/** Makes the tests' calls again with and without a mutant, and searches near them if none differs. */
export async function recall(job: Recall): Promise<Testimony> {
  const { inquiry, reference } = job;
  const calls = reference.calls.filter(({ sites }) => inquiry.sites.some((site) => sites.has(site)));
  const entries = calls.filter(({ entry }) => entry);
  const differing = inquiry.compare ? await compare(evenly(entries, MOST.compared), job) : [];
  const sampled = entries.length > MOST.compared || inquiry.sites.some((site) => reference.surplus.has(site));
  if (differing?.length !== 0 || !inquiry.search) return { differing, sampled };
  return { differing, sampled, search: await search(calls.filter(isSearchable), inquiry.search, job) };
}

function pairOf(call: Call, { on, mutated, reference }: Recall): Pair | undefined {
  const { subject, constructs } = call;
  // A later load, made by a test, may have had stubs among its imports.
  const isFirstLoad = reference.subjects.byId.get(subject.id) === subject;
  const target = !mutated ? subject.target : isFirstLoad ? mutated.byId.get(subject.id)?.target : undefined;
  return (
    target && {
      callee: calleeOf(call),
      original: { target: subject.target, constructs },
      mutant: { target, constructs, on },
    }
  );
}

/** Nothing unless the calls stand on their own: state or a stub of the test's may have played a part. */
async function compare(calls: Call[], job: Recall): Promise<Testimony['differing']> {
  const { rerun, inquiry } = job;
  const differing = new Set<string | null>();
  for (const call of calls) {
    const pair = pairOf(call, job);
    if (!pair || !call.data) return undefined;
    const changed = await rerun.call(pair.mutant, call.data);
    if (!changed || !(changed.hit || inquiry.reload)) return undefined;
    if (changed.digest === call.outcome?.digest) continue;
    if ((await rerun.call(pair.original, call.data))?.digest !== call.outcome?.digest) return undefined;
    differing.add(call.test ?? null);
  }
  return [...differing];
}

function evenly<Item>(items: Item[], most: number): Item[] {
  return items.length <= most
    ? items
    : Array.from({ length: most }, (_, at) => items[Math.floor((at * items.length) / most)]!);
}

async function search(calls: Call[], brief: Brief, job: Recall): Promise<Testimony['search']> {
  const { rerun, inquiry, reference } = job;
  const distinct = new Map(calls.map((call) => [new Digester(Infinity).of([call.subject.id, call.data]), call]));
  const entered = new Set(reference.calls.filter(({ entry }) => entry).map(({ subject }) => subject));
  const direct = [...distinct.values()].filter(({ subject }) => entered.has(subject));
  // A function that no test calls may be internal, and then its objects obey rules that varying them would break.
  const inner = [...distinct.values()].filter(
    ({ subject, data }) => !entered.has(subject) && (direct.length === 0 || data!.every(isPrimitive)),
  );
  const byRoute = new Map<number, Input>();
  for (const call of [direct, inner].flatMap((group) => evenly(group, MOST.auditions))) {
    const [pair, data] = [pairOf(call, job), call.data!];
    const first = pair && (await rerun.call(pair.original, data));
    if (!first || first.crashed || byRoute.has(first.route)) continue;
    const expected = call.outcome ?? (await rerun.call(pair.original, data));
    if (first.digest === expected?.digest) byRoute.set(first.route, { pair, data });
  }
  const seeds = evenly([...byRoute.values()], MOST.seeds);
  if (seeds.length === 0) return undefined;

  const targets = new Set(seeds.map(({ pair }) => pair.original.target));
  const examples = reference.calls.flatMap(({ subject, data }) => (data && targets.has(subject.target) ? [data] : []));
  const needsHit = !inquiry.reload && !inquiry.sites.includes(ANY_SITE);
  return { input: await new Search(rerun, brief, needsHit).near(seeds, evenly(examples, MOST.examples)) };
}
