import type { Inquiry, Outlet, Sighting, Testimony, Footprint } from '../model/cause.ts';
import type { Switch } from '../model/mutant.ts';
import type { Position, Trial } from '../model/trial.ts';
import type { Result, Station } from './station.ts';
import { excusedIn, type Suite } from './suite.ts';

/** What the tests of a suite do with no mutant on. */
export interface Reference {
  footprints: Map<Position, Footprint>;
  sightings: Map<number, Sighting>;
  inward: Set<number>;
}

/** The sites and tests of a suite that matter to one survivor. */
interface Interest {
  sites: number[];
  tests: Position[];
}

type Recalling = Omit<Inquiry & { kind: 'recall' }, 'kind'>;

/** A suite whose worker is lost this often has its calls made again no more. */
const MOST_REFERENCES = 3;

/** Asks one station what the mutated code does during the tests, and asks nothing twice. */
export class Inquirer {
  readonly #station: Station;
  readonly #outlets: Outlet[];
  readonly #interests: ReadonlyMap<Suite, Interest[]>;
  readonly #references = new Map<Suite, { reference: Reference | undefined; worker: object; runs: number }>();
  readonly #controls = new Map<string, Map<Position, Footprint> | undefined>();

  constructor(station: Station, outlets: Outlet[], interests: ReadonlyMap<Suite, Interest[]>) {
    this.#station = station;
    this.#outlets = outlets;
    this.#interests = interests;
  }

  /** One trial serves all of a suite's survivors. Nothing if the suite cannot be watched. */
  async reference(suite: Suite): Promise<Reference | undefined> {
    if (!this.#references.has(suite)) await this.#takeReference(suite);
    return this.#references.get(suite)!.reference;
  }

  /** Only the worker that took the reference remembers its calls. A reload runs `test`, which loads the modules. */
  async recall(suite: Suite, { on, test }: { on: Switch; test: Position }, inquiry: Recalling): Promise<Testimony> {
    if (suite.depth !== 'reload' || suite.effects.has('shared')) return {};
    const isLost = () => this.#references.get(suite)!.worker !== this.#station.workerFor(suite);
    if (isLost() && this.#references.get(suite)!.runs < MOST_REFERENCES) await this.#takeReference(suite);
    if (isLost()) return {};
    const { testimony } = await this.#ask(suite, { switch: on, only: [test], inquiry: { kind: 'recall', ...inquiry } });
    return testimony ?? {};
  }

  async watch(suite: Suite, only: Position[], on?: Switch): Promise<Map<Position, Footprint> | undefined> {
    const inquiry = { kind: 'watch', outlets: this.#outlets } as const;
    const result = await this.#ask(suite, { switch: on, only, inquiry });
    return on && !result.hit ? undefined : footprintsOf(result);
  }

  /** The same tests on their own with no mutant on, which shows what depends on chance or on other tests. */
  async control(suite: Suite, only: Position[]): Promise<Map<Position, Footprint> | undefined> {
    const key = `${suite.runner} ${suite.unit.id} ${only.join(' ')}`;
    if (!this.#controls.has(key)) this.#controls.set(key, await this.watch(suite, only));
    return this.#controls.get(key);
  }

  async #takeReference(suite: Suite): Promise<void> {
    const interests = this.#interests.get(suite)!;
    const keep = [...new Set(interests.flatMap(({ sites }) => sites))];
    const only = [...new Set(interests.flatMap(({ tests }) => tests))];
    const result = await this.#ask(suite, { only, inquiry: { kind: 'watch', outlets: this.#outlets, keep } });
    const footprints = footprintsOf(result);
    const { sightings = [], inward } = result.testimony ?? {};
    const earlier = this.#references.get(suite);
    this.#references.set(suite, {
      reference: footprints && {
        footprints,
        sightings: new Map(sightings.map((sighting) => [sighting.site, sighting])),
        inward: new Set(inward),
      },
      worker: result.worker,
      runs: (earlier?.runs ?? 0) + 1,
    });
  }

  #ask(suite: Suite, trial: Omit<Trial, 'unit'>): Promise<Result> {
    return this.#station.run(suite, { ...trial, excused: excusedIn(suite), usual: suite.usual, exhaustive: true });
  }
}

/** Of the tests that passed: one that fails on its own, or when watched, shows nothing. */
function footprintsOf({ end, failures, testimony }: Result): Map<Position, Footprint> | undefined {
  const failed = new Set(failures.map(({ test }) => test));
  if (end !== 'finished' || !testimony?.footprints || failed.has(undefined)) return undefined;
  return new Map(
    testimony.footprints.flatMap((footprint) =>
      footprint.test && !failed.has(footprint.test) ? [[footprint.test, footprint]] : [],
    ),
  );
}
