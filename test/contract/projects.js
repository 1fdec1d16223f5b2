import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { run } from '../../dist/index.js';
import { CHECKOUT, writeFiles } from '../app/little-project.js';

export const toolchain = (name) => path.join(CHECKOUT, 'test/toolchains', name, 'node_modules');

/** Lays a project in a temporary folder that can import the checkout's packages, and a toolchain's before them. */
export function lay(fill, modules) {
  const outer = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'contract-')));
  const folder = path.join(outer, 'work', 'my project');
  fs.mkdirSync(folder, { recursive: true });
  fs.symlinkSync(path.join(CHECKOUT, 'node_modules'), path.join(outer, 'node_modules'), 'junction');
  if (modules) fs.symlinkSync(modules, path.join(outer, 'work', 'node_modules'), 'junction');
  if (typeof fill === 'string') fs.cpSync(fill, folder, { recursive: true });
  else writeFiles(folder, fill);
  return { folder, remove: () => fs.rmSync(outer, { recursive: true, force: true }) };
}

/** Runs the built library on a project that is gone afterwards. */
export async function mutate(files, { modules, ...options } = {}) {
  const { folder, remove } = lay(files, modules);
  try {
    return (await run({ cwd: folder, concurrency: 2, ...options })).result;
  } finally {
    remove();
  }
}

const bare = (text) => text.replace(/[\s()]/g, '').replaceAll('"', "'");

/** The mutant that turns `find` into `replace`, parentheses and quotes aside. */
export function mutantFor({ sources, mutants }, file, find, replace) {
  const { text } = sources.find((source) => source.file === file);
  const wanted = bare(text.replace(find, () => replace));
  return mutants.find(
    (m) => m.file === file && bare(text.slice(0, m.start) + m.replacement + text.slice(m.end)) === wanted,
  );
}
