import { statSync } from 'node:fs';
import { constants, compileFunction } from 'node:vm';
import type { Instance, ModuleFunction } from './graph.ts';
import { DYNAMIC_IMPORT, rewriteModule, rewriteScript } from './rewrite.ts';

export type ScriptFunction = (this: unknown, ...parameters: unknown[]) => unknown;

/** A file as a function that can be called again for each trial. `source` is what the project's compiler made of it. */
export type Compiled =
  | { format: 'commonjs'; source: string; run: ScriptFunction }
  | { format: 'module'; source: string; run: ModuleFunction; code: Instance['code'] };

/** Tests that write modules under random names would otherwise fill the memory. */
export const MOST_FILES = 20_000;
const SCRIPT_PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname', DYNAMIC_IMPORT];

// Only an `import()` that is built from a string at run time gets this far.
const importModuleDynamically = constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;

export function compileScript(filename: string, source: string): Compiled {
  const run = compileFunction(rewriteScript(filename, source), SCRIPT_PARAMETERS, {
    filename,
    importModuleDynamically,
  });
  return { format: 'commonjs', source, run: run as ScriptFunction };
}

export function compileModule(url: string, source: string): Compiled {
  const { body, ...code } = rewriteModule(url, source.replace(/^\uFEFF/, ''));
  const run = compileFunction(body, [], { filename: url, importModuleDynamically })();
  return { format: 'module', source, run, code };
}

// Taken now, since tests replace the functions of `fs`.
const stat = statSync;

function stampOf(file: string): string {
  const stats = stat(file, { throwIfNoEntry: false });
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : '';
}

/** Returns a function that gives what is known of a file, and starts afresh whenever the file has changed. */
export function knowledgeOfFiles<Known>(blank: () => Known): (file: string) => Known {
  const files = new Map<string, { stamp: string; known: Known }>();
  return (file) => {
    const stamp = stampOf(file);
    const entry = files.get(file);
    if (stamp && entry?.stamp === stamp) return entry.known;
    if (files.size >= MOST_FILES) files.clear();
    const known = blank();
    files.set(file, { stamp, known });
    return known;
  };
}
