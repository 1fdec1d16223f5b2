import path from 'node:path';
import { distFile } from '../../host/install.ts';
import { relativePath, withoutFolder } from '../../host/paths.ts';
import { Problem } from '../../model/problem.ts';
import type { Invocation, Runner, Session, SessionOptions } from '../../model/runner.ts';
import { forkNode } from '../../host/node-process.ts';
import { asCommand, type Fallback, installed } from '../fallback.ts';
import { moveToLane } from '../lanes.ts';
import { forkWorker } from '../node-worker.ts';
import type { Launches, Opening, Survey } from './host.ts';
import { findVitest } from './installation.ts';
import type { VitestSetup } from './worker.ts';

const OLDEST_MAJOR = 2;

let sessions = 0;

/** `fallback` runs Vitest as a plain command, for the set-ups that cannot run in warm workers. */
export function vitest(invocation: Invocation, fallback: Fallback): Runner {
  return { name: 'Vitest', folder: invocation.folder, open: (options) => open(invocation, options, fallback) };
}

async function open(
  { folder, args, nodeArgs, env }: Invocation,
  options: SessionOptions,
  fallback: Fallback,
): Promise<Session> {
  const { lane } = options;
  const cwd = path.join(lane.root, folder);
  const { major, home } = installed('Vitest', () => findVitest(cwd));
  const unsupported = async (reason: string, testFiles: string[] = []): Promise<Session> => {
    const quick = ['--run', '--coverage.enabled=false'];
    const own = args.filter((arg) => !/^--(run|coverage(\.enabled)?)(=|$)/.test(arg));
    const line = { title: 'Vitest', args: [...nodeArgs, path.join(home, 'vitest.mjs'), ...own, ...quick], env };
    return { ...(await asCommand(fallback, line, folder, reason, options)), supportFiles: testFiles };
  };
  if (major < OLDEST_MAJOR) return unsupported(`it is older than version ${OLDEST_MAJOR}`);
  const address = path.join(lane.folder, `${++sessions}.sock`);
  const marks = { TEST: 'true', VITEST: 'true', NODE_ENV: lane.env.NODE_ENV ?? 'test' };
  const host = forkNode({ lane, entry: distFile('runners/vitest/host.js'), cwd, env: { ...marks, ...env }, nodeArgs });
  const ask = <Result>(method: string, argument?: unknown) =>
    host.ask<Result>(method, argument).catch(async ({ message }: Error) => {
      await host.stop();
      const cause = withoutFolder(message, lane.root);
      throw new Problem(
        'unjudged',
        `Vitest could not start: ${cause}`,
        'Make `vitest run` work here, then run redcheck again.',
      );
    });

  const survey = await ask<Survey>('open', { args, lane: lane.folder, address } satisfies Opening);
  const inCopy = (files: string[]) => files.map((file) => relativePath(lane.root, file));
  if (survey.unsupported) {
    await host.stop();
    return unsupported(
      survey.unsupported,
      inCopy([...survey.supportFiles, ...survey.units.flatMap(({ files }) => files)]),
    );
  }
  let launches: Launches = {};
  return {
    units: survey.units.map((unit) => ({ ...unit, files: inCopy(unit.files) })),
    supportFiles: inCopy(survey.supportFiles),
    configFiles: inCopy(survey.configFiles),
    checksTypes: survey.checksTypes,
    hasGlobalSetup: survey.hasGlobalSetup,
    async prepare() {
      launches = await ask<Launches>('prepare');
    },
    startWorker: ({ lane: own, group, warm }) =>
      forkWorker({
        ...moveToLane(launches[group]!, lane.folder, own.folder),
        lane: own,
        entry: distFile('runners/vitest/worker.js'),
        cwd: path.join(own.root, folder),
        warm,
        setup: { address, group, lane: own.folder } satisfies VitestSetup,
      }),
    async close() {
      if (survey.hasGlobalSetup) await host.ask('close').catch(() => {});
      await host.stop();
    },
  };
}
