import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { distFile } from '../../host/install.ts';
import { isInside, isInstalled, relativePath, withoutFolder } from '../../host/paths.ts';
import { Problem } from '../../model/problem.ts';
import type { Invocation, Lane, Runner, Session, SessionOptions, TypeRules } from '../../model/runner.ts';
import { forkNode } from '../../host/node-process.ts';
import { asCommand, type Fallback, installed } from '../fallback.ts';
import { moveToLane } from '../lanes.ts';
import { forkWorker } from '../node-worker.ts';
import type { Opened, OpenRequest, Variables } from './host.ts';
import { findJest } from './installation.ts';
import type { WorkerSetup } from './plan.ts';

const OLDEST_MAJOR = 29;

/** `fallback` runs a Jest that is too old for warm workers as a plain command. */
export function jest(invocation: Invocation, fallback: Fallback): Runner {
  const { folder, args, nodeArgs, env } = invocation;
  return {
    name: 'jest',
    folder,
    async open(options) {
      const { major, program } = installed('Jest', () => findJest(path.join(options.lane.root, folder)));
      if (major >= OLDEST_MAJOR) return open(invocation, options);
      const own = args.filter((arg) => !/^--(coverage|collectCoverage|watch|watchAll)(=|$)/.test(arg));
      const line = { title: 'Jest', args: [...nodeArgs, program, ...own, '--coverage=false'], env };
      return asCommand(fallback, line, folder, `it is older than version ${OLDEST_MAJOR}`, options);
    },
  };
}

async function open(
  { folder, args, nodeArgs, env }: Invocation,
  { lane, instrumented }: SessionOptions,
): Promise<Session> {
  const where = folder === '' ? '' : ` in ${folder}`;
  const start = (target: Lane, entry: string, variables: Variables) => ({
    lane: target,
    entry: distFile(`runners/jest/${entry}.js`),
    cwd: path.join(target.root, folder),
    env: { NODE_ENV: target.env.NODE_ENV ?? 'test', ...env, ...variables },
    nodeArgs,
  });
  const host = forkNode(start(lane, 'host', {}));

  async function ask<Result>(failure: string, method: string, argument?: unknown): Promise<Result> {
    try {
      return await host.ask<Result>(method, argument);
    } catch (error) {
      await host.stop();
      const reason = withoutFolder(stripVTControlCharacters((error as Error).message), lane.root);
      const remedy = "Make sure that the project's own test command runs, or give another with --command.";
      throw new Problem('unjudged', `${failure}${where}: ${reason.trim()}`, remedy);
    }
  }

  const cache = path.join(lane.cache, 'jest', instrumented ? 'instrumented' : 'plain', encodeURIComponent(folder));
  const opened = await ask<Opened>('Jest cannot start', 'open', { args, cache, instrumented } satisfies OpenRequest);
  const { plan, checksTypes } = opened;
  let { variables } = opened;
  const inCopy = (file: string) => relativePath(lane.root, file);
  const projectFiles = (files: string[]) =>
    files
      .filter((file) => isInside(lane.root, file))
      .map(inCopy)
      .filter((file) => !isInstalled(file));

  return {
    units: Object.entries(plan.units).map(([id, { file }]) => ({ id, files: [inCopy(file)], group: '' })),
    supportFiles: projectFiles(opened.supportFiles),
    configFiles: projectFiles(opened.configFiles),
    checksTypes,
    hasGlobalSetup: [plan.globalConfig, ...plan.projects.map(({ config }) => config)].some(
      ({ globalSetup }) => globalSetup,
    ),
    async typeRules(target) {
      const rules = await ask<TypeRules[]>('ts-jest cannot read its options', 'typeRules', lane.folder);
      return moveToLane(rules, lane.folder, target.folder);
    },
    async prepare() {
      variables = await ask<Variables>("Jest's global set-up fails", 'setUp');
    },
    startWorker({ lane: target, warm }) {
      const setup: WorkerSetup = { ...moveToLane(plan, lane.folder, target.folder), laneFolder: target.folder };
      const own = { JEST_WORKER_ID: '1', ...moveVariables(variables, lane, target) };
      return forkWorker({ ...start(target, 'worker', own), warm, setup });
    },
    async close() {
      // The verdicts stand whether or not the teardown succeeds.
      await host.ask('tearDown').catch(() => {});
      await host.stop();
    },
  };
}

/** What the global set-up made is copied with the lane, unless it cannot be, like the socket of a server. */
function moveVariables(variables: Variables, from: Lane, to: Lane): Variables {
  const entries = Object.entries(variables).map(([name, value]) => {
    const moved = moveToLane(value, from.folder, to.folder);
    return [name, moved !== value && fs.existsSync(value) && !fs.existsSync(moved) ? value : moved];
  });
  return Object.fromEntries(entries);
}
