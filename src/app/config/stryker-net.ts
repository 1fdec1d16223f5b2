import path from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { relativePath } from '../../host/paths.ts';
import { OWN_FAMILIES, STRYKER_FAMILIES } from '../../languages/csharp/mutators/change.ts';
import { Problem } from '../../model/problem.ts';
import { quote } from '../detect/quote.ts';
import { readSettingsText } from '../files.ts';
import { LANGUAGES } from '../languages.ts';
import type { Loaded } from './load.ts';
import { checked, REMEDY, strykerSettings, thresholds } from './stryker.ts';

const text = z.string().nullish();
const texts = z.array(z.string()).nullish();

/** The keys of a Stryker.NET configuration that mean something here. */
const settings = z.object({
  project: text,
  solution: text,
  'test-projects': texts,
  'target-framework': text,
  configuration: text,
  'test-case-filter': text,
  mutate: texts,
  'ignore-mutations': texts,
  thresholds,
});
const schema = z.object({ $schema: text, 'stryker-config': settings });

type Settings = z.infer<typeof settings>;

const SPAN = /(\{\d+\.\.\d+\})+$/;
/** Stryker.NET allows them in its JSON. The first choice keeps strings whole. */
const COMMENT = /("(?:\\.|[^"\\])*")|\/\/.*|\/\*[^]*?\*\//g;

/** `file` and `manifests`, which are those of the project's packages and projects, are relative to `folder`. */
export function loadStrykerNetConfig(folder: string, file: string, manifests: string[]): Loaded {
  const written = read(folder, file);
  const own = checked(schema, written, file)['stryker-config'];
  const aliases = Object.entries({ ...STRYKER_FAMILIES, ...OWN_FAMILIES });
  const familiesOf = (name: string) =>
    aliases.flatMap(([family, alias]) => (alias?.toLowerCase() === name.toLowerCase() ? family : []));
  const ignored = own['ignore-mutations'] ?? [];
  const hasFrontEnd = manifests.some((manifest) => path.posix.basename(manifest) === 'package.json');
  const runner = runnerOf(own, path.posix.dirname(file), manifests);

  const unused = [
    ...ignored.filter((name) => familiesOf(name).length === 0).map((name) => `the mutation ${name}`),
    ...(own.mutate ?? []).filter((glob) => SPAN.test(glob)).map((glob) => `the span in ${glob}`),
    ...(runner && hasFrontEnd ? ['its choice of tests, which would leave out those of JavaScript'] : []),
  ];
  return strykerSettings(file, (written as { 'stryker-config': object })['stryker-config'], own, unused, {
    mutate: mutateOf(own, file, manifests, hasFrontEnd),
    excludeMutators: ignored.flatMap(familiesOf),
    runner: hasFrontEnd ? undefined : runner,
  });
}

/** YAML reads JSON too, with any comma at the end of a list. */
function read(folder: string, file: string): unknown {
  const stored = readSettingsText(path.join(folder, file))!;
  try {
    return parse(file.endsWith('.json') ? stored.replace(COMMENT, '$1') : stored);
  } catch (error) {
    const [cause] = (error as Error).message.split('\n');
    throw new Problem('usage', `${relativePath('.', path.join(folder, file))} cannot be read: ${cause}`, REMEDY);
  }
}

const slashed = (name: string) => name.replaceAll('\\', '/');

function mutateOf({ project, mutate }: Settings, file: string, manifests: string[], hasFrontEnd: boolean): string[] {
  // Its globs start in whichever project is mutated. Leaving out a whole file for the sake of a span would hide mutants.
  const globs = (mutate ?? [])
    .filter((glob) => !(glob.startsWith('!') && SPAN.test(glob)))
    .map((glob) =>
      slashed(glob)
        .replace(SPAN, '')
        .replace(/^(!?)(\.\/|\*\*\/)?/, '$1**/'),
    );
  const [excluded, included] = [true, false].map((is) => globs.filter((glob) => glob.startsWith('!') === is));
  const otherEndings = LANGUAGES.flatMap(({ compiled, extensions }) => (compiled ? [] : Object.keys(extensions)));
  const frontEnd = hasFrontEnd && included!.length > 0 ? [`**/*.{${otherEndings.join(',')}}`] : [];
  const others = project ? foldersBesides(project, file, manifests).map((other) => `!${other}/**/*.cs`) : [];
  return [...included!, ...frontEnd, ...excluded!, ...others];
}

function foldersBesides(project: string, file: string, manifests: string[]): string[] {
  const projects = manifests.filter((manifest) => /\.csproj$/i.test(manifest));
  const ending = `/${slashed(project).replace(/^(\.\.?\/)+|\.csproj$/gi, '')}.csproj`.toLowerCase();
  const chosen = projects.find((known) => `/${known}`.toLowerCase().endsWith(ending));
  if (!chosen) throw new Problem('usage', `${file} names the project ${project}, and there is none.`, REMEDY);
  const folders = projects.map((known) => path.posix.dirname(known));
  return folders.filter((other) => other !== '.' && !chosen.startsWith(`${other}/`));
}

/** The command line that runs the tests as Stryker.NET would, where the file says which or how. */
function runnerOf(own: Settings, from: string, manifests: string[]): string | undefined {
  const option = (flag: string, value: string | null | undefined) => (value ? [flag, value] : []);
  const options = [
    ...option('--framework', own['target-framework']),
    ...option('--configuration', own.configuration),
    ...option('--filter', own['test-case-filter']),
  ];
  const tests = own['test-projects'] ?? [];
  if (options.length + tests.length === 0) return undefined;
  const beside = manifests.filter((manifest) => path.posix.dirname(manifest) === from).slice(0, 1);
  const named = (tests.length > 0 ? tests : [own.solution ?? []].flat()).map((name) =>
    path.posix.join(from, slashed(name)),
  );
  return ['dotnet', 'test', ...(named.length > 0 ? named : beside), ...options].map(quote).join(' ');
}
