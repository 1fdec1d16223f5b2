import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { entriesOf, ifReadable } from './reading.ts';
import type { Tree } from './tree.ts';

/** What every test may depend on without loading it: manifests, lockfiles, and the settings of runners and compilers. */
const SETTINGS =
  /^(package\.json|package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-(lock|workspace)\.yaml|bun\.lockb?|[jt]sconfig.*\.json|\.env(\..+)?|\.(babel|swc|mocha|browserslist)rc(\..+)?|(vite|vitest|jest|babel|postcss|svelte)\.(config|workspace|projects)\..+)$/;

const TOOLCHAIN_SETTINGS =
  /^(go\.(mod|sum|work|work\.sum)|.+\.([cf]sproj|vbproj|props|targets|sln[xf]?|runsettings|globalconfig)|(global|packages\.lock|xunit\.runner|testconfig)\.json|nuget\.config)$/i;

export const ABSENT = 'absent';

/** sha256, in hexadecimal. */
export function digestOf(content: string | Uint8Array): string {
  return hash('sha256', content);
}

export interface DigestOptions {
  /** Text with CRLF gets the digest that it has with LF, so that checkouts on any system agree. */
  anyLineEnds?: boolean;
}

/** The digest of a file's content or of the names in a folder, or `ABSENT`. */
export function digestOfPath(place: string, { anyLineEnds }: DigestOptions = {}): string {
  if (!fs.existsSync(place)) return ABSENT;
  if (fs.statSync(place).isDirectory()) {
    const names = entriesOf(place)
      .map(({ name }) => name)
      .filter((name) => !/^(\.git|\.redcheck|node_modules)$/.test(name));
    return digestOf(`folder\0${names.sort().join('\0')}`);
  }
  const bytes = ifReadable(() => fs.readFileSync(place));
  if (!bytes) return ABSENT;
  const isText = anyLineEnds && !bytes.includes(0);
  return digestOf(isText ? Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1') : bytes);
}

/** One digest for some paths under `root`. Their names count, and their order does not. */
export function digestOfPaths(root: string, files: Iterable<string>, options?: DigestOptions): string {
  const lines = [...new Set(files)].sort().map((file) => `${file}\0${digestOfPath(path.join(root, file), options)}`);
  return digestOf(lines.join('\n'));
}

export function isSettingsFile(file: string): boolean {
  return [SETTINGS, TOOLCHAIN_SETTINGS].some((names) => names.test(path.posix.basename(file)));
}

/**
 * Gives the settings files that lie beside or above any of some files. All are relative to `root`.
 * Each folder is listed once, however often it is asked.
 */
export function settingsFinder(root: string): (files: Iterable<string>) => string[] {
  const known = new Map<string, string[]>();
  const settingsIn = (folder: string) =>
    known.getOrInsertComputed(folder, () =>
      entriesOf(path.join(root, folder))
        .map(({ name }) => path.posix.join(folder, name))
        .filter(isSettingsFile),
    );
  return (files) => {
    const folders = new Set(['.']);
    for (let file of files) while (!folders.has((file = path.posix.dirname(file)))) folders.add(file);
    return [...folders].flatMap(settingsIn);
  };
}

/** The files and links of a tree with forward slashes, without git's own. An installed package is one link. */
export function pathsIn(tree: Tree, folder = ''): string[] {
  return [...tree].flatMap(([name, entry]) => {
    if (name === '.git') return [];
    return entry instanceof Map ? pathsIn(entry, `${folder}${name}/`) : [folder + name];
  });
}
