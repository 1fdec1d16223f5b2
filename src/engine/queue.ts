/** Shares a list among workers so that each stays with neighbouring items, whose tests it has already loaded. */
export class Queue<Item> {
  /** Each is in reverse, so that the next item is the last. */
  readonly #shares: Item[][];

  constructor(items: Item[], workers: number) {
    const size = Math.ceil(items.length / workers);
    this.#shares = Array.from({ length: workers }, (_, index) =>
      items.slice(index * size, (index + 1) * size).reverse(),
    );
  }

  take(worker: number): Item | undefined {
    if (this.#shares[worker]!.length === 0) {
      const largest = this.#shares.reduce((one, other) => (other.length > one.length ? other : one));
      this.#shares[worker] = largest.splice(0, Math.ceil(largest.length / 2));
    }
    return this.#shares[worker]!.pop();
  }

  /** Lets each worker take items until none is left. */
  static async share<Item, Worker>(
    items: Item[],
    workers: Worker[],
    work: (item: Item, worker: Worker) => Promise<void>,
  ): Promise<void> {
    const queue = new Queue(items, workers.length);
    await Promise.all(
      workers.map(async (worker, index) => {
        for (let item = queue.take(index); item !== undefined; item = queue.take(index)) await work(item, worker);
      }),
    );
  }
}
