import { once } from 'node:events';
import net from 'node:net';
import { type Reply, receive, send, socketAt } from './wire.ts';

export type Ask = <Result>(method: string, ...values: unknown[]) => Promise<Result>;

/** Connects a worker to the Vite server. The connection holds the event loop only while an answer is awaited. */
export async function linkToServer(address: string, lane: string, group: string): Promise<Ask> {
  const socket = net.connect(socketAt(address));
  await once(socket, 'connect');
  const waiting = new Map<number, (reply: Reply) => void>();
  let lastId = 0;
  receive<Reply>(socket, (reply) => waiting.get(reply.id)?.(reply));
  return <Result>(method: string, ...values: unknown[]) =>
    new Promise<Result>((resolve, reject) => {
      const id = ++lastId;
      waiting.set(id, ({ result, error }) => {
        waiting.delete(id);
        if (waiting.size === 0) socket.unref();
        if (error) reject(Object.assign(new Error(error.message), error));
        else resolve(result as Result);
      });
      send(socket.ref(), { id, lane, group, method, values });
    });
}

/** The questions whose answers stay the same for a whole run, and how many of their arguments count. */
const LASTING: Record<string, number> = {
  fetch: 3,
  resolve: 3,
  resolveId: 3,
  resolveSnapshotPath: 1,
  transform: 2,
  getSourceMap: 1,
};

/** Stands in for Vitest's main process. Reports are dropped, since the adapter sees the results for itself. */
export function mainProcess(ask: Ask, onUnhandledError: (error: unknown) => void) {
  const answers = new Map<string, Promise<object | string | null>>();
  return async (method: string, values: unknown[]): Promise<unknown> => {
    if (method === 'onUnhandledError') return onUnhandledError(values[0]);
    if (method === 'fetchWarmModules') return {};
    if (method === 'getCountOfFailedTests') return 0;
    // Annotations and artifacts come back as the main process has stored them.
    if (!(method in LASTING)) return values[1];
    const counted = values.slice(0, LASTING[method]);
    const key = `${method}\0${counted.join('\0')}`;
    if (!answers.has(key)) answers.set(key, ask(method, ...counted));
    const answer = await answers.get(key);
    // The module runner writes to what it is given.
    return typeof answer === 'object' && answer !== null ? { ...answer } : answer;
  };
}
