import { parseArgs } from 'node:util';
import { Problem } from '../../model/problem.ts';

/** What the words after `dotnet test` ask for. */
export interface Request {
  /** Projects, solutions or folders, relative to where the command runs. */
  targets: string[];
  /** For MSBuild, each as `NAME=VALUE`. */
  properties: string[];
  /** Chooses tests, in VSTest's syntax. Empty for all. */
  filter: string;
  /** A .runsettings file, relative to where the command runs. */
  settings: string | undefined;
}

const text = { type: 'string' } as const;
const flag = { type: 'boolean' } as const;
const OPTIONS = {
  configuration: { ...text, short: 'c' },
  framework: { ...text, short: 'f' },
  property: { ...text, short: 'p', multiple: true },
  filter: text,
  settings: { ...text, short: 's' },
  project: text,
  solution: text,
  verbosity: { ...text, short: 'v' },
  logger: { ...text, short: 'l' },
  collect: text,
  'results-directory': text,
  'no-build': flag,
  'no-restore': flag,
  nologo: flag,
  blame: flag,
  // Those of Microsoft.Testing.Platform that change only what is reported.
  'no-ansi': flag,
  'no-progress': flag,
  'report-trx': flag,
  coverage: flag,
  coverlet: flag,
} as const;

function parsed(args: string[]) {
  try {
    if (args.includes('--')) throw new Error("'--'");
    return parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    const [, option] = /'([^']*)'/.exec((error as Error).message) ?? [];
    throw new Problem(
      'usage',
      `redcheck cannot follow ${option} in this \`dotnet test\` command.`,
      'Choose tests with --filter or --settings, or give the whole line as --command, which is slow.',
    );
  }
}

export function requestOf(args: string[]): Request {
  const regular = args.map((arg) => arg.replace(/^(?:\/|--?)p(?:roperty)?:/, '--property='));
  const { values, positionals } = parsed(regular);
  const { configuration, framework, property = [], project = [], solution = [] } = values;
  const targets = [positionals, project, solution].flat();
  return {
    targets: targets.length > 0 ? targets : ['.'],
    filter: values.filter ?? '',
    settings: values.settings,
    properties: [
      ...property,
      ...(configuration ? [`Configuration=${configuration}`] : []),
      ...(framework ? [`RedcheckFramework=${framework}`] : []),
    ],
  };
}
