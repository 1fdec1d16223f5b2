import timers from 'node:timers';
import timerPromises from 'node:timers/promises';
import { promisify } from 'node:util';
import { Timer, TimerQueue } from './timers.ts';

/** A global object: the worker's own, or that of a vm context. */
export type Realm = typeof globalThis;

type Callback = (...parameters: unknown[]) => void;
type Response = { sendDate: boolean; _header: string };

const [SystemDate, systemNow] = [Date, Date.now];

/** The time of a warm worker: real time, plus the waits that were skipped. */
export class Clock {
  readonly queue = new TimerQueue();
  /** Called when the project asks for the date. */
  onRead = () => {};
  /** Dates start each trial at the real time again, so that they stay near those of files. */
  #skippedBefore = 0;
  #shiftsResponses = false;

  constructor() {
    const { queue } = this;
    const sleep = this.#sleep(timerPromises.setTimeout);
    const replacements = {
      setTimeout: Object.assign(this.#starter('setTimeout'), { [promisify.custom]: sleep }),
      setInterval: this.#starter('setInterval'),
      clearTimeout: (timer: unknown) => queue.clear(timer),
      clearInterval: (timer: unknown) => queue.clear(timer),
    };
    Object.assign(globalThis, replacements);
    Object.assign(timers, replacements);
    Object.assign(timerPromises, { setTimeout: sleep });
    AbortSignal.timeout = (delay) => {
      const controller = new AbortController();
      const abort = () =>
        controller.abort(new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
      new Timer(queue, abort, delay, false).unref();
      return controller.signal;
    };

    Object.getPrototypeOf(performance).now = () => queue.now();
    const realNanoseconds = process.hrtime.bigint;
    const bigint = () => realNanoseconds() + BigInt(Math.round(queue.skipped * 1e6));
    const hrtime = ([seconds, nanoseconds]: [number, number] = [0, 0]): [number, number] => {
      const elapsed = bigint() - BigInt(seconds) * 1_000_000_000n - BigInt(nanoseconds);
      return [Number(elapsed / 1_000_000_000n), Number(elapsed % 1_000_000_000n)];
    };
    process.hrtime = Object.assign(hrtime, { bigint });
    this.shiftDates(globalThis);
  }

  reset(): void {
    this.queue.reset();
    this.#skippedBefore = this.queue.skipped;
  }

  shiftDates(realm: Realm): void {
    const RealDate = realm.Date;
    const realNow = RealDate.now;
    const now = () => realNow() + this.#lead();
    const read = () => (this.onRead(), now());
    RealDate.now = now;
    realm.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
      apply: () => new RealDate(read()).toString(),
      construct: (_, values, target) =>
        Reflect.construct(RealDate, values.length > 0 ? values : [read()], target === realm.Date ? RealDate : target),
    });
    // Node can be built without Temporal.
    if (realm.Temporal) this.#shiftTemporal(realm.Temporal.Now);
  }

  #shiftTemporal(Now: typeof Temporal.Now): void {
    const { instant: realInstant, timeZoneId } = Now;
    const instant = () => (this.onRead(), realInstant().add({ milliseconds: this.#lead() }));
    const zoned = (zone: Temporal.TimeZoneLike = timeZoneId()) => instant().toZonedDateTimeISO(zone);
    Object.assign(Now, {
      instant,
      zonedDateTimeISO: zoned,
      plainDateTimeISO: (zone) => zoned(zone).toPlainDateTime(),
      plainDateISO: (zone) => zoned(zone).toPlainDate(),
      plainTimeISO: (zone) => zoned(zone).toPlainTime(),
    } satisfies Partial<typeof Now>);
  }

  /** Node stamps each HTTP response with the real date, which tests compare with the dates of cookies and caches. */
  shiftResponseDates(): void {
    if (this.#shiftsResponses) return;
    this.#shiftsResponses = true;
    const { prototype } = process.getBuiltinModule('node:http').ServerResponse;
    const store: (...values: unknown[]) => void = Reflect.get(prototype, '_storeHeader');
    const lead = () => this.#lead();
    Reflect.set(prototype, '_storeHeader', function (this: Response, line: string, given: unknown) {
      store.call(this, line, given);
      if (lead() === 0 || !this.sendDate || /"date"/i.test(JSON.stringify(given ?? ''))) return;
      const date = new SystemDate(systemNow() + lead()).toUTCString();
      this._header = this._header.replace(/(?<=\r\nDate: ).*/, date);
    });
  }

  /** How far dates are ahead of the real ones. */
  #lead(): number {
    return Math.ceil(this.queue.skipped - this.#skippedBefore);
  }

  #starter(name: 'setTimeout' | 'setInterval') {
    const real = globalThis[name];
    return (callback: Callback, delay?: number, ...values: unknown[]) => {
      // Node words the complaint.
      if (typeof callback !== 'function') return real(callback, delay);
      const call = function (this: Timer) {
        callback.apply(this, values);
      };
      return new Timer(this.queue, call, delay, name === 'setInterval');
    };
  }

  #sleep(real: typeof timerPromises.setTimeout) {
    return (delay?: number, value?: unknown, options: timers.TimerOptions = {}) =>
      new Promise((resolve) => {
        const { signal, ref = true } = options;
        // Node's own function rejects in the right words.
        const refuse = () => resolve(real(delay, value, options));
        if (signal?.aborted || (delay !== undefined && typeof delay !== 'number')) return refuse();
        const abort = () => (timer.close(), refuse());
        const wake = () => (signal?.removeEventListener('abort', abort), resolve(value));
        const timer = new Timer(this.queue, wake, delay, false);
        if (!ref) timer.unref();
        signal?.addEventListener('abort', abort, { once: true });
      });
  }
}
