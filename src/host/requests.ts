export interface Request {
  id: number;
  method: string;
  argument: unknown;
}

export interface Answer {
  id: number;
  result?: unknown;
  error?: string;
}

/** `reply` answers at once, for a handler that is about to end the process. */
export type Handlers = Record<string, (argument: never, reply: (result: unknown) => void) => unknown>;

/** Answers the requests of the controlling process, and ends with it. */
export function serveRequests(handlers: Handlers): void {
  const send = process.send!.bind(process);
  const kill = process.kill.bind(process);
  // The project's code must not find a channel that its own command would not have.
  delete process.send;
  process.on('disconnect', () => kill(process.platform === 'win32' ? process.pid : -process.pid, 'SIGKILL'));
  process.on('message', async ({ id, method, argument }: Request) => {
    const reply = (result: unknown) => void send({ id, result } satisfies Answer);
    try {
      reply(await handlers[method]!(argument as never, reply));
    } catch (error) {
      send({ id, error: String((error as Error)?.message ?? error) } satisfies Answer);
    }
  });
}
