import type { TrialEvents } from '../adapter.ts';
import type { Probe } from '../probe.ts';

/** Waits as a process does that has only its pending work left. A trial whose outcome is known need not wait. */
export async function runOut(probe: Probe, events: TrialEvents): Promise<void> {
  if (events.settled || process.listenerCount('beforeExit') === 0) return;
  probe.emit('beforeExit', 0);
  await events.drained();
}

/** Tests check in listeners for `exit` that their callbacks were called. */
export function announceExit(probe: Probe, events: TrialEvents): void {
  try {
    if (!events.settled) probe.emit('exit', process.exitCode ?? 0);
  } catch (error) {
    events.failed(error);
  }
}
