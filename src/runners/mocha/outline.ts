import type { Position } from '../../model/trial.ts';
import type { TrialEvents } from '../../probe/adapter.ts';
import type { Loader } from '../../probe/loader/loader.ts';
import type { Runnable, Suite } from './installation.ts';

type Declare = (this: unknown, title: unknown, body?: unknown) => unknown;

/**
 * The suites and tests of one trial, placed as they are declared. A position starts with the index of its file, so it
 * holds when other files, and the bodies of other suites, are left out.
 */
export class Outline {
  readonly #files: string[];
  readonly #events: TrialEvents;
  readonly #positions = new Map<Runnable | Suite, Position>();
  readonly #counts = new Map<Position, number>();
  readonly #lines = new Map<Runnable, number | undefined>();
  #file: Position;

  constructor(files: string[], events: TrialEvents) {
    this.#files = files;
    this.#events = events;
    this.#file = `${files.length}`;
  }

  /** Call before the files load. */
  follow(root: Suite): void {
    root.on('pre-require', (context: Record<string, Declare | undefined>, file: string) => {
      this.#file = `${this.#files.indexOf(file)}`;
      for (const name of ['describe', 'context', 'suite']) {
        const declare = context[name];
        if (typeof declare === 'function' && 'only' in declare) context[name] = this.#selective(declare);
      }
    });
  }

  #selective(declare: Declare): Declare {
    const isSelected = (suite: Suite) => !this.#positions.has(suite) || this.#events.selects(this.positionOf(suite));
    const ifSelected = (body: Function) =>
      function (this: Suite, ...values: unknown[]) {
        return isSelected(this) ? body.apply(this, values) : undefined;
      };
    return new Proxy(declare, {
      apply: (_, self, values) =>
        Reflect.apply(declare, self, typeof values[1] === 'function' ? values.with(1, ifSelected(values[1])) : values),
    });
  }

  positionOf(item: Runnable | Suite, parent = item.parent): Position {
    let position = this.#positions.get(item);
    if (position === undefined) {
      const within = !parent || parent.root ? this.#file : this.positionOf(parent);
      const index = this.#counts.get(within) ?? 0;
      this.#counts.set(within, index + 1);
      this.#positions.set(item, (position = `${within}.${index}`));
    }
    return position;
  }

  noteLine(test: Runnable, loader: Loader): void {
    if (this.#events.recording && test.file) this.#lines.set(test, loader.lineOfCall(test.file));
  }

  /** In the order in which they run: a suite's own tests come before its suites. */
  listTests(suite: Suite | undefined): void {
    for (const ran of suite?.tests ?? []) {
      const test = ran.retriedTest?.() ?? ran;
      const file = test.file ?? this.#files[0]!;
      const line = this.#lines.get(test);
      this.#events.testFound({ position: this.positionOf(test), titles: test.titlePath(), file, line });
    }
    for (const inner of suite?.suites ?? []) this.listTests(inner);
  }
}

export function watchDeclarations(prototype: Suite, loader: Loader, current: () => Outline | undefined): void {
  const { addTest, addSuite, _createHook } = prototype;
  prototype.addTest = function (test) {
    loader.declared();
    current()?.positionOf(test, this);
    current()?.noteLine(test, loader);
    return addTest.call(this, test);
  };
  prototype.addSuite = function (suite) {
    current()?.positionOf(suite, this);
    return addSuite.call(this, suite);
  };
  prototype._createHook = function (...parameters) {
    loader.declared();
    return _createHook.apply(this, parameters);
  };
}
