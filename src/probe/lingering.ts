import { subscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';
import type { TimerQueue } from './timers.ts';

const realImmediate = setImmediate;
/** Longer than a client keeps an idle connection. */
const MOST_SKIPPED = 5000;

/**
 * Connections between the tests and their own servers, which keep a process alive for seconds after its last test.
 * Both ends are in this process, so while nothing moves on them the wait for the client's timer can be skipped.
 */
export class Lingering {
  readonly #accepted = new Set<Socket>();
  #released: Socket[] = [];
  #until = 0;
  #bytesRead = -1;

  constructor() {
    subscribe('net.server.socket', (message) => {
      const { socket } = message as { socket: Socket };
      this.#accepted.add(socket.once('close', () => this.#accepted.delete(socket)));
    });
  }

  /** Lets the event loop fall idle in spite of them. */
  release(queue: TimerQueue): void {
    const holds = (socket: Socket) => Reflect.get(socket, '_handle')?.hasRef?.();
    for (const socket of this.#accepted) if (holds(socket)) this.#released.push(socket.unref());
    this.#until = queue.now() + MOST_SKIPPED;
  }

  /** Takes the next step if any is still open, in which case the process would not be idle. */
  hold(queue: TimerQueue): boolean {
    this.#released = this.#released.filter(({ destroyed }) => !destroyed);
    if (this.#released.length === 0) return false;
    const bytesRead = this.#released.reduce((sum, socket) => sum + socket.bytesRead, 0);
    const isQuiet = bytesRead === this.#bytesRead;
    this.#bytesRead = isQuiet ? -1 : bytesRead;
    if (isQuiet && queue.nextDue < this.#until) queue.skipToNext();
    else if (isQuiet) for (const socket of this.#released.splice(0)) socket.ref();
    realImmediate(() => {});
    return true;
  }

  /** Ends them, as the end of the process would. */
  close(): void {
    for (const socket of this.#released.splice(0)) socket.destroy();
  }
}
