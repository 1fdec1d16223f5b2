import threads, { type BroadcastChannel } from 'node:worker_threads';
import { isInstalled } from '../host/paths.ts';
import { callerFile } from './callers.ts';

const { getActiveResourcesInfo } = process;

/** The broadcast channels that trials open and never close, as an application does to keep its tabs in step. */
export class Channels {
  readonly #opened = new Map<BroadcastChannel, { kind: string; isByPackage: boolean }>();
  /** By name and opener. A dependency that stays loaded may keep one, so it lasts until its like is opened again. */
  readonly #spared = new Map<BroadcastChannel, string>();
  readonly #released: BroadcastChannel[] = [];

  constructor() {
    const watched = new Proxy(threads.BroadcastChannel, {
      construct: (Channel, values, target) => {
        const channel: BroadcastChannel = Reflect.construct(Channel, values, target);
        const opener = callerFile(import.meta.url) ?? '';
        const kind = `${channel.name} ${opener}`;
        for (const [old, oldKind] of this.#spared) if (oldKind === kind && this.#spared.delete(old)) old.close();
        this.#opened.set(channel, { kind, isByPackage: isInstalled(opener) });
        return channel;
      },
    });
    for (const holder of [threads, globalThis]) Reflect.set(holder, 'BroadcastChannel', watched);
  }

  /** The spared ones hold the event loop again, so that the clock jumps past none of their messages. */
  resume(): void {
    for (const channel of this.#released.splice(0)) channel.ref();
  }

  /** Afterwards none holds the event loop. */
  end(): void {
    for (const [channel, { kind, isByPackage }] of this.#opened) {
      if (isByPackage) this.#spared.set(channel, kind);
      else channel.close();
    }
    this.#opened.clear();
    for (const channel of this.#spared.keys()) {
      const { length } = getActiveResourcesInfo();
      channel.unref();
      if (getActiveResourcesInfo().length < length) this.#released.push(channel);
    }
  }
}
