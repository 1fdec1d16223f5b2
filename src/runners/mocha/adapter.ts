import { resolve } from 'node:path';
import type { Adapter, TrialEvents } from '../../probe/adapter.ts';
import { announceExit, runOut } from '../../probe/loader/ending.ts';
import { createLoader } from '../../probe/loader/loader.ts';
import { type NodeSetup, preload, reportLoadError } from '../../probe/loader/preloads.ts';
import type { Probe } from '../../probe/probe.ts';
import { installedMocha, type Mocha, type MochaRunner } from './installation.ts';
import { observe } from './observer.ts';
import { Outline, watchDeclarations } from './outline.ts';
import { partialLoader } from './partial-load.ts';

export interface MochaSetup extends NodeSetup {
  args: string[];
  parallel: boolean;
  /** A file that all workers of the session share. */
  notes: string;
}

function silentReporter(): void {}

/** Mocha reads the date and draws random ids for every test, which must not pass for chance in the project. */
function loadUnnoticed(installed: ReturnType<typeof installedMocha>) {
  const RealDate = Date;
  const { timeOrigin } = performance;
  const now = performance.now.bind(performance);
  Reflect.set(globalThis, 'Date', function Date() {
    return new RealDate(timeOrigin + now());
  });
  try {
    installed.timekeepers();
  } finally {
    globalThis.Date = RealDate;
  }
  let ids = 0;
  installed.utilities().uniqueID = () => `${++ids}`.padStart(21, '0');
  return installed.core();
}

/** Mocha matches every title against its filter once for each suite around the test, even if there is no filter. */
function countUnfiltered(prototype: MochaRunner): void {
  const { grepTotal } = prototype;
  prototype.grepTotal = function (suite) {
    return this._grep === this._defaultGrep ? suite.total() : grepTotal.call(this, suite);
  };
}

export function mochaAdapter(setup: MochaSetup, probe: Probe): Adapter {
  const installed = installedMocha(setup.folder);
  const Mocha = loadUnnoticed(installed);
  const { handleRequires, validateLegacyPlugin, list } = installed.helpers();
  Error.stackTraceLimit = Infinity;
  process.execArgv = setup.execArgv;
  process.argv = [process.execPath, resolve(installed.home, 'bin/mocha.js'), ...setup.args];
  const given = installed.readOptions(setup.args);
  const options = {
    ...given,
    global: given.global && list(given.global),
    forbidOnly: setup.parallel || given.forbidOnly,
    reporter: silentReporter,
    bail: false,
    parallel: false,
  };
  const builtInInterfaces = { ...Mocha.interfaces };
  const loader = createLoader(probe);
  const loadFiles = partialLoader(setup.notes);
  let outline: Outline | undefined;

  installed.importing().doImport = (file) => loader.import(`${file}`, resolve(installed.home, 'index.js'));
  countUnfiltered(Mocha.Runner.prototype);
  watchDeclarations(Mocha.Suite.prototype, loader, () => outline);

  async function load(current: Outline, files: string[], events: TrialEvents): Promise<Mocha> {
    await preload(setup, loader);
    const plugins = await handleRequires(options.require);
    loader.preloaded();
    validateLegacyPlugin(options, 'ui', Mocha.interfaces);
    const mocha = new Mocha({ ...options, ...plugins });
    current.follow(mocha.suite);
    await loadFiles(mocha, files, events);
    return mocha;
  }

  return {
    async run(unit: string, events: TrialEvents) {
      const files = setup.files[unit]!;
      const current = (outline = new Outline(files, events));
      let runner: MochaRunner | undefined;
      let observer: { failed: boolean } | undefined;
      let over = false;
      loader.begin(events.imported);
      const finished = load(current, files, events).then(async (mocha) => {
        const failures = await new Promise<number>((done) => {
          runner = mocha.run(done);
          observer = observe(runner, current, events);
        });
        over = true;
        if (failures > 0 && !observer?.failed) events.failed(new Error('Mocha found no test to run.'));
        if (options.exit || setup.parallel || events.settled) return;
        probe.testsAreOver();
        await events.drained();
        await runOut(probe, events);
      });
      try {
        // A process that is left waiting for nothing exits, and passes.
        await Promise.race([finished, events.drained()]);
        if (over) await finished;
      } catch (error) {
        reportLoadError(error, events);
      }
      announceExit(probe, events);
      if (events.recording) current.listTests(runner?.suite);
      runner?.dispose();
      if (options.ui && !builtInInterfaces[options.ui]) delete Mocha.interfaces[options.ui];
      loader.end();
    },
  };
}
