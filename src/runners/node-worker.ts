import { holdTo, MOST_BYTES } from '../host/limits.ts';
import type { Started } from '../host/process.ts';
import type { Worker } from '../model/runner.ts';
import { cutShort, type Observation } from '../model/trial.ts';
import type { WorkerStart } from '../probe/serve.ts';
import { forkNode, type NodeOptions } from '../host/node-process.ts';

export interface NodeWorkerOptions extends NodeOptions {
  warm: boolean;
  /** Handed to the entry's `serveTrials` as JSON. It may be a promise, so that the process starts meanwhile. */
  setup: unknown;
}

/** A warm worker is stopped early, since a cold one with the larger limit gives the second opinion. */
const MOST_WARM_BYTES = 1.5 * 2 ** 30;
/** A worker may load the project's code as it starts, and a real patch may keep that from ending. */
const START_MILLISECONDS = 60_000;
const STRAYS = { most: 3, everyMilliseconds: 1000 };

/** Starts a worker whose entry calls `serveTrials`, and holds it to the limits of time and memory. */
export function forkWorker({ warm, setup, ...options }: NodeWorkerOptions): Worker {
  const { folder, root, original } = options.lane;
  const node = forkNode(options);
  const ready = Promise.resolve(setup).then((value) =>
    node.ask('start', { setup: value, warm, lane: { folder, root, original } } satisfies WorkerStart),
  );
  ready.catch(() => {});
  const hasStrays = strayCounter(node);

  return {
    async run(trial, limit) {
      const bytes = trial.usual && (warm ? MOST_WARM_BYTES : MOST_BYTES);
      let began = performance.now();
      let release = holdTo(node, { milliseconds: limit + START_MILLISECONDS, bytes });
      try {
        await ready;
        release();
        began = performance.now();
        release = holdTo(node, { milliseconds: limit, bytes });
        const observation = await node.ask<Observation>('run', trial);
        if (release() || (warm && observation.effects.includes('process') && (await hasStrays())))
          observation.spoiled = true;
        return observation;
      } catch (error) {
        const { message } = error as Error;
        const end = release() ?? (message.includes('heap out of memory') ? 'memory' : 'died');
        await node.stop();
        return cutShort(end, performance.now() - began, end === 'died' ? [{ kind: 'crash', message }] : []);
      }
    },
    stop: node.stop,
  };
}

/** Tells whether the processes that trials leave are piling up. Those of the first may be a dependency's services. */
function strayCounter(worker: Started): () => Promise<boolean> {
  let atFirst: number | undefined;
  let due = 0;
  return async () => {
    if (performance.now() < due) return false;
    due = performance.now() + STRAYS.everyMilliseconds;
    const { length } = await worker.family();
    return length > (atFirst ??= length) + STRAYS.most;
  };
}
