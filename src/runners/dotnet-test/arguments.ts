import { parseArgs } from 'node:util';

/** What the words after `dotnet test` say about the build. */
export interface Request {
  /** Projects, solutions or folders, relative to where the command runs. */
  targets: string[];
  /** For MSBuild, each as `NAME=VALUE`. */
  properties: string[];
}

const text = { type: 'string' } as const;
const flag = { type: 'boolean' } as const;
const OPTIONS = {
  configuration: { ...text, short: 'c' },
  framework: { ...text, short: 'f' },
  property: { ...text, short: 'p', multiple: true },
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
} as const;

/** Nothing if there is an option that only `dotnet test` itself can follow, such as a filter. */
export function requestOf(args: string[]): Request | undefined {
  const regular = args.map((arg) => arg.replace(/^(?:\/|--?)p(?:roperty)?:/, '--property='));
  try {
    const { values, positionals } = parseArgs({ args: regular, options: OPTIONS, allowPositionals: true });
    if (args.includes('--')) return undefined;
    const { configuration, framework, property = [], project = [], solution = [] } = values;
    const targets = [positionals, project, solution].flat();
    return {
      targets: targets.length > 0 ? targets : ['.'],
      properties: [
        ...property,
        ...(configuration ? [`Configuration=${configuration}`] : []),
        ...(framework ? [`RedcheckFramework=${framework}`] : []),
      ],
    };
  } catch {
    return undefined;
  }
}
