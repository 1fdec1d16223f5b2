import { z } from 'zod';
import { CHECKS } from '../../checks/gate/tiers.ts';
import { Problem } from '../../model/problem.ts';
import { didYouMean } from '../suggestion.ts';

const text = (error: string) => z.string({ error }).trim().min(1, { error });
const texts = (error: string) => z.array(text(error), { error });
const percent = (error: string) => z.number({ error }).min(0, { error }).max(100, { error });

const MUTATORS = 'must be "all", "stryker" or a list of family names';
const BREAK_AT = 'must be a number from 0 to 100, or an object that gives such a number for each glob';
const CONCURRENCY = 'must be a whole number, 1 or more';
const BUILD = 'must be a shell command or false';
const GATES = `must give each tier a list of steps: ${CHECKS.join(', ')} or { "command": "..." }`;
const step = z.union([z.enum(CHECKS), z.strictObject({ command: text(GATES) })], { error: GATES });

const schema = z
  .strictObject(
    {
      $schema: z.string().optional(),
      mutate: texts('must be a list of paths, such as ["src", "!src/generated"]')
        .optional()
        .describe('Files, folders or globs to mutate when the command line names none. A leading ! excludes.'),
      mutators: z
        .union([z.enum(['all', 'stryker']), texts(MUTATORS).min(1, { error: MUTATORS })], { error: MUTATORS })
        .optional()
        .describe("The families of change to make: all, StrykerJS's only, or a list."),
      excludeMutators: texts('must be a list of family names').optional().describe('Families of change to leave out.'),
      runner: text('must be a command line, such as "vitest run"')
        .optional()
        .describe(
          'A command line that starts Vitest, Jest, Mocha, node:test, `go test` or `dotnet test`. It is read in place of the test script.',
        ),
      command: text('must be a shell command')
        .optional()
        .describe('Any shell command that runs the tests. Each mutant is judged by its exit code.'),
      build: z
        .union([text(BUILD), z.literal(false)], { error: BUILD })
        .optional()
        .describe('A shell command that must run before the tests can see a change, or false for none.'),
      concurrency: z
        .int({ error: CONCURRENCY })
        .min(1, { error: CONCURRENCY })
        .optional()
        .describe('The number of workers. The default is one for each core.'),
      typecheck: z
        .boolean({ error: 'must be true or false' })
        .optional()
        .describe('Count no mutant as a gap if TypeScript rejects it.'),
      requirements: texts('must be a list of files or globs, such as ["docs/rules/*.md"]')
        .optional()
        .describe('The YAML and Markdown files of the ledger. The default is requirements.yaml.'),
      breakAt: z
        .union([percent(BREAK_AT), z.record(z.string().min(1), percent(BREAK_AT))], { error: BREAK_AT })
        .optional()
        .describe('The score below which the run fails: one number, or one for each path or glob.'),
      minCoverage: percent('must be a number from 0 to 100')
        .optional()
        .describe("The percentage of statements that the tests must reach in a gate's coverage step."),
      gates: z
        .record(z.string().min(1), z.array(step, { error: GATES }).min(1, { error: GATES }), { error: GATES })
        .optional()
        .describe('The steps of each tier, in place of the usual ones. They run the cheapest first.'),
    },
    { error: 'must be an object, such as { "mutate": ["src"] }' },
  )
  .meta({ title: 'redcheck configuration' });

export type Config = Omit<z.infer<typeof schema>, '$schema'>;

export function jsonSchema(): object {
  return z.toJSONSchema(schema, { target: 'draft-7' });
}

export function validateConfig(value: unknown, file: string): Config {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const issue = parsed.error.issues[0]!;
  if (issue.code === 'unrecognized_keys') {
    const known = Object.keys(schema.shape).filter((key) => key !== '$schema');
    const remedy = didYouMean(issue.keys[0]!, known) ?? `The keys are ${known.join(', ')}.`;
    throw new Problem('usage', `${file} has an unknown key, "${issue.keys[0]}".`, remedy);
  }
  const [key] = issue.path;
  const subject = key === undefined ? file : `"${String(key)}" in ${file}`;
  throw new Problem('usage', `${subject} has a value that redcheck cannot use.`, `It ${issue.message}.`);
}
