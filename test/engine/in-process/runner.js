import fs from 'node:fs';
import path from 'node:path';
import { expect, vi } from 'vitest';
import { cutShort } from '../../../src/model/trial.ts';
import { Journal } from '../../../src/probe/journal.ts';
import { Switchboard } from '../../../src/probe/switchboard.ts';

/** A mark of the little language. Where no switch was written in its place, the code before the arrow holds. */
export const MARK = /«(.*?) → (.*?)»/g;
const LOSES_THE_WORKER = ['overtime', 'memory', 'died'];

/** A cheap assertion, which Node's own are not. */
function same(actual, expected) {
  if (actual !== expected) throw { name: 'AssertionError', message: `${actual} is not ${expected}` };
}

/** What a little test can ask of its surroundings, to play a flaky, slow, polluted or dying one. */
function machineFor(seen, { lane, warm, memory, outside, instrumented, board, movesPorts }) {
  return {
    warm,
    instrumented,
    listens: () => seen.effects.push(...(movesPorts ? ['loopback', 'port'] : ['process', 'shared'])),
    /** Lasts as long as the worker, as the state of a dependency does. */
    worker: memory,
    /** Shared by all workers. */
    outside,
    /** Counts the calls under one name, in all workers, from 1. */
    count: (name) => (outside[name] = (outside[name] ?? 0) + 1),
    uses: (...effects) => seen.effects.push(...effects),
    takes: (milliseconds) => (seen.milliseconds += milliseconds),
    timeOut: () => {
      throw { message: 'Test timed out in 5000ms' };
    },
    end(how) {
      seen.end = how;
      throw { message: `The run is ${how}.` };
    },
    spoil: () => (seen.spoiled = true),
    passesToFake: (place) => board.witness.pass(1, false, () => {}, place),
    isFresh: () => (seen.fresh = true),
    leansOutside: () => (seen.readsOutside = true),
    overlaps: () => (board.witness.testStarted('other'), board.witness.testEnded('other')),
    place: (file) => path.join(lane.root, file),
    fs,
    read(file) {
      seen.reads.push(file);
      seen.inputs.push(file);
      return fs.existsSync(this.place(file)) ? fs.readFileSync(this.place(file), 'utf8') : undefined;
    },
    lists: (folder) => seen.inputs.push(folder),
    write(file, text) {
      (seen.written ??= []).push(this.place(file));
      fs.writeFileSync(this.place(file), text);
    },
  };
}

/** Evaluates a unit's CommonJS files, and gives their tests. */
function collect(files, lane, globals, seen) {
  const modules = new Map();
  const [tests, hooks, suites] = [[], { before: [], after: [] }, []];
  function load(file) {
    if (modules.has(file)) return modules.get(file).exports;
    seen.inputs.push(file);
    const module = modules.set(file, { exports: {} }).get(file);
    const text = fs.readFileSync(path.join(lane.root, file), 'utf8');
    const test = (title, body) => {
      const line = text.slice(0, text.indexOf(`'${title}'`)).split('\n').length;
      tests.push({
        position: `${tests.length}`,
        file: path.join(lane.root, file),
        titles: [...suites, title],
        line,
        body,
      });
    };
    const scope = {
      ...globals,
      module,
      exports: module.exports,
      require: (name) => load(path.posix.join(file, '..', name)),
      test: Object.assign(test, { skip: (title) => test(title) }),
      describe: (title, body) => (suites.push(title), body(), suites.pop()),
      beforeEach: (hook) => hooks.before.push(hook),
      afterEach: (hook) => hooks.after.push(hook),
    };
    new Function(...Object.keys(scope), text.replaceAll(MARK, '($1)'))(...Object.values(scope));
    return module.exports;
  }
  files.forEach(load);
  return { tests, hooks };
}

/** Hands an assertion an absurd number, as the witnesses of typed languages can. Gives the trial that is left. */
function withAbsurdities(trial, witness) {
  const nudge = Object.values(trial.nudges ?? {}).find(({ absurd }) => absurd);
  if (!nudge) return trial;
  const see = witness.see.bind(witness);
  const absurdity = { empty: 0, low: -1e9, high: 1e9 }[nudge.absurd];
  witness.see = (assertion, operand, value) =>
    see(assertion, operand, assertion === nudge.assertion ? absurdity : value);
  return { ...trial, nudges: undefined };
}

async function runTrial(trial, files, setting) {
  const board = new Switchboard();
  board.begin(trial);
  const journal = new Journal(withAbsurdities(trial, board.witness), board);
  const seen = { end: 'finished', effects: [], milliseconds: 0, reads: [], inputs: [] };
  const machine = machineFor(seen, { ...setting, board, movesPorts: trial.movesPorts });
  const times = new Map();
  try {
    const globals = { globalThis: { __redcheck: board }, machine, same, expect, vi };
    const { tests, hooks } = collect(files, setting.lane, globals, seen);
    for (const { body, ...test } of tests) {
      journal.testFound(test);
      if (!body || journal.settled || seen.end !== 'finished' || !journal.selects(test.position)) continue;
      const began = seen.milliseconds++;
      journal.testStarted(test.position);
      try {
        for (const step of [...hooks.before, body, ...hooks.after]) await step();
      } catch (error) {
        if (seen.end !== 'stuck') journal.failed(error, test.position);
      }
      journal.testEnded(test.position);
      times.set(test.position, seen.milliseconds - began);
    }
  } catch (error) {
    journal.failed(error);
  }
  const { reads, milliseconds } = seen;
  if (LOSES_THE_WORKER.includes(seen.end)) return cutShort(seen.end, milliseconds);
  const recording = trial.record ? journal.recording(setting.lane.root, reads) : undefined;
  for (const test of recording?.tests ?? []) test.milliseconds = times.get(test.position) ?? 0;
  return {
    ...seen,
    end: board.runaway ? 'runaway' : seen.end,
    failures: journal.failures,
    ran: journal.ran,
    hit: journal.hitBeforeFailure ?? board.hits > 0,
    effort: { ...board.effort, milliseconds },
    inputs: seen.effects.includes('process') ? 'all' : seen.inputs,
    traces: trial.trace ? board.witness.traces() : undefined,
    recording,
  };
}

/** Long enough for whatever does not wait for it to get ahead. */
export async function aWhile() {
  for (let tick = 0; tick < 30; tick++) await undefined;
}

/**
 * A test runner that works inside the test's own process, so that a whole run takes milliseconds. It really evaluates
 * the files of each lane. `units` are lists of test files. `session` is added to each session, `groupOf` says which
 * units share a worker, and `testify` answers inquiries. `faults` gives the ways in which it has been misused.
 */
export function littleRunner(
  units,
  { session, groupOf = () => '', testify, outside = {}, onOpen, name = 'little' } = {},
) {
  const [trials, workers, sessions, misuses] = [[], [], [], []];
  const running = new Set();
  const isEnding = (lane) => workers.some((worker) => worker.lane.root === lane.root && worker.stopped === 'soon');

  function startWorker({ lane, warm, group }, instrumented) {
    const state = { number: workers.length, lane, warm, group, stopped: false };
    const setting = { lane, warm, outside, instrumented, memory: {} };
    workers.push(state);
    return {
      async run(trial, limit) {
        if (state.stopped) misuses.push('A stopped worker was given a trial.');
        if (isEnding(lane) || [...running].some((other) => other.root === lane.root))
          misuses.push('A lane was still in use.');
        const entry = {
          ...trial,
          limit,
          warm,
          instrumented,
          root: lane.root,
          worker: state.number,
          beside: [...running],
        };
        for (const other of running) other.beside.push(entry);
        trials.push(entry);
        running.add(entry);
        const observation = await runTrial(
          trial,
          units.find(([first]) => first === trial.unit),
          setting,
        );
        running.delete(entry);
        entry.failed = observation.end !== 'finished' || observation.failures.length > 0;
        return trial.inquiry ? { ...observation, ...testify?.(trial, observation) } : observation;
      },
      async stop() {
        state.stopped = 'soon';
        await aWhile();
        state.stopped = true;
      },
    };
  }

  async function open({ lane, instrumented, patched }) {
    if (sessions.some((other) => other.root === lane.root && !other.closed)) misuses.push('A lane had two sessions.');
    onOpen?.(lane, instrumented);
    const state = {
      instrumented,
      patched,
      root: lane.root,
      closed: 0,
      beside: sessions.filter(({ closed }) => !closed).length,
    };
    sessions.push(state);
    return {
      units: units.map((files) => ({ id: files[0], files, group: groupOf(files[0]) })),
      supportFiles: [],
      startWorker: (options) => startWorker(options, instrumented),
      async close() {
        if (isEnding(lane)) misuses.push('A session was closed before its worker had ended.');
        await aWhile();
        state.closed += 1;
      },
      ...(typeof session === 'function' ? session(lane, instrumented) : session),
    };
  }

  const faults = () => [
    ...misuses,
    ...(sessions.every(({ closed }) => closed === 1) ? [] : ['A session was not closed once.']),
    ...(running.size === 0 && workers.every(({ stopped }) => stopped !== 'soon') ? [] : ['Work was left unfinished.']),
  ];
  return { name, folder: '', open, trials, workers, sessions, faults };
}

export const unitsAmong = (files) => Object.keys(files).flatMap((file) => (file.includes('.test.') ? [[file]] : []));
