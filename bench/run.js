import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, join, relative } from 'node:path';
import { readJson } from './install.js';
import { measure } from './measure.js';
import { tools } from './tools.js';
import { compareVerdicts, mutantsOf } from './verdicts.js';

const LEFTOVERS = /(^|\/)(\.redcheck|\.stryker-tmp|\.oxmutate|reports\/mutation|node_modules\/\.(cache|vite[^/]*))$/;
const DOTNET_LEFTOVERS = /(^|\/)(bin|obj|StrykerOutput)$/;

/** The name of a run's own C# compiler server, and of the socket that it leaves in /tmp. */
const compilerOf = (holder) => `${basename(holder)}-compiler`;

/** Jest and Node keep compiled code in the temporary folder, so that is new too. */
function coldCopy(project, holder) {
  const [folder, home, temporary] = ['project', 'home', 'tmp'].map((name) => join(holder, name));
  const source = realpathSync(project.folder);
  const leftovers = project.runner === 'dotnet test' ? [LEFTOVERS, DOTNET_LEFTOVERS] : [LEFTOVERS];
  const filter = (path) => !leftovers.some((pattern) => pattern.test(relative(source, path)));
  cpSync(source, folder, { recursive: true, verbatimSymlinks: true, filter });
  mkdirSync(home);
  mkdirSync(temporary);
  const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_|XDG_|NODE_COMPILE_CACHE)/.test(name));
  // The standard library stays compiled. The module itself is new to the cache, which goes by path.
  const go = { GOCACHE: join(homedir(), '.cache/go-build'), GOPATH: join(homedir(), 'go') };
  // Packages stay downloaded, and no tool finds a compiler server or a build node running.
  const dotnet = {
    NUGET_PACKAGES: join(homedir(), '.nuget/packages'),
    DOTNET_CLI_HOME: homedir(),
    SharedCompilationId: compilerOf(holder),
    MSBUILDDISABLENODEREUSE: '1',
  };
  return { folder, env: { ...go, ...dotnet, ...Object.fromEntries(inherited), HOME: home, TMPDIR: temporary } };
}

async function runTool(tool, project, { cache, workers, disableBail, limit, interrupt }) {
  const holder = mkdtempSync(join(tmpdir(), 'bench-'));
  const kept = join(cache, 'last', project.name);
  const [log, keptReport] = [join(kept, `${tool}.log`), join(kept, `${tool}.json`)];
  mkdirSync(kept, { recursive: true });
  rmSync(keptReport, { force: true });
  try {
    const { folder, env } = coldCopy(project, holder);
    const { version, command, args } = tools[tool].prepare({ ...project, folder, cache, workers, disableBail });
    const signal = AbortSignal.any([interrupt, ...(limit ? [AbortSignal.timeout(limit * 1000)] : [])]);
    const { exitCode, ...cost } = await measure(args, { command, cwd: folder, env, log, signal });
    interrupt.throwIfAborted();
    if (signal.aborted) return { tool, version, log, failure: `stopped after ${limit} s` };
    // A verdict for each test has no mutants to compare.
    if (!tools[tool].report && exitCode === 0) return { tool, version, log, ...cost };
    const report = join(folder, tools[tool].report ?? 'no report');
    // Exit code 1 may mean only that the score is below the project's threshold.
    if (!existsSync(report) || ![0, 1].includes(exitCode))
      return { tool, version, log, failure: `did not finish (exit code ${exitCode})` };
    cpSync(report, keptReport);
    return {
      tool,
      version,
      log,
      ...cost,
      mutants: mutantsOf(tools[tool].convert?.(readJson(report), folder) ?? readJson(report)),
    };
  } finally {
    rmSync(join('/tmp', compilerOf(holder)), { force: true });
    rmSync(holder, { recursive: true, force: true, maxRetries: 3 });
  }
}

function tally({ mutants, ...run }) {
  if (!mutants) return run;
  const statuses = {};
  for (const { status } of mutants) statuses[status] = (statuses[status] ?? 0) + 1;
  return { ...run, mutants: mutants.length, statuses };
}

/** Runs the tools on a project one at a time, and compares those that make StrykerJS's set of mutants. */
export async function benchmark(project, options) {
  const runs = [];
  for (const tool of options.tools ?? project.tools ?? Object.keys(tools).filter((name) => !tools[name].onRequest)) {
    if (!tools[tool].runners.includes(project.runner)) continue;
    console.error(`Running ${tool} on ${project.name}`);
    runs.push(await runTool(tool, project, options));
  }
  const comparable = runs.filter(({ tool, mutants }) => mutants && tool !== 'redcheck-full');
  const comparisons = comparable.flatMap((left, index) =>
    comparable
      .slice(index + 1)
      .map((right) => ({ left: left.tool, right: right.tool, ...compareVerdicts(left.mutants, right.mutants) })),
  );
  return { name: project.name, runner: project.runner, mutate: project.mutate, runs: runs.map(tally), comparisons };
}
