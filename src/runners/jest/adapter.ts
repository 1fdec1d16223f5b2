import type { Adapter, TrialEvents } from '../../probe/adapter.ts';
import type { Probe } from '../../probe/probe.ts';
import type { Environment, JestConsole } from './api.ts';
import { chooseEnvironment, lastingContexts, withLastingContext } from './environments.ts';
import { findJest } from './installation.ts';
import { observe, type Lines } from './observer.ts';
import type { WorkerSetup } from './plan.ts';
import { createConsole, loadProject, type Project } from './project.ts';
import { plainSandbox, warmSandbox, type Sandbox } from './sandbox.ts';

/** Circus takes these from the process while a file runs, and keeps them if the file fails to load. */
const ERROR_EVENTS = ['uncaughtException', 'unhandledRejection', 'rejectionHandled'];

interface Prepared {
  project: Project;
  file: string;
  lines: Lines;
  createEnvironment(): Environment;
}

/** Runs test files in the steps that jest-runner takes. */
export async function jestAdapter(setup: WorkerSetup, probe: Probe): Promise<Adapter> {
  const jest = findJest(process.cwd());
  const console = createConsole(jest);
  let trial: TrialEvents | undefined;
  const load = (number: number) =>
    loadProject(
      jest,
      setup.projects[number]!,
      setup,
      (name) => trial?.imported(name),
      (file) => probe.inputs.used(file),
    );
  const projects = new Map([[0, await load(0)]]);
  const prepared = new Map<string, Prepared>();
  const sandboxes = new WeakMap<object, Sandbox>();

  /** Jest marks and patches the worker's own globals as its parts load, and would not do so again. */
  async function once<Result>(load: () => Result): Promise<Awaited<Result>> {
    const keep = probe.surroundings.keepChanges();
    try {
      return await load();
    } finally {
      keep();
    }
  }

  async function prepare(unit: string): Promise<Prepared> {
    const { project: number, file } = setup.units[unit]!;
    if (!projects.has(number)) projects.set(number, await load(number));
    const project = projects.get(number)!;
    const { module, projectConfig, docblockPragmas } = chooseEnvironment(jest, project.config, file);
    const found = await project.environmentClass(module);
    const Class = probe.warm ? withLastingContext(found) : found;
    const config = { globalConfig: project.globalConfig, projectConfig };
    const createEnvironment = () => new Class(config, { console, docblockPragmas, testPath: file });
    prepared.set(unit, { project, file, lines: new Map(), createEnvironment });
    return prepared.get(unit)!;
  }

  function createSandbox({ project, file }: Prepared, environment: Environment): Sandbox {
    const context = environment.getVmContext()!;
    Reflect.set(environment.global, 'console', console);
    probe.enter(environment.global);
    const sandbox = lastingContexts.has(context)
      ? warmSandbox(jest, project, environment, file, probe.surroundings)
      : plainSandbox(jest, project, environment, file);
    sandboxes.set(context, sandbox);
    return sandbox;
  }

  async function run(unit: string, events: TrialEvents): Promise<void> {
    const ready = prepared.get(unit) ?? (await once(() => prepare(unit)));
    const environment = ready.createEnvironment();
    const sandbox = sandboxes.get(environment.getVmContext()!) ?? (await once(() => createSandbox(ready, environment)));
    const isPage = 'document' in environment.global;
    // An error that comes when circus no longer listens would end Jest's process. This one need not end with it.
    if (probe.warm) process.on('uncaughtException', (error) => events.failed(error));
    trial = events;
    sandbox.enter(environment, ready.file, events, events.recording && ready.lines.size === 0);
    try {
      await runFile(ready, environment, sandbox, events);
    } finally {
      trial = undefined;
      sandbox.leave();
      await environment.teardown();
    }
    // Closing a page ends its timers.
    if (setup.waitsForLeftovers && !isPage && !events.settled) await awaitLeftovers(console, events);
  }

  return {
    run: (unit, events) =>
      run(unit, events).catch((error) => {
        if (error?.name === 'TSError') events.unbuildable(String(error.message));
        else events.failed(error);
      }),
  };
}

async function runFile(
  { project, file, lines }: Prepared,
  environment: Environment,
  sandbox: Sandbox,
  events: TrialEvents,
) {
  const { config, globalConfig, framework } = project;
  const { runtime } = sandbox;
  const observer = observe(file, lines, environment.global, events);
  const handleTestEvent = environment.handleTestEvent?.bind(environment);
  environment.handleTestEvent = (event, state) => {
    sandbox.notice(event);
    const handled = handleTestEvent?.(event, state);
    const follow = () => observer.handle(event, state);
    // The project's environment goes first, since it may skip a test or change its errors.
    return handled ? Promise.resolve(handled).then(follow) : follow();
  };

  for (const setupFile of config.setupFiles) {
    if (runtime.unstable_shouldLoadAsEsm(setupFile)) await runtime.unstable_importModule(setupFile);
    else {
      const exported = runtime.requireModule(setupFile);
      if (typeof exported === 'function') await exported();
    }
  }
  await environment.setup();

  const emitter: NodeJS.EventEmitter = process;
  const listeners = ERROR_EVENTS.map((name) => [name, emitter.rawListeners(name) as (() => void)[]] as const);
  try {
    const { snapshot } = await framework(globalConfig, config, environment, runtime, file);
    observer.finish();
    if (observer.whole && snapshot.unchecked > 0 && globalConfig.updateSnapshot !== 'all') {
      events.failed(new Error(`Obsolete snapshots: ${snapshot.uncheckedKeys.join(', ')}`), undefined, 'assertion');
    }
  } finally {
    for (const [name, before] of listeners) {
      emitter.removeAllListeners(name);
      for (const listener of before) emitter.on(name, listener);
    }
  }
}

async function awaitLeftovers(console: JestConsole, events: TrialEvents): Promise<void> {
  console._log = () => events.failed(new Error('Cannot log after tests are done.'));
  try {
    await events.drained();
  } finally {
    console._log = () => {};
  }
}
