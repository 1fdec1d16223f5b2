import path from 'node:path';
import { runSteps } from '../checks/gate/steps.ts';
import { asksLess, type GateSettings, nameOf, strictestTier, type Tier, tiersOf } from '../checks/gate/tiers.ts';
import { Lab } from '../engine/lab.ts';
import { Repository } from '../host/git.ts';
import { Problem } from '../model/problem.ts';
import type { Notice } from '../model/result.ts';
import type { GateSummary } from '../reports/gate.ts';
import type { Result } from '../reports/results.ts';
import type { AuditOptions } from './audit/audit.ts';
import { CONFIG_FILE } from './config/load.ts';
import { validateConfig } from './config/schema.ts';
import { checkStep, type Context } from './gate-checks.ts';
import { checkNumbers } from './job.ts';
import { remember } from './last.ts';
import { openProject, type OpenProject } from './open.ts';
import { didYouMean } from './suggestion.ts';

export type GateOptions = AuditOptions;

export type Gate = GateSummary<Result>;

/** Runs a tier's checks, the cheapest first, up to the first that does not pass. Rejects with a `Problem` on bad input. */
export async function gate(tier: string, options: GateOptions = {}): Promise<Gate> {
  const began = performance.now();
  checkNumbers(options);
  const opened = await openProject(options);
  const name = tierNamed(tier, opened.config);
  const { steps, minCoverage, notices } = demandsOf(name, opened, options);
  const outcome = await Lab.use(opened.project, options.signal, (lab) => {
    const context: Context = { options, opened, minCoverage, lab };
    return runSteps(
      steps.map((step) => ({
        name: nameOf(step),
        check() {
          options.onProgress?.({ phase: 'step', name: nameOf(step) });
          return checkStep(step, context);
        },
      })),
    );
  });
  const summary = { ...outcome, tier: name, notices, milliseconds: performance.now() - began };
  return remember(opened.place.folder, { command: 'gate', summary });
}

function tierNamed(given: string, settings: GateSettings): string {
  const known = [...tiersOf(settings).keys()];
  const name =
    known.find((one) => one === given) ?? known.find((one) => one.toLowerCase() === given.trim().toLowerCase());
  if (name !== undefined) return name;
  throw new Problem(
    'usage',
    `There is no tier "${given}".`,
    didYouMean(given, known) ?? `The tiers are ${known.join(', ')}.`,
  );
}

/** A change cannot lower its own bar: what the base asks of the tier holds as well, until a reviewer approves. */
function demandsOf(name: string, { config, place }: OpenProject, options: GateOptions): Tier & { notices: Notice[] } {
  const former = options.approveExceptions ? undefined : settingsAtBase(place.folder, options.since);
  if (!former || !asksLess(name, config, former)) return { ...strictestTier(name, [config]), notices: [] };
  const notice = {
    message: `This change asks less of the ${name} gate than its base does, so the base's steps and floor still hold.`,
    remedy: 'A reviewer allows the new settings with --approve-exceptions.',
  };
  return { ...strictestTier(name, [config, former]), notices: [notice] };
}

/** Nothing if the file is unchanged or was not valid, or if there is no base, which the audit reports. */
function settingsAtBase(folder: string, since: string | undefined): GateSettings | undefined {
  try {
    const repository = new Repository(folder);
    const base = repository.baseOf(since, () => {});
    const difference = repository.differencesFrom(base).find(({ place }) => place === path.join(folder, CONFIG_FILE));
    if (!difference || !base.commit) return undefined;
    if (!difference.before) return {};
    return validateConfig(
      JSON.parse(new TextDecoder().decode(repository.read([difference.before.blob])[0])),
      CONFIG_FILE,
    );
  } catch (error) {
    if (error instanceof Problem || error instanceof SyntaxError) return undefined;
    throw error;
  }
}
