import vm from 'node:vm';
import { transformWithEsbuild } from 'vite';
import { expect } from 'vitest';
import { javascript } from '../../../src/languages/javascript/language.ts';
import { applyPatch } from '../../../src/model/mutant.ts';

export const language = javascript('/guest.js');

export function mutate(text, file = 'src/a.js', options = {}) {
  return language.mutate({ file, text }, { wanted: () => true, firstNumber: 0, ...options });
}

/** The whole programs that one family makes of `text`. */
export function programs(family, text, file) {
  return mutate(text, file)
    .mutants.filter((mutant) => mutant.family === family)
    .map((mutant) => applyPatch(text, mutant));
}

export function switchboard(on) {
  const board = {
    m: on?.number ?? -1,
    reached: new Set(),
    calls: 0,
    turns: 50,
    spins: [],
    at(site) {
      board.reached.add(site);
      return site === on?.site;
    },
    v: (site, value, change) => (board.at(site) ? change(value, on.number - site) : value),
    step: () => void board.calls++,
    spin(...spin) {
      board.spins.push(spin);
      throw new Error('runaway');
    },
  };
  return board;
}

const context = vm.createContext({}, { microtaskMode: 'afterEvaluate' });
// Instrumenting changes the text of functions, and the code that the engine quotes in its error messages.
vm.runInContext('Function.prototype.toString = function () { return `function ${this.name}`; }', context);
vm.runInContext('Error.prototype.toString = function () { return this.name; }', context);

function describeValue(_key, value) {
  if (value === undefined || ['function', 'number', 'bigint'].includes(typeof value)) return `<${String(value)}>`;
  return value?.stack ? value.name : value;
}

/** Runs a script, which can pass values through `t`. Gives all that passed, and the kind of error that ended it. */
export function run(code, board) {
  const trace = [];
  context.__redcheck = board;
  context.t = (value) => {
    if (trace.length > 500) throw new Error('too long');
    trace.push(JSON.stringify(value, describeValue));
    return value;
  };
  const script = new vm.Script(`(function () {${code}\n})()`);
  try {
    script.runInContext(context, { timeout: 2000 });
  } catch (error) {
    trace.push(error.code ?? error.name);
    // A script that throws leaves its promises for the next one to settle.
    vm.runInContext('', context);
  }
  return trace;
}

async function compile(code, file) {
  if (file.endsWith('.js')) return code;
  return (await transformWithEsbuild(code, file, { jsxFactory: 'h', tsconfigRaw: {} })).code;
}

/**
 * Holds a program to the promises of instrumenting: with no switch on it acts as the original, with one on as that
 * mutant's patch, and the patch of a site that is not reached changes nothing.
 */
export async function expectFaithful(text, file = 'a.js', options = {}) {
  const { mutants, instrumented, reason } = mutate(text, file, options);
  expect(reason).toBeUndefined();
  expect(instrumented.split('\n')).toHaveLength(text.split('\n').length);
  const switchable = await compile(instrumented, file);
  const baseline = switchboard();
  const original = run(await compile(text, file));
  expect(run(switchable, baseline), instrumented).toEqual(original);
  for (const mutant of mutants) {
    const patch = applyPatch(text, mutant);
    const patched = await compile(patch, file);
    expect(() => new vm.Script(`(function () {${patched}\n})`), patch).not.toThrow();
    if (!mutant.switch) continue;
    const board = switchboard(mutant.switch);
    const switched = run(switchable, board);
    if (board.spins.length > 0) continue;
    const shown = `${mutant.family} ${mutant.switch.number}\n${patch}\n${instrumented}`;
    expect(switched, shown).toEqual(run(patched));
    if (!baseline.reached.has(mutant.switch.site)) expect(switched, shown).toEqual(original);
  }
  return mutants;
}
