import type { Collector, TestApi, TestRunner } from './api.ts';
import type { Installation } from './installation.ts';

/** Holds Vitest's test runner before it collects each file, until a trial lets it through. */
export class Turnstile {
  /** Ends the fixtures that live as long as a worker. */
  cleanUpFixtures = async () => {};
  currentSuite!: () => Collector;
  api!: TestApi;
  #arrive: (runner: TestRunner) => void = () => {};
  #release = () => {};

  async install(vitest: Installation): Promise<void> {
    this.api = await vitest.load<TestApi>('index.js');
    const { prototype, getCurrentSuite } = this.api.TestRunner ?? (await olderRunnerClass(vitest));
    const hold = (runner: TestRunner) => {
      this.#arrive(runner);
      return new Promise<void>((resolve) => (this.#release = resolve));
    };
    this.currentSuite = getCurrentSuite;
    prototype.onCleanupWorkerContext = (listener) => (this.cleanUpFixtures = listener);
    prototype.onBeforeCollect = function () {
      return hold(this);
    };
  }

  /** Lets the runner through, if it is waiting, and resolves when it comes round again. */
  turn(): Promise<TestRunner> {
    const arrival = new Promise<TestRunner>((resolve) => (this.#arrive = resolve));
    this.#release();
    return arrival;
  }
}

/** Before Vitest 4.1 these have entries of their own. */
async function olderRunnerClass(vitest: Installation): Promise<NonNullable<TestApi['TestRunner']>> {
  const { VitestTestRunner } = await vitest.load<{ VitestTestRunner: { prototype: TestRunner } }>('runners.js');
  const { getCurrentSuite } = await vitest.load<{ getCurrentSuite(): Collector }>('suite.js');
  return { prototype: VitestTestRunner.prototype, getCurrentSuite };
}
