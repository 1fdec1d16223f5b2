import { type Started, startProcess } from './process.ts';
import type { Lane } from '../model/runner.ts';
import type { Answer, Request } from './requests.ts';

export interface NodeOptions {
  lane: Lane;
  /** The absolute path of a built file. */
  entry: string;
  cwd: string;
  /** Added to the lane's environment. */
  env?: Record<string, string | undefined>;
  nodeArgs?: string[];
}

export interface NodeProcess extends Started {
  /** Rejects with the handler's error, or with the process's last words if it ends first. */
  ask<Result>(method: string, argument?: unknown): Promise<Result>;
}

/** Starts a Node process in a lane, whose entry calls `serveRequests`. */
export function forkNode({ lane, entry, cwd, env, nodeArgs = [] }: NodeOptions): NodeProcess {
  const started = startProcess(lane, process.execPath, [...nodeArgs, entry], {
    cwd,
    env: { ...lane.env, ...env },
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  const waiting = new Map<number, (answer: Omit<Answer, 'id'>) => void>();
  let lastId = 0;
  let gone: Omit<Answer, 'id'> | undefined;
  started.child.on('message', ({ id, ...answer }: Answer) => waiting.get(id)?.(answer));
  void started.ended.then((code) => {
    gone = { error: started.output() || `The process ended with ${started.child.signalCode ?? `exit code ${code}`}.` };
    for (const settle of waiting.values()) settle(gone);
  });
  return {
    ...started,
    ask<Result>(method: string, argument?: unknown) {
      const id = ++lastId;
      return new Promise<Result>((resolve, reject) => {
        waiting.set(id, ({ result, error }) => {
          waiting.delete(id);
          if (error === undefined) resolve(result as Result);
          else reject(new Error(error));
        });
        if (gone) waiting.get(id)?.(gone);
        else started.child.send({ id, method, argument } satisfies Request, () => {});
      });
    },
  };
}
