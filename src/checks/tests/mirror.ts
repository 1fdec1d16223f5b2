import { Unready, type RunPlain } from '../../engine/patches.ts';
import type { Post } from '../../engine/preparation.ts';
import type { Result } from '../../engine/station.ts';
import { excusedIn } from '../../engine/suite.ts';
import type { Mutant, Source } from '../../model/mutant.ts';
import type { Assertion, Operand } from '../../model/test-code.ts';
import type { Trace } from '../../model/trace.ts';
import type { Catalogue } from './catalogue.ts';
import type { Dossier } from './dossier.ts';
import { failureOf, selectionOf, type Examination } from './examination.ts';
import type { Tell } from './findings.ts';
import { changesIn, counterpart } from './objection.ts';

/** A constant that a test's expected value moves with. */
export interface Mirror {
  dossier: Dossier;
  assertion: Assertion;
  name: string;
  mutant: Mutant;
  /** For a change that was built: whether another test of the same suite went red. */
  isPinned?: boolean;
}

/** A table may hold thousands of literals, and a build is dear. */
const MOST_TRIED = { switched: 40, built: 3 };

const isExpectation = ({ spelledOut, local }: Operand) => spelledOut && !local;

function isExcused(operand: Operand, mutant: Mutant, dossier: Dossier, catalogue: Catalogue): boolean {
  const { name, isMember } = catalogue.constantOf(mutant)!;
  if (operand.computed) return false;
  if (isMember) return true;
  // Only another module uses the constant, so the test checks that it is passed on.
  return !catalogue
    .at(dossier.sites)
    .some((own) => own.file === mutant.file && catalogue.statementOf(own).includes(name));
}

function mirrorIn(trace: Trace, dossier: Dossier, mutant: Mutant, catalogue: Catalogue): Mirror[] {
  const { name } = catalogue.constantOf(mutant)!;
  for (const sighting of trace.sightings) {
    const assertion = dossier.ran.find(({ number }) => number === sighting.assertion);
    const usual = counterpart(sighting, dossier.usual);
    if (!assertion || !usual) continue;
    const moved = changesIn(sighting, usual).map(({ operand }) => assertion.operands[operand]!);
    const expected = moved.findLast((operand) => isExpectation(operand) && operand.names.includes(name));
    // What a spy was called with, or what a function throws, moves out of sight.
    const isFollowed = moved.length > 1 || /^(?:function|instance)$/.test(usual.values[0]?.kind ?? '');
    if (expected && isFollowed && !isExcused(expected, mutant, dossier, catalogue))
      return [{ dossier, assertion, name, mutant }];
  }
  return [];
}

/** Each change to a constant that an expected value is worked out from, with the tests that are not yet in `found`. */
function* suspicions(dossiers: Dossier[], mutants: Mutant[], most: number, catalogue: Catalogue, found: Mirror[]) {
  const namesOf = ({ ran }: Dossier) =>
    ran
      .flatMap(({ operands }) => (operands.length > 1 ? operands.filter(isExpectation) : []))
      .flatMap(({ names }) => names);
  const named = new Map(dossiers.map((dossier) => [dossier, new Set(namesOf(dossier))]));
  const tried = new Map<string, number>();
  for (const mutant of [...named.values()].some(({ size }) => size > 0) ? mutants : []) {
    const name = catalogue.constantOf(mutant)?.name ?? '';
    const isFound = (dossier: Dossier) => found.some((mirror) => mirror.dossier === dossier && mirror.name === name);
    const group = dossiers.filter((dossier) => named.get(dossier)!.has(name) && !isFound(dossier));
    const earlier = tried.get(name) ?? 0;
    if (group.length === 0 || earlier >= most) continue;
    tried.set(name, earlier + 1);
    yield { mutant, group };
  }
}

function mirrorsIn(result: Result, group: Dossier[], mutant: Mutant, catalogue: Catalogue): Mirror[] {
  return (result.end === 'finished' ? group : []).flatMap((dossier) => {
    const trace = result.traces?.[dossier.known.record.position];
    return trace && !failureOf(result, dossier) ? mirrorIn(trace, dossier, mutant, catalogue) : [];
  });
}

/** Changes each constant that an expected value is worked out from, and sees whether both sides move together. */
export async function findMirrors(
  dossiers: Dossier[],
  examination: Examination,
  catalogue: Catalogue,
): Promise<Mirror[]> {
  const { loadSites, reach } = dossiers[0]!.suite;
  // Some runtimes give a constant its value only when a test first asks for it.
  const onDemand = catalogue.at(reach.keys()).filter(({ file }) => catalogue.source(file).language.compiled);
  const mutants = [...new Set([...catalogue.at(loadSites), ...onDemand])];
  const mirrors: Mirror[] = [];
  for (const { mutant, group } of suspicions(dossiers, mutants, MOST_TRIED.switched, catalogue, mirrors)) {
    const only = selectionOf(group);
    mirrors.push(...mirrorsIn(await examination.run({ switch: mutant.switch, only }), group, mutant, catalogue));
  }
  return mirrors;
}

/** The same for constants that no switch reaches. Each change is built, with the tests traced as before. */
export async function findBuiltMirrors(
  dossiers: Dossier[],
  { bench }: Post,
  traced: Source[],
  catalogue: Catalogue,
): Promise<Mirror[]> {
  const mirrors: Mirror[] = [];
  const mutants = catalogue.built;
  for (const { mutant, group } of suspicions(dossiers, mutants, MOST_TRIED.built, catalogue, mirrors)) {
    const work = async (run: RunPlain) => {
      for (const suite of new Set(group.map((dossier) => dossier.suite))) {
        const result = await run(suite, {
          trace: true,
          exhaustive: true,
          excused: excusedIn(suite),
          usual: suite.usual,
        });
        const found = mirrorsIn(
          result,
          group.filter((one) => one.suite === suite),
          mutant,
          catalogue,
        );
        const isPinned = result.failures.some(({ test }) => test !== undefined);
        mirrors.push(...found.map((mirror) => ({ ...mirror, isPinned })));
      }
    };
    await bench.with(catalogue.patchOf(mutant), work, traced).catch((error: unknown) => {
      if (!(error instanceof Unready)) throw error;
    });
  }
  return mirrors;
}

export function mirrorTell({ assertion: { file, line }, name }: Mirror, pinnedElsewhere: boolean): Tell {
  const pinning = pinnedElsewhere ? 'Another test pins it.' : 'No test pins it.';
  return {
    kind: 'mirror',
    file,
    line,
    pinnedElsewhere,
    message: `The expected value is worked out from \`${name}\`, so both sides move when that changes. ${pinning}`,
    remedy: 'Write the expected value out, from the requirement.',
  };
}
