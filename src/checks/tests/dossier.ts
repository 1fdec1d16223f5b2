import type { KnownTest, Suite } from '../../engine/suite.ts';
import { contains, type Mutant } from '../../model/mutant.ts';
import type { Assertion, Block, TestCode } from '../../model/test-code.ts';
import type { Nudge, Trace } from '../../model/trace.ts';
import type { TestPlace } from './findings.ts';
import { locate } from './locating.ts';
import type { Objection } from './objection.ts';
import type { Shelf } from './shelf.ts';

export interface Finding extends Objection {
  /** The change that turned the test red. Absent if only a near miss handed straight to the assertion did. */
  mutant?: Mutant;
}

/** All that is known about one test, and what its examination has found so far. */
export interface Dossier {
  known: KnownTest;
  suite: Suite;
  place: TestPlace;
  code: TestCode | undefined;
  block: Block | undefined;
  fixtureNames(): Set<string>;
  /** With no mutant on. */
  usual: Trace;
  /** The sites that it reaches, its hooks included. */
  sites: number[];
  /** Finds an assertion by its number, unless that stands in another test. */
  own(number: number): Assertion | undefined;
  /** Its own assertions that run with no mutant on. */
  ran: Assertion[];
  /** It may run an assertion that tells the witness less than all. */
  partlyHidden: boolean;

  /** The changes that it has yet to meet, the likeliest to prove it first. */
  untried: Set<Mutant>;
  /** There were more changes than a test is given. */
  cutShort: boolean;
  tried: number;
  crashes: number;
  /** Changes under which a run hung with other tests in it. It meets them again last, and on its own. */
  postponed: Set<Mutant>;
  /** How often it has hung on its own. */
  hangs: number;
  proof?: Finding;
  /** The first objection that proved nothing. */
  murmur?: Finding;
  /** The first change through which it stayed green. */
  unnoticed?: Mutant;
  /** Wrong values that it let by, under the expression that had them. */
  accepted: Map<string, { assertion: Assertion; mutant: Mutant; values: Set<string>; plausible: boolean }>;
  /** Near misses to hand its blunt assertions, each with the finding that showed the assertion to hear the code. */
  nudges: { nudge: Nudge; finding: Finding; done?: boolean }[];
  /** How often it has failed with no mutant on. After once, it is run only with the rest of its unit. */
  strikes: number;
}

const NO_TRACE: Trace = { sightings: [], faked: [] };

/** One for each test of the suite. A test that only groups others, as node:test allows, gets none. */
export function openDossiers(suite: Suite, shelf: Shelf): Dossier[] {
  const sites = new Map([...suite.tests.values()].map((known) => [known, [] as number[]]));
  for (const [site, tests] of suite.reach) for (const known of tests) sites.get(known)!.push(site);
  const located = [...sites.keys()].map((known) => ({ known, ...locate(known.test, shelf) }));
  const blocks = new Set(located.map(({ block }) => block));
  const parents = new Set([...suite.tests.keys()].map((position) => position.replace(/\.?[^.]+$/, '')));

  const owners = new Map<Assertion, Block | undefined>();
  const ownerOf = (assertion: Assertion) =>
    owners.getOrInsertComputed(assertion, () =>
      shelf.code(assertion.file)!.blocks.find((block) => blocks.has(block) && contains(block, assertion)),
    );

  const unseen = new Map<string, Assertion[]>();
  /** The assertions in a file's reach of which no run is seen. */
  const unseenFrom = (file: string) =>
    unseen.getOrInsertComputed(file, () =>
      shelf.family(file).flatMap(({ assertions }) => assertions.filter(({ hidden }) => hidden === 'runs')),
    );

  return located.flatMap(({ known, code, block }): Dossier[] => {
    const { test, record } = known;
    const own = (number: number) => {
      const assertion = shelf.assertion(number);
      const owner = assertion && ownerOf(assertion);
      // A subtest may use a helper or a handler that its parent declares.
      return !owner || !block || block.title !== test.titles.at(-1) || contains(owner, block) ? assertion : undefined;
    };
    const usual = record.trace ?? NO_TRACE;
    const numbers = new Set(
      usual.sightings.filter(({ state }) => state !== 'raised' && state !== 'failed').map(({ assertion }) => assertion),
    );
    const ran = [...numbers]
      .flatMap((number) => own(number) ?? [])
      .filter(({ within }) => within !== 'set-up' && within !== 'tear-down');
    const onlyPrepares = ran.every(({ form }) => form === 'no-throw');
    if (parents.has(record.position) && onlyPrepares && test.state === 'passing') return [];
    const { titles } = test;
    const place = {
      file: code?.file ?? test.file,
      line: block?.line ?? test.line,
      endLine: block?.endLine,
      name: titles.at(-1) ?? '',
      titles,
    };
    const blank = {
      untried: new Set<Mutant>(),
      cutShort: false,
      tried: 0,
      crashes: 0,
      hangs: 0,
      postponed: new Set<Mutant>(),
      strikes: 0,
      nudges: [],
    };
    return [
      {
        known,
        suite,
        place,
        code,
        block,
        fixtureNames: () => shelf.fixtureNames(test.file),
        usual,
        sites: sites.get(known)!,
        own,
        ran,
        partlyHidden: ran.some(({ hidden }) => hidden) || unseenFrom(test.file).some(({ number }) => own(number)),
        ...blank,
        accepted: new Map(),
      },
    ];
  });
}

/** Each hang costs seconds, so a test is given up after this many. */
export const MOST_HANGS = 4;

/** Whether an assertion with anything to look at runs in it. */
export function asserts({ ran }: Dossier): boolean {
  return ran.some(({ operands, form }) => operands.length > 0 || form === 'query');
}

/** The assertions that stand in its own body, whether they run or not. */
export function writtenIn({ code, block, own }: Dossier): Assertion[] {
  return block ? code!.assertions.filter((assertion) => contains(block, assertion) && own(assertion.number)) : [];
}
