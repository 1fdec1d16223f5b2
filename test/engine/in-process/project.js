import fs from 'node:fs';
import path from 'node:path';
import { mutationRun } from '../../../src/engine/run.ts';
import { littleProject } from '../../app/little-project.js';
import { littleLanguage } from './language.js';
import { littleRunner, unitsAmong } from './runner.js';

/** A job over files on disk. Those under `src/` are mutated, and those named `*.test.*` are run. */
export function jobOf(files, options = {}) {
  const { traits, language = littleLanguage(traits), root = littleProject(files), within = '' } = options;
  const folder = path.join(root, within);
  const runner = littleRunner(options.units ?? unitsAmong(files), options);
  const sources = Object.keys(files)
    .map((file) => path.posix.relative(within, file))
    .filter((file) => file.startsWith('src/'));
  const read = (file) =>
    fs.existsSync(path.join(folder, file)) ? fs.readFileSync(path.join(folder, file), 'utf8') : undefined;
  const job = {
    project: { folder, root, runners: [runner], ...options.project },
    targets: () => sources.map((file) => ({ file, text: read(file), language, wanted: () => true })),
    concurrency: 1,
    ...options.job,
  };
  return { job, runner, language, root, read };
}

/** A whole run. `statuses` and `mutant` go by id, and `trialsOf` gives the trials under one switch, or under none. */
export async function run(files, options) {
  const { job, runner, ...rest } = jobOf(files, options);
  options?.watch?.(runner);
  const result = await mutationRun(job);
  for (const fault of runner.faults()) throw new Error(fault);
  const mutant = (id) => result.mutants.find((one) => one.id === id);
  return {
    ...rest,
    ...runner,
    ...result,
    mutant,
    statuses: Object.fromEntries(result.mutants.map(({ id, status }) => [id, status])),
    inOrder: result.mutants.map(({ status }) => status),
    states: Object.fromEntries(result.tests.map(({ titles, state }) => [titles.at(-1), state])),
    trialsOf: (id) =>
      runner.trials.filter((trial) => !trial.record && trial.switch?.number === (id && mutant(id).switch.number)),
  };
}

/** A project with one source, whose function `f` has this body, and one test file with these tests by title. */
export function simple(body, tests = { one: 'same(f(), 1)' }, preamble = '') {
  return { 'src/a.js': `exports.f = (x) => { ${body} };`, 'a.test.js': testFile(tests, preamble) };
}

export function testFile(tests, preamble = '') {
  const lines = Object.entries(tests).map(([title, body]) => `test('${title}', async () => { ${body} });`);
  return [`const { f } = require('./src/a.js'); ${preamble}`, ...lines].join('\n');
}

/** `count` tests that run none of the sources, each of which takes this long. */
export const idle = (count, milliseconds = 1, name = 'idle') =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${name} ${at}`, `machine.takes(${milliseconds - 1})`]));

/** A mark with `count` mutants, each of which gives a wrong number: 2, 3 and so on. */
export const wrongNumbers = (count) => `«1 → ${Array.from({ length: count }, (_, at) => at + 2).join(' → ')}»`;

/** What a trial was, in a word or two. */
export const kindOf = ({ warm, only, instrumented }) =>
  `${instrumented ? (warm ? 'warm' : 'cold') : 'patch'}${only ? ` ${only}` : ''}`;
