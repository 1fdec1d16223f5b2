import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { distFile } from '../../host/install.ts';
import { Problem } from '../../model/problem.ts';
import type { Invocation, Runner, SessionOptions } from '../../model/runner.ts';
import type { NodeSetup } from '../../probe/loader/preloads.ts';
import { nodeCommand, readFlags } from '../node-command.ts';
import { forkNode } from '../../host/node-process.ts';
import type { MochaSetup } from './adapter.ts';
import type { MochaPlan } from './host.ts';

async function readPlan(invocation: Invocation, options: SessionOptions): Promise<MochaPlan> {
  const { start } = nodeCommand(invocation, options, readFlags(invocation.nodeArgs).flags);
  const host = forkNode({ ...start(options.lane), entry: distFile('runners/mocha/host.js') });
  try {
    return await host.ask<MochaPlan>('plan', invocation.args);
  } catch (error) {
    const cause = `Mocha cannot start: ${(error as Error).message.split('\nRequire stack')[0]}`;
    throw new Problem('usage', cause, 'Install the dependencies, and check that the test script runs.');
  } finally {
    await host.stop();
  }
}

export function mocha(invocation: Invocation): Runner {
  return {
    name: 'Mocha',
    folder: invocation.folder,
    async open(options) {
      const { files, nodeArgs, required, parallel } = await readPlan(invocation, options);
      const { flags } = readFlags([...invocation.nodeArgs, ...nodeArgs]);
      const command = nodeCommand(invocation, options, flags, required);
      const notes = join(options.lane.cache, `mocha-${randomUUID()}.json`);
      const setup: Omit<MochaSetup, keyof NodeSetup> = { args: invocation.args, parallel, notes };
      return command.session(
        distFile('runners/mocha/worker.js'),
        parallel ? files.map((file) => [file]) : [files],
        setup,
      );
    },
  };
}
