import type { Adapter, TrialEvents } from '../../probe/adapter.ts';
import type { Environment, JestConsole, Realm } from './api.ts';
import { chooseEnvironment, lastingContexts, withLastingContext, type EnvironmentChoice } from './environments.ts';
import { findJest } from './installation.ts';
import { observe } from './observer.ts';
import type { WorkerSetup } from './plan.ts';
import { createConsole, loadProject, type Project } from './project.ts';
import { plainSandbox, warmSandbox, type Sandbox } from './sandbox.ts';

/** Circus takes these from the process while a file runs, and keeps them if the file fails to load. */
const ERROR_EVENTS = ['uncaughtException', 'unhandledRejection', 'rejectionHandled'];

export interface Realms {
  enter(realm: Realm): void;
  guard(realm: Realm): void;
}

/** Runs test files in the steps that jest-runner takes. */
export function jestAdapter(setup: WorkerSetup, realms: Realms): Adapter {
  const jest = findJest(process.cwd());
  const projects = new Map<number, Project>();
  const choices = new Map<string, EnvironmentChoice>();
  const sandboxes = new WeakMap<object, Sandbox & { console: JestConsole }>();

  function sandboxFor(project: Project, environment: Environment, file: string, console: JestConsole) {
    const context = environment.getVmContext()!;
    let sandbox = sandboxes.get(context);
    if (!sandbox) {
      const lasts = lastingContexts.has(context);
      Reflect.set(environment.global, 'console', console);
      realms.enter(environment.global);
      sandbox = { ...(lasts ? warmSandbox : plainSandbox)(jest, project, environment, file), console };
      sandboxes.set(context, sandbox);
      if (lasts) realms.guard(environment.global);
    }
    return sandbox;
  }

  const consoles = new Map<string, JestConsole>();

  async function run(unit: string, events: TrialEvents): Promise<void> {
    const { project: number, file } = setup.units[unit]!;
    if (!projects.has(number)) projects.set(number, await loadProject(jest, setup.projects[number]!, setup));
    const project = projects.get(number)!;
    if (!choices.has(unit)) choices.set(unit, chooseEnvironment(jest, project.config, file));
    const { module, projectConfig, docblockPragmas } = choices.get(unit)!;
    if (!consoles.has('')) consoles.set('', createConsole(jest));
    const console = consoles.get('')!;

    const Class = await project.environmentClass(module);
    const environment = new (setup.warm ? withLastingContext(Class) : Class)(
      { globalConfig: project.globalConfig, projectConfig },
      { console, docblockPragmas, testPath: file },
    );
    const sandbox = sandboxFor(project, environment, file, console);
    const isPage = 'document' in environment.global;
    sandbox.enter(environment, file, events);
    try {
      await runFile(project, environment, sandbox, file, events);
    } finally {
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
  project: Project,
  environment: Environment,
  sandbox: Sandbox,
  file: string,
  events: TrialEvents,
) {
  const { config, globalConfig, framework } = project;
  const { runtime } = sandbox;
  const observer = observe(file, environment.global, events);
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
