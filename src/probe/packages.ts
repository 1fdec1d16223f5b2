import { readFileSync, statSync } from 'node:fs';

/** Test runners and assertion libraries, whose state the adapters renew. */
export const RUNNER_PACKAGE =
  /(^|node_modules[/\\])(@?vitest|@jest|jest-[\w-]+|expect|mocha|chai|tslib|@babel[/\\]runtime)([/\\]|$)/;

/** Evaluating a larger file in every trial would cost more than the tests. */
const LIGHT_BYTES = 32_000;
const EMPTY_COLLECTION = String.raw`(new (Weak)?(Map|Set)\(\)|\[\]|\{\}|Object\.create\(null\))`;
const TOP_LEVEL_STATE = new RegExp(
  String.raw`^(export )?(let \w|((const|var) |(module\.)?exports\.)[\w$]+ = ${EMPTY_COLLECTION})`,
  'm',
);
const SEED = 1;

const verdicts = new Map<string, boolean>();

/**
 * Whether a dependency's file is small and visibly keeps state, as a registry or a counter does. Such a file is
 * evaluated afresh like the project's own, since what it remembers of one trial could hide the mutant of the next.
 */
export function isLightAndStateful(file: string): boolean {
  if (!verdicts.has(file)) {
    const isCode = /node_modules[/\\].*\.[cm]?js$/.test(file) && !RUNNER_PACKAGE.test(file);
    const isLight = isCode && (statSync(file, { throwIfNoEntry: false })?.size ?? Infinity) <= LIGHT_BYTES;
    verdicts.set(file, isLight && TOP_LEVEL_STATE.test(readFileSync(file, 'utf8')));
  }
  return verdicts.get(file)!;
}

interface Randomised {
  configureGlobal?(settings: object): void;
  readConfigureGlobal?(): object;
  faker?: { seed(seed: number): void };
}

/** Makes fast-check and Faker give the same values in every trial. Call it on a trial's first import of a package. */
export function pinSeed(specifier: string, exports: unknown): void {
  if (!/(^|node_modules[/\\])(fast-check|@faker-js[/\\]faker)([/\\]|$)/.test(specifier)) return;
  const { configureGlobal, readConfigureGlobal, faker } = exports as Randomised;
  configureGlobal?.({ seed: SEED, ...readConfigureGlobal?.() });
  faker?.seed(SEED);
}
