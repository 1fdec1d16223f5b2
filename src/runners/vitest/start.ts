import { pathToFileURL } from 'node:url';
import { distFile } from '../../host/install.ts';
import type { FileSpecification } from './api.ts';
import type { Context } from './host.ts';
import type { Installation } from './installation.ts';
import legacyWorker from './legacy-worker.ts';

export interface Start {
  vitest: Installation;
  context: Context;
  file: FileSpecification;
  /** Answers in place of Vitest's main process. */
  main(method: string, values: unknown[]): Promise<unknown>;
  /** Called once Vitest's modules can be imported. */
  beforeTests(): Promise<void>;
}

/** A message of birpc, the protocol between Vitest's processes, or of Vitest's pool. */
interface Message {
  t?: 'q' | 's';
  i?: string;
  m?: string;
  a?: unknown[];
  error?: { message?: string };
  type?: string;
}

interface WorkerApi {
  init(worker: object): void;
  runBaseTests(method: 'run', state: unknown, traces?: unknown): Promise<void>;
  setupEnvironment?: unknown;
  run(context: object): Promise<void>;
}

/** To Vitest's loop over the files of a worker, this is a list of one file that never ends. */
class Endless<File> extends Array<File> {
  override *[Symbol.iterator](): ArrayIterator<File> {
    for (;;) yield this[0]!;
  }
}

/**
 * Starts Vitest's own worker in this process, to run `file` over and over, whatever it then holds.
 * Rejects if the worker ever stops.
 */
export async function startVitestWorker({ vitest, context, file, main, beforeTests }: Start): Promise<never> {
  const listeners: ((message: object) => unknown)[] = [];
  const deliver = (message: object) => Promise.all(listeners.map((listener) => listener(message)));
  let stopped = "Vitest's worker stopped.";
  const channel = {
    on: (listener: (message: object) => unknown) => listeners.push(listener),
    off() {},
    post({ t, i, m, a, error }: Message) {
      if (error) stopped = error.message ?? stopped;
      if (t !== 'q') return;
      void main(m!, a!).then(
        (r) => deliver({ t: 's', i, r }),
        (e: unknown) => deliver({ t: 's', i, e }),
      );
    },
  };
  const { environment, providedContext, projectName } = context;
  const config = { ...context.config, pool: 'forks', isolate: true, poolOptions: {}, bail: 0, detectAsyncLeaks: false };
  const files = new Endless(vitest.major > 2 ? file : file.filepath);
  const run = { pool: 'forks', files, invalidates: [], workerId: 1, providedContext, environment };
  const api = await vitest.load<WorkerApi>(vitest.major > 3 ? 'worker.js' : 'workers.js');
  const runTests = async (state: unknown, traces?: unknown) => {
    Reflect.set(globalThis, '__vitest_worker__', state);
    await beforeTests();
    await api.runBaseTests('run', state, traces);
  };

  if (vitest.major > 3) {
    api.init({
      ...channel,
      setup: api.setupEnvironment,
      runTests,
    });
    const request = {
      __vitest_worker_request__: true,
      poolId: 1,
      workerId: 1,
      options: {},
      traces: { enabled: false },
    };
    const before = stopped;
    await deliver({ ...request, type: 'start', context: { environment, config, pool: 'forks' } });
    if (stopped === before) await deliver({ ...request, type: 'run', context: run });
  } else {
    Object.assign(process, { __tinypool_state__: { workerId: 1 } });
    Object.assign(legacyWorker, {
      getRpcOptions: () => channel,
      runTests,
    });
    const worker = pathToFileURL(distFile('runners/vitest/legacy-worker.js')).href;
    await (await vitest.load<WorkerApi>('worker.js')).run({ ...run, worker, config, projectName });
  }
  throw new Error(stopped);
}
