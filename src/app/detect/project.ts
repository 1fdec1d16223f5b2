import fs from 'node:fs';
import path from 'node:path';
import { distinct } from '../../model/lists.ts';
import { isInside, relativePath } from '../../host/paths.ts';
import { Problem } from '../../model/problem.ts';
import type { Notice } from '../../model/result.ts';
import type { Invocation } from '../../model/runner.ts';
import type { RunnerName } from '../runners.ts';
import { testsNeedBuild } from './build.ts';
import { scriptsOf } from './manifest.ts';
import { shellLine } from './shell.ts';
import { commandByConfig, commandByUse, hasTestFiles } from './signs.ts';
import { stepsOf, stepsOfScript, type Step } from './steps.ts';
import { isInstalled, manifestsIn, toolchainAt, TOOLCHAINS, toolchainsIn } from './toolchains.ts';
import { type Place } from './place.ts';
import { isPackage, locate, membersOf } from './workspace.ts';

/** What the user has said about how the tests run. */
export interface TestSettings {
  /** Read in place of the test script. */
  runner?: string;
  /** Run as it is, and judged by its exit code. */
  command?: string;
  /** `false` stops a build step from being taken from the test script. */
  build?: string | false;
}

export type Suite =
  { runner: RunnerName; invocation: Invocation } | { runner: 'command'; line: string; folder: string };

/** How a project's tests run, as plain data. */
export interface TestPlan {
  suites: Suite[];
  build?: string;
  notices: Notice[];
}

/** The steps that test one package. */
interface Script {
  folder: string;
  steps: Step[];
}

const TEST_SCRIPTS = ['test', 'test:unit', 'unit', 'test:run'];
const COMMAND_COST = 'each mutant gets a fresh run of the whole command, which is slower and cannot name tests';

export async function planTests(place: Place, settings: TestSettings): Promise<TestPlan> {
  const chosenBuild = settings.build || undefined;
  if (settings.command) {
    const folder = relativePath(place.root, place.folder);
    const usual =
      settings.build === undefined && !isPackage(place.folder) ? toolchainAt(place.folder)?.build : undefined;
    return {
      suites: [{ runner: 'command', line: settings.command, folder }],
      build: chosenBuild ?? usual,
      notices: [],
    };
  }
  const notices: Notice[] = [];
  const scripts = settings.runner ? [scriptFrom(settings.runner, place.folder)] : await allScripts(place, notices);
  const plans = scripts.filter(runsTests).map((script) => planScript(script, place));
  if (plans.length === 0) {
    throw new Problem(
      'usage',
      `Found no test runner in ${place.folder}.`,
      'Start where there is a go.mod, a .NET test project or a package.json with a "test" script, or name the command that runs the tests: --command "node test.js".',
    );
  }
  refusePlugAndPlay(
    plans.flatMap(({ suites }) => suites),
    place,
  );
  const builds = settings.build === undefined ? scripts.flatMap((script) => buildLines(script, place)) : [];
  return {
    suites: distinct(plans.flatMap(({ suites }) => suites)),
    build: chosenBuild ?? (distinct(builds).join(' && ') || undefined),
    notices: [...notices, ...plans.flatMap((plan) => plan.notices)],
  };
}

/** Such an installation has no node_modules to link, and its map of packages does not hold in a copy. */
function refusePlugAndPlay(suites: Suite[], { folder, workspace = folder }: Place): void {
  const runsNode = suites.some(({ runner }) => !TOOLCHAINS.some((toolchain) => toolchain.runner === runner));
  if (!runsNode || !fs.existsSync(path.join(workspace, '.pnp.cjs'))) return;
  throw new Problem(
    'unjudged',
    "The packages are installed with Yarn's Plug'n'Play, which redcheck cannot copy.",
    'Set `nodeLinker: node-modules` in .yarnrc.yml, and run `yarn install`.',
  );
}

const has = ({ steps }: Script, ...kinds: Step['kind'][]) => steps.some(({ kind }) => kinds.includes(kind));
const runsTests = (script: Script) => has(script, 'native', 'foreign', 'unknown', 'every-package');

function scriptFrom(command: string | undefined, folder: string): Script {
  return { folder, steps: command ? stepsOf(command, { folder, env: {} }) : [] };
}

/** The package's test script, or else the runner that it has a configuration file for. */
function declaredScript(folder: string): Script {
  const names = scriptsOf(folder);
  for (const name of TEST_SCRIPTS.filter((candidate) => names.has(candidate))) {
    const script = { folder, steps: stepsOfScript(name, { folder, env: {} }) };
    if (runsTests(script)) return script;
  }
  return scriptFrom(commandByConfig(folder), folder);
}

/** Those of every language in the project. A part that cannot run on this machine is left out, if another can. */
async function allScripts(place: Place, notices: Notice[]): Promise<Script[]> {
  const { folder, root } = place;
  const toolchains = toolchainsIn(place);
  const scripts = toolchains.length === 0 || isPackage(folder) ? await findScripts(place) : [];
  const missing: Notice[] = [];
  if (!isPackage(folder) && !place.workspace && !scripts.some(runsTests)) {
    for (const inner of packagesUnder(place)) {
      const own = (await findScripts(locate(inner))).filter((script) => has(script, 'native'));
      const message = `${relativePath(folder, inner)} has no node_modules, so its tests cannot run.`;
      if (fs.existsSync(path.join(inner, 'node_modules'))) scripts.push(...own);
      else if (own.length > 0) missing.push({ message, remedy: 'Install its packages.' });
    }
  }
  const named = scripts.flatMap(({ steps }) =>
    steps.flatMap((step) => (step.kind === 'native' ? step.call.runner : [])),
  );
  for (const { toolchain, manifests } of toolchains.filter((found) => !named.includes(found.toolchain.runner))) {
    const commands = await toolchain.commands(manifests, place);
    if (commands.length === 0 || isInstalled(toolchain.program)) {
      scripts.push(...commands.map(({ line, from }) => scriptFrom(line, path.join(root, from))));
    } else
      missing.push({
        message: `\`${toolchain.program}\` is not on the PATH, so its tests cannot run.`,
        remedy: toolchain.installation,
      });
  }
  if (missing[0] && !scripts.some(runsTests)) throw new Problem('unjudged', missing[0].message, missing[0].remedy!);
  notices.push(...missing);
  return scripts;
}

/** The outermost JavaScript packages in a folder that is not one itself. */
export function packagesUnder(place: Place): string[] {
  const folders = manifestsIn(place)
    .filter((file) => file.endsWith('/package.json'))
    .map((file) => path.join(place.folder, file, '..'))
    .filter(isPackage);
  return folders.filter((inner) => !folders.some((outer) => outer !== inner && isInside(outer, inner)));
}

async function findScripts({ folder, workspace, root }: Place): Promise<Script[]> {
  const own = declaredScript(folder);
  const guessed = (where: string) => scriptFrom(commandByUse(where, root), where);

  if (folder === workspace && (!has(own, 'native', 'foreign') || has(own, 'every-package'))) {
    const members = (await membersOf(workspace))
      .map(declaredScript)
      .map((member) => (runsTests(member) || !hasTestFiles(member.folder, root) ? member : guessed(member.folder)))
      .filter(runsTests);
    const rest = own.steps.filter(({ kind }) => kind !== 'every-package' && kind !== 'unknown');
    if (members.length > 0) return [{ folder, steps: rest }, ...members];
  }
  if (runsTests(own)) return [own];

  if (workspace && folder !== workspace) {
    const shared = await findScripts({ cwd: workspace, folder: workspace, workspace, root });
    if (shared.some(runsTests)) return shared;
  }
  return [guessed(folder)];
}

function planScript(script: Script, { root, folder: project }: Place): Omit<TestPlan, 'build'> {
  const where = script.folder === project ? '' : ` in ${relativePath(project, script.folder)}`;
  const lineOf = (steps: Step[]) => steps.map(({ command }) => shellLine(command, script.folder)).join(' && ');
  const candidates = script.steps.filter(({ kind }) => kind !== 'aside' && kind !== 'build');

  const suites: Suite[] = [];
  const others: Step[] = [];
  for (const step of candidates) {
    const { folder, env } = step.command;
    if (step.kind === 'native' && isInside(root, folder)) {
      const { runner, args, nodeArgs } = step.call;
      suites.push({ runner, invocation: { folder: relativePath(root, folder), args, nodeArgs, env } });
    } else others.push(step);
  }
  if (others.length === 0) return { suites, notices: [] };

  const line = lineOf(others);
  if (suites.length > 0) {
    const remedy = 'If the tests depend on it, name it with --build. If it is a test, use --command "npm test".';
    return { suites, notices: [{ message: `Left out of the test script${where}: ${line}`, remedy }] };
  }
  const foreign = others.find((step) => step.kind === 'foreign');
  const why = foreign ? `redcheck has no adapter for ${foreign.runner}` : 'No known runner was seen in the test script';
  return {
    suites: [{ runner: 'command', line, folder: relativePath(root, script.folder) }],
    notices: [
      {
        message: `${why}${where}, so \`${line}\` is judged by its exit code: ${COMMAND_COST}.`,
        remedy: foreign ? undefined : 'If it starts Vitest, Jest, Mocha or node:test, say how: --runner "vitest run".',
      },
    ],
  };
}

function buildLines(script: Script, { root, folder }: Place): string[] {
  // What follows the last known runner is left out, and so is a build that serves only that.
  const lastNative = script.steps.findLastIndex(({ kind }) => kind === 'native');
  const steps = lastNative < 0 ? script.steps : script.steps.slice(0, lastNative + 1);
  const lastTest = steps.findLastIndex(({ kind }) => kind !== 'aside' && kind !== 'build');
  const builds = steps.filter(({ kind }, index) => kind === 'build' && (lastTest < 0 || index < lastTest));
  if (builds.length === 0 || (lastTest >= 0 && !testsNeedBuild(steps, script.folder, root))) return [];
  return builds.map(({ command }) => shellLine(command, folder));
}
