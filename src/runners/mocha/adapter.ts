import { resolve } from 'node:path';
import type { Adapter, TrialEvents } from '../../probe/adapter.ts';
import { createLoader } from '../../probe/loader/loader.ts';
import { type NodeSetup, preload, reportLoadError } from '../../probe/loader/preloads.ts';
import { installedMocha, type Mocha, type MochaRunner } from './installation.ts';
import { observe, type Observer, type Watch } from './observer.ts';

export interface MochaSetup extends NodeSetup {
  args: string[];
  /** The files of each unit in Mocha's order, relative to the package. */
  units: Record<string, string[]>;
  parallel: boolean;
}

const HOOK_KINDS = ['beforeAll', 'beforeEach', 'afterEach', 'afterAll'];

function silentReporter(): void {}

/** Adds to `plain` each file that declares tests and no root hook. Only these may be left out of a partial run. */
function notePlainFiles({ suite }: Mocha, plain: Set<string>): void {
  const count = () => ({
    tests: suite.tests.length + suite.suites.length,
    hooks: HOOK_KINDS.reduce((sum, kind) => sum + suite.getHooks(kind).length, 0),
  });
  let before = count();
  suite.on('pre-require', () => (before = count()));
  suite.on('post-require', (_: unknown, file: string) => {
    const { tests, hooks } = count();
    if (tests > before.tests && hooks === before.hooks) plain.add(file);
  });
}

export function mochaAdapter(setup: MochaSetup): Adapter {
  const installed = installedMocha(setup.folder);
  const Mocha = installed.core();
  const { handleRequires, validateLegacyPlugin, list } = installed.helpers();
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
  const loader = createLoader(setup.warm);
  const plainFiles = new Set<string>();
  let watch: Watch | undefined;

  installed.importing().doImport = (file) => loader.import(`${file}`, resolve(installed.home, 'index.js'));
  const { addTest, _createHook } = Mocha.Suite.prototype;
  Mocha.Suite.prototype.addTest = function (test) {
    loader.declared();
    if (watch?.events.recording && test.file) watch.lines.set(test, loader.lineOfCall(test.file));
    return addTest.call(this, test);
  };
  Mocha.Suite.prototype._createHook = function (...parameters) {
    loader.declared();
    return _createHook.apply(this, parameters);
  };

  async function load({ events, files }: Watch): Promise<Mocha> {
    await preload(setup, loader);
    const plugins = await handleRequires(options.require);
    loader.preloaded();
    validateLegacyPlugin(options, 'ui', Mocha.interfaces);
    const mocha = new Mocha({ ...options, ...plugins });
    mocha.files = files.filter((file, index) => !plainFiles.has(file) || events.selects(`${index}`));
    if (!given.delay) notePlainFiles(mocha, plainFiles);
    await mocha.loadFilesAsync();
    return mocha;
  }

  return {
    async run(unit: string, events: TrialEvents) {
      const files = setup.units[unit]!.map((file) => resolve(setup.folder, file));
      const current: Watch = (watch = { events, files, lines: new WeakMap() });
      let runner: MochaRunner | undefined;
      let observer: Observer | undefined;
      Error.stackTraceLimit = Infinity;
      loader.begin(events.imported);
      const finished = load(current).then(async (mocha) => {
        const failures = await new Promise<number>((done) => {
          runner = mocha.run(done);
          observer = observe(runner, current);
        });
        if (failures > 0 && !observer?.failed) events.failed(new Error('Mocha found no test to run.'));
        if (!options.exit && !setup.parallel) await events.drained();
      });
      try {
        await Promise.race([finished, events.drained()]);
      } catch (error) {
        reportLoadError(error, events);
      }
      if (events.recording) observer?.listTests();
      runner?.dispose();
      if (options.ui && !builtInInterfaces[options.ui]) delete Mocha.interfaces[options.ui];
      loader.end();
    },
  };
}
