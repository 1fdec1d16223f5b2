import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { EventEmitter } from 'node:events';
import { commandLineIn } from '../../probe/loader/preloads.ts';

export interface Runnable {
  type: 'test' | 'hook';
  title: string;
  originalTitle?: string;
  file?: string;
  parent?: Suite;
  titlePath(): string[];
  retriedTest?(): Runnable | undefined;
}

export interface Suite extends EventEmitter {
  root: boolean;
  parent?: Suite;
  file?: string;
  tests: Runnable[];
  suites: Suite[];
  total(): number;
  addTest(test: Runnable): Suite;
  addSuite(suite: Suite): Suite;
  getHooks(kind: string): Runnable[];
  _createHook(...parameters: unknown[]): Runnable;
}

export interface MochaRunner extends EventEmitter {
  suite: Suite;
  _grep: RegExp;
  _defaultGrep: RegExp;
  grepTotal(suite: Suite): number;
  abort(): void;
  dispose(): void;
}

export interface Mocha {
  files: string[];
  suite: Suite;
  loadFilesAsync(): Promise<void>;
  run(done: (failures: number) => void): MochaRunner;
}

export interface Options {
  [name: string]: unknown;
  spec: string[];
  require?: string[];
  ui?: string;
  exit?: boolean;
  parallel?: boolean;
  jobs?: number;
  nodeOption?: string[];
}

/** The project's own Mocha, with the parts of it that its command is made of. */
export function installedMocha(folder: string) {
  const home = dirname(createRequire(commandLineIn(folder)).resolve('mocha/package.json'));
  const require = createRequire(join(home, 'package.json'));
  const part = <Exports>(name: string) => {
    const path = join(home, 'lib', name);
    return require(existsSync(`${path}.cjs`) ? `${path}.cjs` : `${path}.js`) as Exports;
  };
  return {
    home,
    core: () =>
      part<{
        new (options: object): Mocha;
        Suite: { prototype: Suite };
        Runner: { prototype: MochaRunner };
        interfaces: Record<string, unknown>;
      }>('mocha'),
    timekeepers: () => ['runnable', 'stats-collector'].map(part),
    utilities: () => part<{ uniqueID(): string }>('utils'),
    importing: () => part<{ doImport(file: unknown): Promise<unknown> }>('nodejs/esm-utils'),
    helpers: () =>
      part<{
        handleRequires(modules?: string[]): Promise<object>;
        validateLegacyPlugin(options: object, kind: string, known: object): void;
        list(items: unknown): string[];
      }>('cli/run-helpers'),
    nodeFlags: () =>
      part<{ isNodeFlag(name: string): boolean; unparseNodeFlags(flags: object): string[] }>('cli/node-flags'),
    /** Mocha 10 began with a plain list. */
    collectFiles: (options: Options) =>
      part<(options: object) => string[] | { files: string[]; unmatchedFiles: { pattern: string }[] }>(
        'cli/collect-files',
      )({
        ignore: [],
        extension: [],
        file: [],
        ...options,
      }),
    /** Merges the arguments, `MOCHA_OPTIONS`, `.mocharc` and package.json, and names each option both ways. */
    readOptions(args: string[]): Options {
      const given = part<{ loadOptions(args: string[]): { _: unknown[] } }>('cli/options').loadOptions(args);
      const camelCased = Object.entries(given).map(([name, value]) => [
        name.replace(/-(\w)/g, (_, letter) => letter.toUpperCase()),
        value,
      ]);
      return { ...Object.fromEntries(camelCased), ...given, spec: given._.length > 0 ? given._.map(String) : ['test'] };
    },
  };
}
