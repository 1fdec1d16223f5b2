import type { Worker } from 'node:worker_threads';

/** The threads that trials start and leave running, as a logger does for its transport. */
export class Threads {
  readonly #running = new Map<Worker, string>();
  readonly #startedBefore = new Set<string>();

  started(thread: Worker, script: string): void {
    this.#running.set(thread, script);
  }

  /**
   * Ends them unheard, as the end of the process would. A dependency that stays loaded may keep a thread for later,
   * so unless something `holdsProcess`, one is spared until another trial starts the same script.
   */
  async end(holdsProcess: boolean): Promise<void> {
    const doomed = [...this.#running].filter(([, script]) => holdsProcess || this.#startedBefore.has(script));
    for (const script of this.#running.values()) this.#startedBefore.add(script);
    this.#running.clear();
    // An owner that lets go of its thread as it becomes ready would let this process end meanwhile.
    for (const [thread] of doomed) thread.unref = () => {};
    await Promise.all(doomed.map(([thread]) => thread.removeAllListeners('exit').terminate()));
  }
}
