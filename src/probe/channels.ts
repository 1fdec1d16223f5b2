import threads, { type BroadcastChannel } from 'node:worker_threads';
import { isInstalled } from '../host/paths.ts';
import { callerFile } from './callers.ts';
import type { Surroundings } from './surroundings.ts';
import { watch } from './watch.ts';

const realImmediate = setImmediate;

/**
 * Closes the broadcast channels that a trial leaves open, as an application does to keep its tabs in step. Meanwhile
 * only a message on its way holds the event loop, so that the clock can jump. This is not for a runner that waits for
 * the process to end, where an open channel is a failure.
 */
export function guardChannels(surroundings: Surroundings): void {
  const opened = new Map<BroadcastChannel, { kind: string; isByPackage: boolean }>();
  /** By name and opener. A dependency that stays loaded may keep one, so it lasts until its like is opened again. */
  const spared = new Map<BroadcastChannel, string>();

  // A message arrives when the loop next polls, which may be after the first immediate.
  watch(threads.BroadcastChannel.prototype, 'postMessage', () => realImmediate(() => realImmediate(() => {})));
  const watched = new Proxy(threads.BroadcastChannel, {
    construct(Channel, values, target) {
      const channel: BroadcastChannel = Reflect.construct(Channel, values, target);
      const opener = callerFile(import.meta.url) ?? '';
      const kind = `${channel.name} ${opener}`;
      for (const [old, oldKind] of spared) if (oldKind === kind && spared.delete(old)) old.close();
      opened.set(channel, { kind, isByPackage: isInstalled(opener) });
      return channel.unref();
    },
  });
  Reflect.set(globalThis, 'BroadcastChannel', watched);

  surroundings.onRestore(() => {
    for (const [channel, { kind, isByPackage }] of opened) {
      if (isByPackage) spared.set(channel, kind);
      else channel.close();
    }
    opened.clear();
    return true;
  });
}
