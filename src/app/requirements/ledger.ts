import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

import {
  joinEntries,
  keyOf,
  problemAt,
  type Entry,
  type LedgerFile,
  type Requirement,
} from '../../checks/requirements/ledger.ts';
import { relativePath } from '../../host/paths.ts';
import { Problem } from '../../model/problem.ts';
import { isFile, readDataFile } from '../files.ts';
import { didYouMean } from '../suggestion.ts';

const USUAL_NAME = /^requirements\.(?:ya?ml|md)$/i;

/** The ledger at the project's root: the YAML file if there is one, or else the Markdown file. */
function usualLedger(folder: string): string | undefined {
  const names = fs.readdirSync(folder).filter((name) => USUAL_NAME.test(name));
  return names.find((name) => !isMarkdown(name)) ?? names[0];
}

const isMarkdown = (file: string) => /\.(?:mdx?|markdown)$/i.test(file);

/** Whether the project has set out to keep a ledger. A Markdown file of the usual name may be mere prose. */
export function hasLedger(folder: string, patterns?: readonly string[]): boolean {
  return Boolean(patterns?.length) || !isMarkdown(usualLedger(folder) ?? '.md');
}

/** Reads the files or globs given, or else `requirements.yaml`, with all that they include. Rejects with a `Problem`. */
export async function loadLedger(folder: string, patterns?: readonly string[]): Promise<Requirement[]> {
  const names = patterns?.length ? patterns : [usualLedger(folder) ?? 'requirements.yaml'];
  const seen = new Set<string>();
  const entries: Entry[] = [];

  async function take(place: string): Promise<void> {
    if (seen.size === seen.add(fs.realpathSync(place)).size) return;
    const ledger = await readLedgerFile(folder, relativePath(folder, place));
    for (const include of ledger.includes) {
      const from = path.dirname(place);
      const local = await filesNamed(include.name, from);
      const found = local.length > 0 ? local : inPackage(include.name, place);
      if (found.length === 0) {
        throw problemAt(
          include,
          `There is nothing to include at ${include.name}.`,
          'Give a path from this file, a glob or an installed package.',
        );
      }
      for (const file of found) await take(file);
    }
    for (const entry of ledger.entries) entries.push(entry);
  }

  for (const name of names) {
    const found = await filesNamed(name, folder);
    if (found.length === 0) {
      throw new Problem(
        'usage',
        `There is no ledger at ${name}.`,
        'List your rules in it, each with an "id" and a "rule". `redcheck demo` shows one at work.',
      );
    }
    for (const file of found) await take(file);
  }
  if (entries.length > 0) return joinEntries(entries);
  throw new Problem(
    'usage',
    `${names.join(', ')} holds no requirement.`,
    'Add one: an id such as SHIP.010, and a sentence.',
  );
}

async function filesNamed(name: string, from: string): Promise<string[]> {
  const pattern = name.replaceAll('\\', '/');
  if (isFile(path.resolve(from, pattern))) return [path.resolve(from, pattern)];
  const { globSync } = await import('tinyglobby');
  return globSync(pattern, { cwd: from, absolute: true, ignore: ['**/node_modules/**'] })
    .filter((file) => isMarkdown(file) || /\.ya?ml$/i.test(file))
    .sort();
}

/** A catalogue is data, which a package's `exports` seldom lists, so it is looked for as a file. */
function inPackage(name: string, includer: string): string[] {
  const folders = createRequire(includer).resolve.paths(name) ?? [];
  const candidates = folders.flatMap((folder) => [
    path.join(folder, name),
    path.join(folder, name, 'requirements.yaml'),
  ]);
  return candidates.filter(isFile).slice(0, 1);
}

async function readLedgerFile(folder: string, file: string): Promise<LedgerFile> {
  const text = readDataFile(folder, file).replace(/\r\n?/g, '\n');
  const damage = text.search(/[\0\uFFFD]/);
  if (damage >= 0) {
    throw problemAt(
      { file, line: text.slice(0, damage).split('\n').length },
      'This is not UTF-8 text.',
      'Save the file as UTF-8.',
    );
  }
  if (!isMarkdown(file)) return (await import('../../checks/requirements/ledger-yaml.ts')).readYamlLedger(file, text);
  return (await import('../../checks/requirements/ledger-markdown.ts')).readMarkdownLedger(file, text);
}

/** The requirements with these ids, in the ledger's order, or all of them if none is given. */
export function selectRequirements(ledger: Requirement[], ids: readonly string[] = []): Requirement[] {
  const known = ledger.map(({ id }) => id);
  const unknown = ids.find((id) => !known.some((other) => keyOf(other) === keyOf(id)));
  if (unknown !== undefined) {
    throw new Problem(
      'usage',
      `The ledger has no requirement ${unknown}.`,
      didYouMean(unknown, known) ?? '`redcheck status` lists them.',
    );
  }
  return ids.length === 0 ? ledger : ledger.filter(({ id }) => ids.some((other) => keyOf(other) === keyOf(id)));
}
