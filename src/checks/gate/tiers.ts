/** The built-in checks, the cheapest first. */
export const CHECKS = [
  'build',
  'lint',
  'typecheck',
  'tests',
  'coverage',
  'audit',
  'run',
  'release-check',
  'eval',
] as const;

export type CheckName = (typeof CHECKS)[number];

/** A built-in check, or a shell command of the project's own. */
export type Step = CheckName | { command: string };

export interface GateSettings {
  gates?: Record<string, Step[]>;
  minCoverage?: number;
}

export interface Tier {
  steps: Step[];
  minCoverage: number;
}

export const USUAL_MIN_COVERAGE = 50;

const GROUNDWORK: Step[] = ['build', 'lint', 'typecheck', 'tests', 'coverage'];
const INTEGRATION: Step[] = [...GROUNDWORK, 'run'];
const SCHEDULED: Step[] = [...INTEGRATION, 'eval'];
const USUAL_TIERS: Record<string, Step[]> = {
  commit: [...GROUNDWORK, 'audit'],
  integration: INTEGRATION,
  scheduled: SCHEDULED,
  release: [...SCHEDULED, 'release-check'],
};

export const nameOf = (step: Step) => (typeof step === 'string' ? step : step.command);

/** A project's own commands are taken to cost as much as its lint. */
const costOf = (step: Step) => CHECKS.indexOf(typeof step === 'string' ? step : 'typecheck');

export function tiersOf({ gates }: GateSettings): Map<string, Step[]> {
  return new Map(Object.entries({ ...USUAL_TIERS, ...gates }));
}

/** Whether `settings` drop a step, or lower the floor, of the tier as `former` has it. */
export function asksLess(name: string, settings: GateSettings, former: GateSettings): boolean {
  const [own, both] = [strictestTier(name, [settings]), strictestTier(name, [settings, former])];
  return both.steps.length > own.steps.length || both.minCoverage > own.minCoverage;
}

/** All that any of the settings ask of a tier, each step once and the cheapest first. */
export function strictestTier(name: string, settings: GateSettings[]): Tier {
  const steps = settings.flatMap((one) => tiersOf(one).get(name) ?? []);
  return {
    steps: [...new Map(steps.map((step) => [JSON.stringify(step), step])).values()].sort(
      (a, b) => costOf(a) - costOf(b),
    ),
    minCoverage: Math.max(...settings.map(({ minCoverage = USUAL_MIN_COVERAGE }) => minCoverage)),
  };
}
