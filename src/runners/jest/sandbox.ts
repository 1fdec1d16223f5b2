import fs from 'node:fs';
import type { TrialEvents } from '../../probe/adapter.ts';
import type { Surroundings } from '../../probe/surroundings.ts';
import type { CircusEvent, Environment, Runtime } from './api.ts';
import { Dependencies } from './dependencies.ts';
import type { Installation } from './installation.ts';
import { guardWindow, type Window } from './page.ts';
import type { Project } from './project.ts';
import { internalsOf } from './runtime-internals.ts';
import { loadCircus } from './warm-circus.ts';

const COMMON_GLOBALS = `setTimeout clearTimeout setInterval clearInterval setImmediate clearImmediate queueMicrotask URL
  URLSearchParams performance structuredClone TextEncoder TextDecoder AbortController AbortSignal crypto navigator`.split(
  /\s+/,
);

/** A context with Jest's module system in it. */
export interface Sandbox {
  runtime: Runtime;
  enter(environment: Environment, testFile: string, events: TrialEvents, wantsLines: boolean): void;
  notice(event: CircusEvent): void;
  /** The file's tests have run. As in Jest, its spies and fake timers go before its environment is torn down. */
  leave(): void;
}

/** Serves one run of one test file, as in Jest itself. */
export function plainSandbox(jest: Installation, project: Project, environment: Environment, file: string): Sandbox {
  const runtime = project.createRuntime(environment, file);
  mapStacks(jest, runtime);
  return { runtime, enter() {}, notice() {}, leave: () => runtime.teardown() };
}

/** Serves any number of runs, of any of the project's test files. */
export function warmSandbox(
  jest: Installation,
  project: Project,
  first: Environment,
  firstFile: string,
  surroundings: Surroundings,
): Sandbox {
  const { global: realm, moduleMocker, fakeTimers, fakeTimersModern } = first;
  const context = first.getVmContext()!;
  const runtime = project.createRuntime(first, firstFile);
  const internals = internalsOf(runtime, [...project.collaborators, first, moduleMocker, fakeTimers, fakeTimersModern]);
  const dependencies = new Dependencies(realm, context, internals, project.resolver);
  mapStacks(jest, runtime);
  const circus = loadCircus(runtime, realm, project.config.testRunner, surroundings, () => dependencies.noteEffect());
  let trial: TrialEvents | undefined;

  let loadsInternal = 0;
  const { requireInternalModule, requireModuleOrMock, resetModules } = runtime;
  runtime.requireInternalModule = <Exports>(from: string, name?: string) => {
    loadsInternal += 1;
    try {
      return requireInternalModule.call(runtime, from, name) as Exports;
    } finally {
      loadsInternal -= 1;
    }
  };
  internals.compileOnce((file, compiled, size) => {
    const adapted = dependencies.adapt(file, compiled, size);
    return (module, ...rest) => (loadsInternal > 0 ? compiled : adapted).call(module.exports, module, ...rest);
  });
  runtime.requireModuleOrMock = (from, name) =>
    dependencies.require(from, name, () => requireModuleOrMock.call(runtime, from, name));
  runtime.resetModules = () => {
    dependencies.noteReset();
    resetModules.call(runtime);
  };

  // Jest's Node environment copies each of Node's globals when it is first read, which would look like a change.
  for (const name of COMMON_GLOBALS) Reflect.get(realm, name);
  const staysLoaded = (file: string) => dependencies.staysLoaded(file);
  const closePage =
    'document' in realm ? guardWindow(realm as unknown as Window, surroundings, staysLoaded) : undefined;
  surroundings.guardRealm(realm, context);
  // The context has a copy of the process.
  for (const part of [realm.process, realm.process.env, realm.process.argv]) surroundings.guard(part);
  surroundings.guard(Reflect.get(realm.process, '_events'));

  return {
    runtime,
    enter(environment, testFile, events, wantsLines) {
      trial = events;
      internals.rewind(
        new Map<unknown, unknown>([
          [first, environment],
          [firstFile, testFile],
        ]),
      );
      circus.rewind();
      circus.capturesStacks = wantsLines;
      dependencies.begin(testFile);
    },
    notice({ name, concurrent }) {
      if (concurrent) circus.concurrent = true;
      if (name === 'add_hook' || name === 'add_test') dependencies.noteEffect();
    },
    leave() {
      moduleMocker.restoreAllMocks();
      Reflect.set(moduleMocker, '_invocationCallCounter', 1);
      moduleMocker.resetAllMocks();
      fakeTimersModern?.useRealTimers();
      if (Reflect.get(fakeTimers ?? {}, '_fakingTime')) fakeTimers?.useRealTimers();
      fakeTimers?.reset();
      closePage?.();
      for (const file of dependencies.end()) trial?.imported(file);
    },
  };
}

/** Makes stacks show places in the sources. Tests are found by them, and some tests read them. */
function mapStacks(jest: Installation, runtime: Runtime): void {
  type Support = new () => { install(maps: Map<string, string>): void };
  const { SourceMapSupport } = jest.load<{ SourceMapSupport?: Support }>('@jest/source-map');
  if (SourceMapSupport) return new SourceMapSupport().install(runtime.getSourceMaps());
  runtime.requireInternalModule<{ install(options: object): void }>(jest.resolve('source-map-support')).install({
    environment: 'node',
    handleUncaughtExceptions: false,
    retrieveSourceMap(url: string) {
      const map = runtime.getSourceMaps().get(url);
      return map && fs.existsSync(map) ? { url, map: fs.readFileSync(map, 'utf8') } : null;
    },
  });
}
