import net from 'node:net';
import os from 'node:os';

/** Node's own handle of a TCP socket. Its methods return 0 or the number of an error. */
interface Handle {
  getsockname(found: { port?: number }): number;
  close(): void;
}

type Call = (handle: Handle, values: unknown[], proceed: (values: unknown[]) => number) => number;

/** Lower ports need privileges, and a test may count on being refused. */
const LOWEST_PORT = 1024;
const HIGHEST_PORT = 65_535;
const THIS_MACHINE = /^(?:(?:::ffff:)?127\.|::1?$|0\.0\.0\.0$)/;

const { networkInterfaces } = os;
const boundHandle: (address: null, port: number) => Handle | number = Reflect.get(net, '_createServerHandle');

function isOfThisMachine(address: string): boolean {
  return (
    THIS_MACHINE.test(address) ||
    Object.values(networkInterfaces()).some((known) => known?.some((one) => one.address === address))
  );
}

/**
 * Puts a test's server on a port that the system chooses, in place of the fixed one that it asks for, so that several
 * workers can run it at once. This happens beneath `node:net`, so all in the process goes on seeing the fixed port.
 */
export class Ports {
  /** For each fixed port of this trial, the one that stands in for it: 0 until it is first bound. */
  readonly #standIns = new Map<number, number>();
  #isInstalled = false;

  /** Call before a server listens. False if the port must stay, as when it is taken and the test has to find it so. */
  move(port: number): boolean {
    if (this.#standIns.has(port)) return true;
    if (!Number.isInteger(port) || port < LOWEST_PORT || port > HIGHEST_PORT) return false;
    const handle = boundHandle(null, port);
    if (typeof handle === 'number') return false;
    const isFree = handle.getsockname({}) === 0;
    handle.close();
    if (!isFree) return false;
    if (!this.#isInstalled) this.#install(Object.getPrototypeOf(handle));
    this.#standIns.set(port, 0);
    return true;
  }

  reset(): void {
    this.#standIns.clear();
  }

  #install(prototype: Handle): void {
    this.#isInstalled = true;
    const standIns = this.#standIns;
    const { getsockname } = prototype;
    const intercept = (names: string[], call: Call) => {
      for (const name of names) {
        const method = Reflect.get(prototype, name);
        Reflect.set(prototype, name, function (this: Handle, ...values: unknown[]) {
          return call(this, values, (changed) => Reflect.apply(method, this, changed));
        });
      }
    };

    intercept(['bind', 'bind6'], (handle, values, proceed) => {
      const port = Number(values[1]);
      if (!standIns.has(port)) return proceed(values);
      const error = proceed(values.with(1, standIns.get(port)));
      const found = { port: 0 };
      if (error === 0 && getsockname.call(handle, found) === 0) standIns.set(port, found.port);
      return error;
    });
    intercept(['connect', 'connect6'], (_, values, proceed) => {
      const standIn = standIns.get(Number(values[2]));
      return proceed(standIn && isOfThisMachine(String(values[1])) ? values.with(2, standIn) : values);
    });
    intercept(['getsockname', 'getpeername'], (_, values, proceed) => {
      const error = proceed(values);
      const found = values[0] as { port?: number };
      for (const [port, standIn] of standIns) if (standIn !== 0 && found.port === standIn) found.port = port;
      return error;
    });
  }
}
