import { subscribe } from 'node:diagnostics_channel';
import type { ClientRequest, IncomingMessage } from 'node:http';
import type { Server, Socket } from 'node:net';
import type { Clock } from './clock.ts';
import type { TimerQueue } from './timers.ts';

const real = { setImmediate, setInterval, clearInterval, now: performance.now.bind(performance) };
/** For traffic that cannot be accounted for: longer than the system holds back a small packet. */
const QUIET_MILLISECONDS = 60;
const WATCH_MILLISECONDS = 2;
/** A server that checks its requests' age more often than by default is being tested for that. */
const USUAL_CHECKING_INTERVAL = 30_000;

type Holder = Socket | Server;

interface Traffic {
  /** The port at the client's end, which both ends of a connection have in common. */
  clientPort: number;
  state: string;
  /** When it was first seen so, on the worker's clock. */
  since: number;
}

const holdsLoop = (holder: Holder): boolean => Reflect.get(holder, '_handle')?.hasRef?.() === true;

/** Each end has read all that the other wrote, and neither is closing, so the system holds nothing of theirs. */
function isAtRest(ends: Socket[]): boolean {
  return (
    ends.length === 2 &&
    ends.every((end, index) => end.readyState === 'open' && end.bytesRead === ends[1 - index]!.bytesWritten)
  );
}

/** The listeners through which Node's HTTP client passes a socket's timeout on to the request and its response. */
const RELAYS = new Set(['onTimeout', 'emitRequestTimeout', 'responseOnTimeout']);

/** The default HTTP agent gives every socket five seconds, which mean nothing to a request that does not listen. */
function ignoresTimeout(socket: Socket): boolean {
  const request: (ClientRequest & { agent?: object; res?: IncomingMessage }) | undefined = Reflect.get(
    socket,
    '_httpMessage',
  );
  if (!request?.agent || !socket.listeners('timeout').every(({ name }) => RELAYS.has(name))) return false;
  return request.listenerCount('timeout') === 0 && !request.res?.listenerCount('timeout');
}

/**
 * The tests' own servers, and the connections that have both ends in this process. They hold the event loop, so a
 * request that is never answered would be waited for in real time. While nothing moves on them they are made to let
 * go: if the loop then falls idle, only a timer can end the wait, and the clock may jump to it.
 */
export class Loopback {
  readonly #queue: TimerQueue;
  readonly #servers = new Set<Server>();
  readonly #sockets = new Map<Socket, Traffic>();
  /** The ports at the clients' ends, as each end has seen them. */
  readonly #clientPorts = { made: new Set<number>(), accepted: new Set<number>() };
  readonly #released = new Set<Holder>();
  readonly #mayRelease: () => boolean;
  #watch: NodeJS.Timeout | undefined;
  #movedAt = 0;
  /** The loop has polled the sockets since it last fell idle. */
  #polled = false;

  constructor(clock: Clock, mayRelease: () => boolean) {
    this.#queue = clock.queue;
    this.#mayRelease = mayRelease;
    subscribe('net.server.socket', (message) => {
      const { socket } = message as { socket: Socket };
      clock.shiftResponseDates();
      this.#follow(socket, 'accepted', socket.remotePort);
    });
  }

  /** Whether something that has let go would keep the process alive. */
  get holds(): boolean {
    return this.#released.size > 0;
  }

  serving(server: Server): void {
    this.#servers.add(server);
    this.#watch ??= real
      .setInterval(() => {
        if (this.#moved()) return;
        if (this.#isAllDelivered() || real.now() - this.#movedAt >= QUIET_MILLISECONDS) this.release();
      }, WATCH_MILLISECONDS)
      .unref();
    this.#hold();
  }

  /** For a socket that is about to connect to the port of one of the servers. */
  connecting(socket: Socket): void {
    socket.once('connect', () => this.#follow(socket, 'made', socket.localPort));
  }

  release(): void {
    const { made, accepted } = this.#clientPorts;
    const arePaired = made.size === accepted.size && [...made].every((port) => accepted.has(port));
    if (!arePaired || !this.#mayRelease()) return;
    this.#moved();
    for (const holder of [...this.#servers, ...this.#sockets.keys()].filter(holdsLoop)) {
      this.#released.add(holder.unref());
      // If its owner lets go of it meanwhile, that must last.
      Object.assign(holder, { unref: () => (this.#forget(holder), holder.unref()) });
    }
  }

  /** Called when the event loop has fallen idle. True if it only seems so, and is to go on. */
  resumes(): boolean {
    if (!this.holds) return false;
    if (this.#moved() || !this.#mayRelease() || this.#queue.nextDue > this.#nextExpiry()) this.#hold();
    else if (!(this.#polled = !this.#polled)) return false;
    real.setImmediate(() => {});
    return true;
  }

  /** Ends the connections, as the end of the process would. */
  close(): void {
    real.clearInterval(this.#watch);
    this.#watch = undefined;
    this.#hold();
    for (const socket of this.#sockets.keys()) socket.destroy();
    for (const known of [this.#servers, this.#sockets, ...Object.values(this.#clientPorts)]) known.clear();
  }

  #follow(socket: Socket, end: 'made' | 'accepted', clientPort = -1): void {
    this.#clientPorts[end].add(clientPort);
    this.#sockets.set(socket, { clientPort, state: '', since: 0 });
    this.#hold();
  }

  #isAllDelivered(): boolean {
    const connections = Map.groupBy(this.#sockets.keys(), (socket) => this.#sockets.get(socket)!.clientPort);
    return connections.values().every(isAtRest);
  }

  /** Takes hold again if anything was sent, received or closed since the last look. */
  #moved(): boolean {
    let moved = false;
    for (const server of this.#servers) if (!server.listening && this.#released.has(server)) moved = true;
    for (const [socket, traffic] of this.#sockets) {
      const { bytesRead, bytesWritten, writableLength, readyState, timeout } = socket;
      const state = String([bytesRead, bytesWritten, writableLength, readyState, timeout]);
      if (state === traffic.state) continue;
      moved = true;
      if (socket.destroyed) this.#sockets.delete(socket);
      else Object.assign(traffic, { state, since: this.#queue.now() });
    }
    if (moved) this.#hold();
    return moved;
  }

  /** Node times sockets and requests by the real clock, so a jump must not pass the moment when one would expire. */
  #nextExpiry(): number {
    let next = Infinity;
    for (const server of this.#servers)
      if (Reflect.get(server, 'connectionsCheckingInterval') < USUAL_CHECKING_INTERVAL) next = 0;
    for (const [socket, { since }] of this.#sockets)
      if (socket.timeout && !ignoresTimeout(socket)) next = Math.min(next, since + socket.timeout - QUIET_MILLISECONDS);
    return next;
  }

  #hold(): void {
    for (const holder of this.#released) this.#forget(holder).ref();
    this.#movedAt = real.now();
    this.#polled = false;
  }

  #forget(holder: Holder): Holder {
    this.#released.delete(holder);
    Reflect.deleteProperty(holder, 'unref');
    return holder;
  }
}
