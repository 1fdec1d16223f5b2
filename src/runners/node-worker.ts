import { residentBytes } from '../host/process.ts';
import type { Worker } from '../model/runner.ts';
import { cutShort, type Observation } from '../model/trial.ts';
import type { WorkerStart } from '../probe/serve.ts';
import { forkNode, type NodeOptions } from '../host/node-process.ts';

export interface NodeWorkerOptions extends NodeOptions {
  warm: boolean;
  /** Handed to the entry's `serveTrials` as JSON. It may be a promise, so that the process starts meanwhile. */
  setup: unknown;
}

const GIB = 2 ** 30;
/** A warm worker is stopped early, since a cold one with the larger limit gives the second opinion. */
const MEMORY_LIMIT = { warm: 1.5 * GIB, cold: 4 * GIB };
const WATCH_INTERVAL = 200;

/** Starts a worker whose entry calls `serveTrials`, and holds it to the limits of time and memory. */
export function forkWorker({ warm, setup, ...options }: NodeWorkerOptions): Worker {
  const { folder, root, original } = options.lane;
  const node = forkNode(options);
  const ready = Promise.resolve(setup).then((value) =>
    node.ask('start', { setup: value, warm, lane: { folder, root, original } } satisfies WorkerStart),
  );
  ready.catch(() => {});
  const memoryLimit = MEMORY_LIMIT[warm ? 'warm' : 'cold'];

  return {
    async run(trial, limit) {
      let began = performance.now();
      let stoppedFor: 'overtime' | 'memory' | undefined;
      let watch: NodeJS.Timeout | undefined;
      try {
        await ready;
        began = performance.now();
        watch = setInterval(() => {
          if (performance.now() - began > limit) stoppedFor ??= 'overtime';
          else if (trial.usual && residentBytes(node.child.pid!) > memoryLimit) stoppedFor ??= 'memory';
          if (stoppedFor) void node.stop();
        }, WATCH_INTERVAL);
        return await node.ask<Observation>('run', trial);
      } catch (error) {
        await node.stop();
        const { message } = error as Error;
        const end = stoppedFor ?? (message.includes('heap out of memory') ? 'memory' : 'died');
        return cutShort(end, performance.now() - began, end === 'died' ? [{ kind: 'crash', message }] : []);
      } finally {
        clearInterval(watch);
      }
    },
    stop: node.stop,
  };
}
