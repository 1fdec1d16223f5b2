import path from 'node:path';
import { readSettingsText } from '../files.ts';
import type { RunnerName } from '../runners.ts';
import { argumentsOf, type ShellCommand, type Word } from './shell.ts';
import { TOOLCHAINS } from './toolchains.ts';

/** A runner that redcheck drives itself, and the arguments that a script gives it. */
export interface NativeCall {
  runner: RunnerName;
  args: string[];
  nodeArgs: string[];
}

/** What a command is for. `aside` is lint, type checks and housekeeping, which decide no verdict. */
export type Role =
  | { kind: 'native'; call: NativeCall }
  | { kind: 'foreign'; runner: string }
  | { kind: 'build' | 'aside' | 'every-package' | 'unknown' };

const words = (list: string) => new Set(list.split(' '));

const COVERAGE_OPTIONS = words(
  '-r --reporter -x --exclude -n --include -e --extension -o --reports-dir --report-dir -t --temp-dir ' +
    '--temp-directory -c --config --nycrc-path --src --lines --branches --functions --statements',
);
/** Programs that only start another, each with those of its options that take a value. */
const WRAPPERS = new Map([
  ['cross-env', new Set<string>()],
  ['env', new Set<string>()],
  ['exec', new Set<string>()],
  ['npx', words('-p --package')],
  ['pnpx', new Set<string>()],
  ['bunx', new Set<string>()],
  ['c8', COVERAGE_OPTIONS],
  ['nyc', COVERAGE_OPTIONS],
]);
const NODE_OPTIONS = words(
  '-r --require --import --loader --experimental-loader -C --conditions --env-file --tsconfig',
);
const NATIVE_RUNNERS = new Map<string, RunnerName>([
  ['vitest', 'vitest'],
  ['jest', 'jest'],
  ['mocha', 'mocha'],
  ['_mocha', 'mocha'],
]);
const FOREIGN_RUNNERS = words('ava tap tape uvu jasmine karma qunit lab borp ts-mocha cypress wtr cucumber-js');
const RUNNERS_BY_SUBCOMMAND = words('bun deno playwright ng react-scripts craco');
const BUILDERS = words(
  'tsc tsgo tsup tsdown tshy rollup rolldown esbuild babel swc unbuild webpack microbundle bunchee',
);
const ASIDES = words(
  'eslint oxlint tslint jshint standard semistandard ts-standard xo biome prettier oxfmt dprint stylelint knip ' +
    'markdownlint cspell publint attw tsd tstyche dtslint flow vue-tsc svelte-check size-limit codecov coveralls ' +
    'echo exit true set rm rimraf del mkdir c8 nyc',
);
const MONOREPO_TOOLS = words('turbo nx lerna wsrun');

/** The name of a program, whether it is given by name or by the path of its script. */
export function programOf(word: Word | undefined): string {
  const value = word?.value ?? '';
  const installed = /node_modules\/(?!\.bin)([^/]+)\//.exec(value)?.[1];
  if (installed && NATIVE_RUNNERS.has(installed)) return installed;
  return path.basename(value).replace(/\.([cm]?js|cmd)$/, '');
}

/** The index of the first word after the program that is neither an option nor an option's value. */
function firstOperand(all: Word[], valued: Set<string>): number {
  let index = 1;
  while (all[index]?.value.startsWith('-')) index += valued.has(all[index]?.value ?? '') ? 2 : 1;
  return index;
}

/** The command that is left when coverage tools, `npx`, `cross-env` and the like are taken off. */
export function unwrap(command: ShellCommand): ShellCommand {
  const program = programOf(command.words[0]);
  const valued = WRAPPERS.get(program);
  if (!valued) return command;
  const start = firstOperand(command.words, valued);
  const rest = command.words.slice(start);
  if (rest.length === 0 || /^(report|check-coverage)$/.test(rest[0]?.value ?? '')) return command;
  // nyc loads modules for the runner, so the runner cannot do without it.
  if (command.words.slice(1, start).some(({ value }) => /^(-i|--require)\b/.test(value))) return command;
  const env = { ...command.env };
  for (let match; (match = /^(\w+)=(.*)$/s.exec(rest[0]?.value ?? '')); rest.shift()) env[match[1]!] = match[2]!;
  return unwrap({ ...command, env, words: rest });
}

export function roleOf(command: ShellCommand): Role {
  const program = programOf(command.words[0]);
  const args = command.words.slice(1).map(({ value }) => value);
  if (program === 'nyc' && args.some((arg) => NATIVE_RUNNERS.has(arg))) return { kind: 'unknown' };
  if (ASIDES.has(program)) return { kind: 'aside' };
  if (MONOREPO_TOOLS.has(program)) return { kind: 'every-package' };
  if (FOREIGN_RUNNERS.has(program)) return { kind: 'foreign', runner: program };
  const toolchain = TOOLCHAINS.find((known) => known.program === program && args[0] === 'test' && !command.opaque);
  if (toolchain) {
    const call = { runner: toolchain.runner, args: argumentsOf(command.words.slice(2), command.folder), nodeArgs: [] };
    return { kind: 'native', call };
  }
  if (RUNNERS_BY_SUBCOMMAND.has(program) && args[0] === 'test') return { kind: 'foreign', runner: `${program} test` };
  if (/^ts(c|go)$/.test(program) && emitsNothing(args, command.folder)) return { kind: 'aside' };
  if (BUILDERS.has(program) || args[0] === 'build') return { kind: 'build' };

  const call = command.opaque ? undefined : nativeCall(command.words, command.folder);
  if (call?.runner === 'vitest') {
    if (/^(bench|typecheck)$/.test(args[0] ?? '') || args.includes('--typecheck.only')) return { kind: 'aside' };
    const inBrowser = args.some((arg) => /^--browser(?!(\.enabled)?=false)/.test(arg));
    if (inBrowser) return { kind: 'foreign', runner: "Vitest's browser mode" };
  }
  return call ? { kind: 'native', call } : { kind: 'unknown' };
}

function emitsNothing(args: string[], folder: string): boolean {
  if (args.some((arg) => /^--(noEmit|emitDeclarationOnly)$/i.test(arg))) return true;
  const named = args.find((_, index) => /^(-p|--project)$/.test(args[index - 1] ?? '')) ?? '.';
  const config = path.join(folder, named, named.endsWith('.json') ? '' : 'tsconfig.json');
  return /^[^/\n]*"(noEmit|emitDeclarationOnly)"\s*:\s*true/m.test(readSettingsText(config) ?? '');
}

function nativeCall(all: Word[], folder: string): NativeCall | undefined {
  const program = programOf(all[0]);
  const runner = NATIVE_RUNNERS.get(program);
  if (runner) return { runner, args: argumentsOf(all.slice(1), folder), nodeArgs: [] };
  if (program !== 'node' && program !== 'tsx') return undefined;

  const loader = program === 'tsx' ? ['--import', 'tsx'] : [];
  const own = [...loader, ...argumentsOf(all.slice(1), folder)];
  // The option belongs to tsx's command, and Node would refuse it.
  if (own.some((arg) => arg.startsWith('--tsconfig'))) return undefined;
  if (own.includes('--test')) return { runner: 'node-test', args: own, nodeArgs: [] };

  const start = firstOperand(all, NODE_OPTIONS);
  const [entry, ...rest] = argumentsOf(all.slice(start), folder);
  if (entry === undefined) return undefined;
  const nodeArgs = [...loader, ...argumentsOf(all.slice(1, start), folder)];
  const started = entry.includes('node_modules') && NATIVE_RUNNERS.get(programOf(all[start]));
  if (started) return { runner: started, args: rest, nodeArgs };
  const isTestFile = rest.length === 0 && declaresNodeTests(readSettingsText(path.resolve(folder, entry)) ?? '');
  return isTestFile ? { runner: 'node-test', args: [...nodeArgs, '--test', entry], nodeArgs: [] } : undefined;
}

/** A script that calls node:test's `run` is a runner of the project's own making. */
function declaresNodeTests(text: string): boolean {
  return /['"]node:test['"]/.test(text) && !/\brun\s*\(\s*\{/.test(text);
}
