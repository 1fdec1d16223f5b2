import type { Lock } from './lock.ts';

/** Resolves once no other worker is judging. */
export type Adjourn = () => Promise<void>;

/** So many hearings share one wait for the other workers. */
const BATCH = 16;

/**
 * One worker's hearings. A trial that must run alone first waits for those of all other workers, which may be long.
 * So its hearing is adjourned, the worker goes on, and several are finished in one recess.
 */
export class Docket {
  readonly #recess: Lock;
  readonly #adjourned: (() => Promise<void>)[] = [];

  /** All workers share `recess`. */
  constructor(recess: Lock) {
    this.#recess = recess;
  }

  /** Resolves when the hearing is over or adjourned. */
  async open(hear: (adjourn: Adjourn) => Promise<void>): Promise<void> {
    await this.#recess.together(() => {
      const [paused, resumed] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
      const over = hear(() => (paused.resolve(), resumed.promise));
      const finish = () => (resumed.resolve(), over);
      return Promise.race([over, paused.promise.then(() => void this.#adjourned.push(finish))]);
    });
    if (this.#adjourned.length >= BATCH) await this.finish();
  }

  async finish(): Promise<void> {
    if (this.#adjourned.length === 0) return;
    await this.#recess.alone(async () => {
      for (const finish of this.#adjourned.splice(0)) await finish();
    });
  }
}
