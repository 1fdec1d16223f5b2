/** Many may hold it together, or one alone. It is granted in the order of asking. */
export class Lock {
  #lastAlone: Promise<unknown> = Promise.resolve();
  readonly #together = new Set<Promise<unknown>>();

  together<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#lastAlone.then(work);
    const done: Promise<unknown> = result.catch(() => {}).then(() => this.#together.delete(done));
    this.#together.add(done);
    return result;
  }

  alone<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = Promise.all([this.#lastAlone, ...this.#together]).then(work);
    this.#lastAlone = result.catch(() => {});
    return result;
  }
}
