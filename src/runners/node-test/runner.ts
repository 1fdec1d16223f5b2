import { join, resolve } from 'node:path';
import { distFile } from '../../host/install.ts';
import { relativePath } from '../../host/paths.ts';
import { Problem } from '../../model/problem.ts';
import type { Invocation, Lane, Runner, Session } from '../../model/runner.ts';
import type { NodeSetup } from '../../probe/loader/preloads.ts';
import { type NodeCommand, nodeCommand, readFlags } from '../node-command.ts';
import { forkNode, type NodeProcess } from '../../host/node-process.ts';
import type { NodeTestSetup } from './adapter.ts';
import { findTestFiles } from './files.ts';

/** Flags for the parent process of `node --test`, for reports, and for what the adapter does in its own way. */
const NOT_FOR_WORKERS =
  /^--(test$|watch|inspect|experimental-test-(coverage|isolation)|test-(reporter|coverage|concurrency|shard|isolation|global-setup|force-exit|update-snapshots|rerun-failures))/;

function withGlobalSetup(session: Session, file: string, command: NodeCommand, lane: Lane): Session {
  const start = command.start(lane);
  let host: NodeProcess | undefined;
  return {
    ...session,
    supportFiles: [...session.supportFiles, relativePath(lane.root, resolve(start.cwd, file))],
    hasGlobalSetup: true,
    async prepare() {
      host = forkNode({ ...start, entry: distFile('runners/node-test/global-setup.js') });
      try {
        Object.assign(command.env, await host.ask('setUp', file));
      } catch (error) {
        const cause = `The global set-up in ${file} fails: ${(error as Error).message}`;
        throw new Problem('unjudged', cause, 'Check that the test script runs.');
      }
    },
    async close() {
      // No verdict is left for a failing teardown to change.
      await host?.ask('tearDown').catch(() => {});
      await host?.stop();
    },
  };
}

export function nodeTest(invocation: Invocation): Runner {
  return {
    name: 'node:test',
    folder: invocation.folder,
    async open(options) {
      const { flags, operands } = readFlags([...invocation.nodeArgs, ...invocation.args]);
      const flag = (name: RegExp) => flags.findLast((one) => name.test(one.name));
      const paths = operands.filter((word) => !word.startsWith('-'));
      const files = findTestFiles(join(options.lane.root, invocation.folder), paths, flags);
      const isolated = flag(/test-isolation$/)?.value !== 'none';
      const passedOn = flags.filter(({ name }) => !NOT_FOR_WORKERS.test(name));
      // Every worker has to run the tests in the same order.
      if (flag(/^--test-randomize$/)) passedOn.unshift({ name: '--test-random-seed', value: '1' });
      const command = nodeCommand(invocation, options, passedOn);
      command.env.NODE_TEST_WORKER_ID = '1';
      if (isolated) command.env.NODE_TEST_CONTEXT = 'child-v8';
      const setup: Omit<NodeTestSetup, keyof NodeSetup> = { forceExit: flag(/^--test-force-exit$/) !== undefined };
      const units = isolated || files.length === 0 ? files.map((file) => [file]) : [files];
      const session = command.session(distFile('runners/node-test/worker.js'), units, setup);
      const globalSetup = flag(/^--test-global-setup$/)?.value;
      return globalSetup ? withGlobalSetup(session, globalSetup, command, options.lane) : session;
    },
  };
}
