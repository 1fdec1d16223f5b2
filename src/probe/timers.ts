import { AsyncResource } from 'node:async_hooks';

const real = { setTimeout, clearTimeout, setImmediate, now: performance.now.bind(performance) };
const LONGEST_DELAY = 2 ** 31 - 1;

/** Stands in for Node's `Timeout`. */
export class Timer extends AsyncResource {
  static #made = 0;
  /** Far from Node's own ids, which `clearTimeout` may also be given. */
  readonly id = 2 ** 30 + ++Timer.#made;
  readonly #queue: TimerQueue;
  readonly #delay: number;
  readonly #repeats: boolean;
  readonly #callback: (this: Timer) => void;
  #holds = true;
  #closed = false;
  due = 0;

  constructor(queue: TimerQueue, callback: (this: Timer) => void, delay: unknown, repeats: boolean) {
    super('Timeout');
    const wanted = Number(delay);
    this.#queue = queue;
    this.#delay = wanted >= 1 && wanted <= LONGEST_DELAY ? Math.trunc(wanted) : 1;
    this.#repeats = repeats;
    this.#callback = callback;
    this.refresh();
  }

  fire(): void {
    if (this.#repeats) this.refresh();
    else this.#queue.pending.delete(this);
    this.runInAsyncScope(this.#callback, this);
  }

  refresh(): this {
    if (!this.#closed) this.#queue.add(this, this.#delay);
    return this;
  }

  close(): this {
    this.#closed = true;
    this.#queue.pending.delete(this);
    return this;
  }

  ref(): this {
    this.#holds = true;
    return this;
  }

  unref(): this {
    this.#holds = false;
    return this;
  }

  hasRef(): boolean {
    return this.#holds;
  }

  [Symbol.toPrimitive](): number {
    return this.id;
  }

  [Symbol.dispose](): void {
    this.close();
  }
}

/**
 * The timers of a warm worker. They run in real time while anything else is pending, and none of them holds the
 * event loop, so the loop itself tells when only waiting is left. That wait can then be skipped.
 */
export class TimerQueue {
  readonly pending = new Set<Timer>();
  /** Milliseconds skipped since the process began. */
  skipped = 0;
  onFire = () => {};
  #alarm: NodeJS.Timeout | undefined;
  #alarmDue = Infinity;

  now(): number {
    return real.now() + this.skipped;
  }

  add(timer: Timer, delay: number): void {
    // Whole milliseconds, as in Node, where timers of one delay that are set together fire together.
    timer.due = Math.ceil(this.now()) + delay;
    this.pending.delete(timer);
    this.pending.add(timer);
    if (timer.due < this.#alarmDue) this.#setAlarm(timer.due);
  }

  clear(timer: unknown): void {
    if (timer instanceof Timer) return void timer.close();
    if (typeof timer !== 'object') for (const known of this.pending) if (known.id === Number(timer)) known.close();
    real.clearTimeout(timer as NodeJS.Timeout);
  }

  /** Whether a timer would keep the process alive. */
  get holds(): boolean {
    for (const timer of this.pending) if (timer.hasRef()) return true;
    return false;
  }

  get nextDue(): number {
    let due = Infinity;
    for (const timer of this.pending) if (timer.due < due) due = timer.due;
    return due;
  }

  skipToNext(): void {
    this.skipped += Math.max(0, this.nextDue - this.now());
    this.#fireDue();
  }

  /** Holds the event loop until the next timer, for waits that must really pass. */
  waitForNext(): void {
    this.#setAlarm(this.nextDue);
    this.#alarm?.ref();
  }

  reset(): void {
    this.pending.clear();
    this.#setAlarm(Infinity);
  }

  #setAlarm(due: number): void {
    real.clearTimeout(this.#alarm);
    this.#alarmDue = due;
    // Node warns of a delay out of range, and the tests could hear that.
    const delay = Math.min(Math.max(0, due - this.now()), LONGEST_DELAY);
    if (due !== Infinity) this.#alarm = real.setTimeout(() => this.#fireDue(), delay).unref();
  }

  /** Each in a turn of its own, so that promises settle between them. */
  #fireDue(): void {
    const now = this.now() + 0.001;
    const due = [...this.pending].filter((timer) => timer.due <= now).sort((a, b) => a.due - b.due);
    this.#setAlarm(Infinity);
    for (const timer of due) {
      real.setImmediate(() => {
        if (!this.pending.has(timer) || timer.due > now) return;
        this.onFire();
        timer.fire();
      });
    }
    real.setImmediate(() => this.#setAlarm(this.nextDue));
  }
}
