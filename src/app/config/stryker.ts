import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { Problem } from '../../model/problem.ts';
import { quote } from '../detect/quote.ts';
import { readJson } from '../files.ts';
import { familiesNamed } from '../languages.ts';
import type { Loaded } from './load.ts';

const text = z.string().optional();
const texts = z.array(z.string()).optional();
const percent = z.number().min(0).max(100);
export const thresholds = z
  .object({ high: percent.default(80), low: percent.default(60), break: percent.nullish() })
  .optional();
export const REMEDY = 'Correct it, or add a redcheck.config.json, which is read in its place.';

/** The keys of a StrykerJS configuration that mean something here. */
const schema = z.object({
  $schema: text,
  mutate: texts,
  thresholds,
  mutator: z.object({ excludedMutations: texts }).optional(),
  buildCommand: text,
  testRunner: text,
  testRunnerNodeArgs: texts,
  commandRunner: z.object({ command: text }).optional(),
  vitest: z.object({ configFile: text, dir: text }).optional(),
  jest: z.object({ configFile: text }).optional(),
  mochaOptions: z.object({ config: text, spec: texts, require: texts, ui: text }).optional(),
});

type StrykerConfig = z.infer<typeof schema>;

export async function loadStrykerConfig(file: string): Promise<Loaded> {
  const name = path.basename(file);
  const written = file.endsWith('.json') ? readJson(file, REMEDY) : await importConfig(file);
  const read = checked(schema, written, name);
  const families = familiesNamed(['all']);
  const excluded = read.mutator?.excludedMutations ?? [];
  const unknown = excluded.filter((family) => !families.has(family)).map((family) => `the mutator ${family}`);
  return strykerSettings(name, written as object, read, unknown, {
    mutate: read.mutate,
    excludeMutators: excluded.filter((family) => families.has(family)),
    runner: runnerOf(read),
    build: read.buildCommand,
  });
}

export function checked<Read>(shape: z.ZodType<Read>, written: unknown, name: string): Read {
  const parsed = shape.safeParse(written);
  if (parsed.success) return parsed.data;
  const { path: keys, message } = parsed.error.issues[0]!;
  throw new Problem('usage', `${[name, keys.join('.')].filter(Boolean).join(', ')}: ${message}.`, REMEDY);
}

/** Adds the thresholds to `config`, and names what was written but not read, with what else was `passedOver`. */
export function strykerSettings(
  name: string,
  written: object,
  read: { thresholds?: z.infer<typeof thresholds> },
  passedOver: string[],
  config: Loaded['config'],
): Loaded {
  const limits = read.thresholds;
  const unused = [...unusedKeys(written, read), ...passedOver];
  return {
    config: { ...config, breakAt: limits?.break ?? undefined },
    colourBands: limits && { high: Math.round(limits.high), low: Math.round(limits.low) },
    notices:
      unused.length > 0 ? [{ message: `Read ${name}. These mean nothing to redcheck: ${unused.join(', ')}.` }] : [],
  };
}

async function importConfig(file: string): Promise<unknown> {
  try {
    return ((await import(pathToFileURL(file).href)) as { default?: unknown }).default;
  } catch (error) {
    throw new Problem('usage', `${path.basename(file)} failed to load: ${String(error)}`, REMEDY);
  }
}

function unusedKeys(written: object, read: object): string[] {
  return Object.entries(written).flatMap(([key, value]: [string, unknown]) => {
    if (!(key in read)) return key.endsWith('_comment') ? [] : [key];
    if (typeof value !== 'object' || value === null) return [];
    return unusedKeys(value, Reflect.get(read, key) as object).map((inner) => `${key}.${inner}`);
  });
}

/** The command line that runs the tests as Stryker would, where the file says more than the runner's name. */
function runnerOf(config: StrykerConfig): string | undefined {
  const { testRunner = 'command', testRunnerNodeArgs = [], vitest, jest, mochaOptions: mocha } = config;
  if (testRunner === 'command') return config.commandRunner?.command;
  const option = (flag: string, ...values: (string | undefined)[]) =>
    values.flatMap((value) => (value ? [flag, value] : []));
  const args = new Map([
    ['vitest', [...option('--config', vitest?.configFile), ...option('--dir', vitest?.dir)]],
    ['jest', option('--config', jest?.configFile)],
    [
      'mocha',
      [
        ...option('--config', mocha?.config),
        ...option('--ui', mocha?.ui),
        ...option('--require', ...(mocha?.require ?? [])),
        ...(mocha?.spec ?? []),
      ],
    ],
  ]).get(testRunner);
  if (!args?.length) return undefined;
  const program = ['node', ...testRunnerNodeArgs, `node_modules/.bin/${testRunner}`];
  return [...program, ...(testRunner === 'vitest' ? ['run'] : []), ...args].map(quote).join(' ');
}
