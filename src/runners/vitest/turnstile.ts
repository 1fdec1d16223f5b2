import type { Collector, TestApi, TestRunner } from './api.ts';
import type { Installation } from './installation.ts';

/** Holds Vitest's test runner before it collects each file, until a trial lets it through. */
export class Turnstile {
  /** Ends the fixtures that live as long as a worker. */
  cleanUpFixtures = async () => {};
  currentSuite!: () => Collector;
  api!: TestApi;
  #arrive: (runner: TestRunner) => void = () => {};
  #release: (file?: string) => void = () => {};

  async install(vitest: Installation): Promise<void> {
    this.api = await vitest.load<TestApi>('index.js');
    const { prototype, getCurrentSuite } = this.api.TestRunner ?? (await olderRunnerClass(vitest));
    const hold = async (runner: TestRunner, paths: string[]) => {
      this.#arrive(runner);
      // Vitest 2 goes on to collect this very list. Later versions collect the specification that they were given.
      paths[0] = (await new Promise<string | undefined>((resolve) => (this.#release = resolve))) ?? paths[0]!;
    };
    this.currentSuite = getCurrentSuite;
    prototype.onCleanupWorkerContext = (listener) => (this.cleanUpFixtures = listener);
    prototype.onBeforeCollect = function (paths) {
      return hold(this, paths);
    };
  }

  /** Lets the runner through, if it is waiting, and resolves when it comes round again. */
  turn(file?: string): Promise<TestRunner> {
    const arrival = new Promise<TestRunner>((resolve) => (this.#arrive = resolve));
    this.#release(file);
    return arrival;
  }
}

/** Before Vitest 4.1 these have entries of their own. */
async function olderRunnerClass(vitest: Installation): Promise<NonNullable<TestApi['TestRunner']>> {
  const { VitestTestRunner } = await vitest.load<{ VitestTestRunner: { prototype: TestRunner } }>('runners.js');
  const { getCurrentSuite } = await vitest.load<{ getCurrentSuite(): Collector }>('suite.js');
  return { prototype: VitestTestRunner.prototype, getCurrentSuite };
}
