import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** Opens a session of Mocha or node:test on a fixture, or on files given by their text. */
export async function openProject(runner, files, { args = [], env = {} } = {}) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'redcheck test ')));
  const folder = join(scratch, 'lane');
  const root = join(folder, 'copy');
  onTestFinished(() => rmSync(scratch, { recursive: true }));

  function write(path, text) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  if (typeof files === 'string') cpSync(inRepository(`test/fixtures/${files}`), root, { recursive: true });
  else for (const [path, text] of Object.entries({ 'package.json': '{}', ...files })) write(path, text);
  symlinkSync(inRepository('node_modules'), join(folder, 'node_modules'), 'junction');

  const lane = {
    folder,
    root,
    original: join(folder, 'original'),
    cache: join(folder, 'cache'),
    env: { PATH: process.env.PATH, HOME: folder, TMPDIR: tmpdir() },
  };
  const session = await runner({ folder: '', args, nodeArgs: [], env }).open({ lane, instrumented: true });
  onTestFinished(() => session.close());
  await session.prepare?.();

  /** Returns a function that runs trials, all in one worker for as long as that is fit. */
  function worker({ warm = true } = {}) {
    const [{ id, group }] = session.units;
    let started;
    onTestFinished(() => started?.stop());
    return async (trial = {}) => {
      started ??= session.startWorker({ lane, group, warm });
      const observation = await started.run({ unit: id, exhaustive: true, patience: 10_000, ...trial }, 60_000);
      if (observation.spoiled) started = void (await started.stop());
      return observation;
    };
  }
  return { session, worker, write };
}

export const outcomeOf = ({ end, ran, failures }) => ({ end, ran, failures: failures.map(({ message }) => message) });

export const passing = (ran) => ({ end: 'finished', ran, failures: [] });

/** The outcomes of one cold trial and of three in a warm worker. */
export async function coldAndWarm({ worker }) {
  const warm = worker();
  return [await worker({ warm: false })(), await warm(), await warm(), await warm()].map(outcomeOf);
}

export const always = (outcome) => Array(4).fill(outcome);
