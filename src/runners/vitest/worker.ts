import { guardChannels } from '../../probe/channels.ts';
import { guardPage, type Page } from '../../probe/dom.ts';
import { callerFile } from '../../probe/callers.ts';
import type { Adapter } from '../../probe/adapter.ts';
import type { Probe } from '../../probe/probe.ts';
import { serveTrials } from '../../probe/serve.ts';
import type { FileSpecification, Methods, TestRunner, WorkerState } from './api.ts';
import { trackExternals, trackRequired } from './externals.ts';
import type { Context } from './host.ts';
import { findVitest } from './installation.ts';
import { guardTestApi } from './leftovers.ts';
import { cacheCompiledModules, forgetMocks, rawFileOf } from './modules.ts';
import { observe, type Watch } from './observer.ts';
import { linkToServer, mainProcess } from './server-link.ts';
import { startVitestWorker } from './start.ts';
import { Turnstile } from './turnstile.ts';

export interface VitestSetup {
  address: string;
  group: string;
  lane: string;
}

/**
 * Vitest's own worker runs here and does all that it does between two files. It is held before it collects each one,
 * until a trial says which it is to be.
 */
async function adapt({ address, group, lane }: VitestSetup, probe: Probe): Promise<Adapter> {
  const vitest = findVitest(process.cwd());
  const ask = await linkToServer(address, lane, group);
  const context = await ask<Context>('context');

  let watch: Watch | undefined;
  const lateErrors: Promise<void>[] = [];
  const answer = mainProcess(ask, (error) => {
    const { events } = watch ?? {};
    if (!events) return probe.spoil();
    lateErrors.push(ask<boolean>('counts', error).then((counts) => (counts ? events.failed(error) : undefined)));
  });
  const main = async (method: string, values: unknown[]) => {
    const result = await answer(method, values);
    const raw = method === 'fetch' && rawFileOf(String(Object(result).id ?? values[0]), context.config.root);
    if (raw) probe.readAsText(raw);
    return result;
  };

  const turnstile = new Turnstile();
  if (probe.warm) {
    cacheCompiledModules();
    guardChannels(probe.surroundings);
  }
  const file: FileSpecification = { ...Object.values(context.files)[0]! };
  const runner = await new Promise<TestRunner>((resolve, reject) => {
    void turnstile.turn().then(resolve);
    startVitestWorker({ vitest, context, file, main, beforeTests: () => turnstile.install(vitest) }).catch(
      (error: Error) => {
        reject(error);
        // After the start, this ends the trial and the worker.
        if (watch) probe.abandon(error);
      },
    );
  });

  const state: WorkerState = Reflect.get(globalThis, '__vitest_worker__');
  state.rpc = new Proxy({} as Methods, {
    get:
      (_, method: string) =>
      (...values: unknown[]) =>
        main(method, values),
  });
  observe(runner, () => watch!);
  const events = () => watch?.events;
  const externals = trackExternals(runner.moduleRunner ?? runner.__vitest_executor!, {
    probe,
    events,
    currentSuite: turnstile.currentSuite,
  });
  const evictRequired = trackRequired(events);
  const resetApi = probe.warm ? guardTestApi(turnstile.api, probe.surroundings, externals) : undefined;
  if (probe.warm && 'document' in globalThis) {
    const pageUrl = new URL('../../probe/dom.js', import.meta.url).href;
    guardPage(
      globalThis as unknown as Page,
      probe.surroundings,
      () => callerFile(pageUrl)?.includes('node_modules') === false,
    );
  }

  return {
    async run(unit, trialEvents) {
      Object.assign(file, context.files[unit]);
      watch = { events: trialEvents, file: (state.filepath = file.filepath) };
      runner.config.includeTaskLocation = trialEvents.recording || file.testLocations !== undefined;
      await turnstile.turn(file.filepath);
      await turnstile.cleanUpFixtures().catch((error) => trialEvents.failed(error));
      resetApi?.();
      await probe.nextTurn();
      await Promise.all(lateErrors.splice(0));
      watch = undefined;
      forgetMocks(state);
      externals.reset();
      evictRequired();
    },
  };
}

serveTrials(adapt);
