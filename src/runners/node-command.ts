import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { distFile } from '../host/install.ts';
import { relativePath } from '../host/paths.ts';
import type { Invocation, Lane, Session, SessionOptions, TypeRules } from '../model/runner.ts';
import { INTERNALS_FLAGS } from '../probe/loader/internals.ts';
import { commandLineIn, type NodeSetup, type Preload } from '../probe/loader/preloads.ts';
import { forkNode, type NodeOptions } from '../host/node-process.ts';
import { isProjectFile } from '../probe/modules.ts';
import { forkWorker } from './node-worker.ts';
import type { RulesRequest } from './ts-node-host.ts';

export interface Flag {
  name: string;
  value?: string;
}

/** The project's own `node` command, for a runner that runs in it. */
export interface NodeCommand {
  env: Record<string, string>;
  start(lane: Lane): Omit<NodeOptions, 'entry'>;
  /** `units` are absolute files. `setup` goes to the worker along with a `NodeSetup`. */
  session(entry: string, units: string[][], setup: object): Session;
}

const ALIASES: Record<string, string> = {
  '-r': '--require',
  '-C': '--conditions',
  '--experimental-loader': '--loader',
};

/** Node's flags whose value may be the next word. */
const TAKES_VALUE = new RegExp(
  `^--(${[
    'require|import|loader|conditions|env-file(-if-exists)?|disable-(warning|proto)|unhandled-rejections|title',
    'input-type|watch-path|dns-result-order|icu-data-dir|redirect-warnings|localstorage-file|max-http-header-size',
    'experimental-(package-map|test-isolation|test-tag-filter)|config-file|process-timeout|allow-fs-(read|write)',
    'test-(reporter(-destination)?|(name|skip)-pattern|concurrency|timeout|shard|isolation|global-setup|random-seed)',
    'test-(rerun-failures|coverage-\\w+)',
  ].join('|')})$`,
);

/** Splits the words after `node` into its flags and what follows them. */
export function readFlags(words: string[]): { flags: Flag[]; operands: string[] } {
  const operands = [...words];
  const flags: Flag[] = [];
  while (operands[0]?.startsWith('-')) {
    const [, given = '', value] = /^([^=]*)(?:=([^]*))?$/.exec(operands.shift()!)!;
    if (given === '--') break;
    const name = ALIASES[given] ?? given;
    flags.push({ name, value: value ?? (TAKES_VALUE.test(name) ? operands.shift() : undefined) });
  }
  return { flags, operands };
}

const wordOf = ({ name, value }: Flag) => (value === undefined ? name : `${name}=${value}`);

/** The project's own file that a preloaded module is, if it is one. */
function projectFileOf(specifier: string, folder: string): string | undefined {
  const candidates = [specifier, join(folder, specifier)].filter(
    (_, index) => index === 0 || existsSync(join(folder, specifier)),
  );
  for (const candidate of candidates) {
    try {
      const file = createRequire(commandLineIn(folder)).resolve(candidate);
      return isProjectFile(file) ? file : undefined;
    } catch {
      // Perhaps a package that can only be imported, or a path that Mocha takes without its `./`.
    }
  }
  return undefined;
}

const CHECKS_TYPES = /(^|\/)ts-node\/(register|esm)(\/(files|type-check))?(\.m?js)?$/;

/** `required` are the modules that the runner itself loads before the tests. */
export function nodeCommand(
  invocation: Invocation,
  { lane, instrumented }: SessionOptions,
  given: Flag[],
  required: string[] = [],
): NodeCommand {
  const folder = join(lane.root, invocation.folder);
  const { NODE_OPTIONS = '', ...givenEnv } = invocation.env;
  const env = { ...givenEnv };
  const inherited = readFlags(
    NODE_OPTIONS.match(/(?:"[^"]*"|\S)+/g)?.map((word) => word.replaceAll('"', '')) ?? [],
  ).flags;
  const flags = [...inherited, ...given];
  const named = (name: string) => flags.filter((flag) => flag.name === name);
  const preloading = [...named('--require'), ...named('--import')];
  const firstOwn = preloading.findIndex(({ value = '' }) => projectFileOf(value, folder));
  const heldBack = firstOwn < 0 ? [] : preloading.slice(firstOwn);
  const wordsOf = (some: Flag[]) => some.filter((flag) => !heldBack.includes(flag)).map(wordOf);
  const modules = [...[...preloading, ...named('--loader')].map(({ value = '' }) => value), ...required];

  if (inherited.length > 0)
    env.NODE_OPTIONS = wordsOf(inherited)
      .map((word) => JSON.stringify(word))
      .join(' ');
  if (instrumented) Object.assign(env, { TS_NODE_TRANSPILE_ONLY: 'true', TS_NODE_TYPE_CHECK: 'false' });
  // Babel would write its cache among the project's real dependencies.
  env.BABEL_DISABLE_CACHE = '1';
  const execArgv = [...inherited.filter((flag) => heldBack.includes(flag)), ...given].map(wordOf);
  const preloads = heldBack.map(({ name, value = '' }) => ({ by: name.slice(2) as Preload['by'], specifier: value }));

  const supportFiles = modules
    .flatMap((name) => projectFileOf(name, folder) ?? [])
    .map((file) => relativePath(lane.root, file));

  const start: NodeCommand['start'] = (own) => ({
    lane: own,
    cwd: join(own.root, invocation.folder),
    env,
    nodeArgs: [...INTERNALS_FLAGS, ...wordsOf(given)],
  });
  const session: NodeCommand['session'] = (entry, fileLists, setup) => {
    const units = fileLists.map((list) => {
      const files = list.map((file) => relativePath(lane.root, file));
      return { id: files.length === 1 ? files[0]! : 'suite', files, group: '' };
    });
    return {
      units,
      supportFiles,
      checksTypes: modules.some((name) => CHECKS_TYPES.test(name)),
      async typeRules(own) {
        if (!this.checksTypes) return [];
        const entries = [...supportFiles, ...units.flatMap(({ files }) => files)].map((file) => join(own.root, file));
        const request: RulesRequest = { entries, files: modules.some((name) => /ts-node\/register\/files/.test(name)) };
        const { cwd } = start(own);
        const host = forkNode({ lane: own, cwd, env: givenEnv, entry: distFile('runners/ts-node-host.js') });
        return host.ask<TypeRules[]>('rules', request).finally(host.stop);
      },
      startWorker({ lane: own, warm }) {
        const options = start(own);
        const files = Object.fromEntries(
          units.map((unit) => [unit.id, unit.files.map((file) => join(own.root, file))]),
        );
        const common: NodeSetup = { folder: options.cwd, files, execArgv, preloads };
        return forkWorker({ ...options, entry, warm, setup: { ...setup, ...common } });
      },
      async close() {},
    };
  };
  return { env, start, session };
}
