import { coverageOf, runBaseline, type Baseline } from '../checks/gate/reach.ts';
import type { Finding } from '../checks/gate/steps.ts';
import type { CheckName, Step } from '../checks/gate/tiers.ts';
import type { Lab } from '../engine/lab.ts';
import type { Copy } from '../host/scratch.ts';
import { startShell } from '../host/shell.ts';
import { isRed } from '../model/result.ts';
import { usageLine } from '../reports/advice.ts';
import { evalsReport, evalTotals } from '../reports/evals.ts';
import { count, percent } from '../reports/figures.ts';
import { bulletinOf, type Result } from '../reports/results.ts';
import { firstFew, place, PLAIN } from '../reports/text.ts';
import { audit, type AuditOptions } from './audit/audit.ts';
import { scriptsOf } from './detect/manifest.ts';
import type { Place } from './detect/place.ts';
import { isInstalled, toolchainsIn } from './detect/toolchains.ts';
import { isPackage } from './detect/workspace.ts';
import { meansOf } from './job.ts';
import { familiesNamed } from './languages.ts';
import type { OpenProject } from './open.ts';
import { hasLedger } from './requirements/ledger.ts';
import { releaseCheck } from './requirements/release-check.ts';
import { run } from './run.ts';
import { chooseTargets } from './sources/targets.ts';

/** What the steps of one gate share. */
export interface Context {
  options: AuditOptions;
  opened: OpenProject;
  minCoverage: number;
  lab: Lab;
  /** The commands run in one copy, so that a lint sees what the build made. */
  copy?: Copy;
  baseline?: Promise<Baseline>;
}

type Check = (context: Context) => Promise<Finding<Result>>;

const MOST_LISTED = 10;

const CHECKS: Record<CheckName, Check> = {
  build: script('build'),
  lint: script('lint'),
  typecheck: script('typecheck', 'type-check', 'check-types'),
  tests: greenTests,
  coverage,
  audit: async ({ options }) => answered({ command: 'audit', summary: await audit(options) }),
  async run({ options }) {
    const { result: _, ...summary } = await run(options);
    return answered({ command: 'run', summary });
  },
  async 'release-check'({ options, opened: { place, config } }) {
    if (!hasLedger(place.folder, config.requirements)) return skipped('the project keeps no ledger of requirements');
    return answered({ command: 'release-check', summary: await releaseCheck(options) });
  },
  eval: evalStep,
};

export function checkStep(step: Step, context: Context): Promise<Finding<Result>> {
  return typeof step === 'string' ? CHECKS[step](context) : shell(step.command, context);
}

const skipped = (message: string) => ({ verdict: 'SKIPPED', message }) as const;

function answered(result: Result): Finding<Result> {
  const { verdict, headline } = bulletinOf(result);
  return { verdict, message: headline, result };
}

function script(...names: string[]): Check {
  return async (context) => {
    const { place: where } = context.opened;
    const name = names.find((candidate) => scriptsOf(where.folder).has(candidate));
    if (name) return shell(`npm run ${name}`, context);
    const lines = await toolchainLines(names[0]!, where);
    if (lines.length === 0)
      return skipped(
        isPackage(where.folder) ? `package.json has no "${names[0]}" script` : `the project has no ${names[0]} step`,
      );
    for (const { line, from } of lines) {
      const finding = await shell(line, context, from);
      if (finding.verdict !== 'PASS') return finding;
    }
    return { verdict: 'PASS', message: [...new Set(lines.map(({ line }) => line))].join(', ') };
  };
}

/** A toolchain builds and vets what it would test. */
async function toolchainLines(check: string, where: Place): Promise<{ line: string; from: string }[]> {
  const lines = toolchainsIn(where).map(async ({ toolchain: { program, checks, commands }, manifests }) =>
    checks?.[check] && isInstalled(program)
      ? (await commands(manifests, where)).map(({ line, from }) => ({
          line: line.replace(' test', ` ${checks[check]}`),
          from,
        }))
      : [],
  );
  return (await Promise.all(lines)).flat();
}

/** In a scratch copy, since a build writes files and a lint may correct them. */
async function shell(line: string, context: Context, from?: string): Promise<Finding<Result>> {
  const { lab } = context;
  const started = startShell((context.copy ??= lab.freshCopy()), from ?? lab.inCopy('.'), line);
  const code = await started.ended;
  lab.signal.throwIfAborted();
  if (code === 0) return { verdict: 'PASS', message: line };
  const ending = code === null ? 'was ended by a signal' : `exited with code ${code}`;
  return { verdict: code === null ? 'UNJUDGED' : 'FAIL', message: `${line} ${ending}`, details: started.output() };
}

async function evalStep({ options, opened }: Context): Promise<Finding<Result>> {
  const { evals, hasEvals } = await import('./evals/evals.ts');
  if (!hasEvals(opened.place.folder)) return skipped('the project has no evals.yaml');
  const result = await evals(options);
  const use = result.usage ? `. ${usageLine(result.usage, PLAIN)}` : '';
  return { verdict: result.verdict, message: evalTotals(result.evals) + use, details: evalsReport(result, PLAIN) };
}

function baselineOf(context: Context): Promise<Baseline> {
  const { options, opened } = context;
  const scope = { paths: opened.config.mutate ?? [], typed: false, families: familiesNamed(['all']), onNotice() {} };
  return (context.baseline ??= runBaseline({
    ...meansOf(opened, options),
    targets: chooseTargets(opened.place, scope),
  }));
}

async function greenTests(context: Context): Promise<Finding<Result>> {
  const { tests, brokenFiles, reach } = await baselineOf(context);
  const red = { tests: tests.filter(isRed), brokenFiles };
  const amount = red.tests.length + brokenFiles.length;
  if (amount > 0) return { verdict: 'FAIL', message: count(amount, 'red test'), red };
  const passing = tests.filter(({ state }) => state === 'passing').length;
  if (passing > 0) return { verdict: 'PASS', message: `${count(passing, 'test')} passed` };
  return reach
    ? { verdict: 'UNJUDGED', message: 'no test ran' }
    : { verdict: 'PASS', message: 'the test command passed' };
}

async function coverage(context: Context): Promise<Finding<Result>> {
  const { reach } = await baselineOf(context);
  if (!reach) return skipped('these tests leave no record of what they reach');
  const share = coverageOf(reach);
  const message = `the tests reach ${percent(share)} of the statements, and must reach ${context.minCoverage}%`;
  if (share >= context.minCoverage) return { verdict: 'PASS', message };
  const gaps = reach
    .filter(({ reached, total }) => reached < total)
    .sort((a, b) => b.total - b.reached - a.total + a.reached);
  const lines = firstFew(
    gaps,
    MOST_LISTED,
    (gap) => `${place(gap)}  ${gap.reached} of ${count(gap.total, 'statement')} reached`,
  );
  return {
    verdict: 'FAIL',
    message,
    details: [...lines, 'Test these files. The floor is "minCoverage" in redcheck.config.json.'].join('\n'),
  };
}
