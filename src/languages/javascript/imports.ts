import fs from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import path from 'node:path';
import type { ImportFinder } from '../../model/language.ts';

const { dirname, join } = path.posix;

// The text is searched, not parsed: a match in a comment or a string only makes more files seem related.
const SPECIFIER = /(?:\bfrom|\bimport|\brequire|(?:import|require)(?:Actual|Mock))\s*\(?\s*(['"])([^'"\s]+)\1/g;
const RELATIVE_PATH = /['"`](\.\.?\/[^'"`\s]*)['"`]/g;
const COMPUTED_IMPORT =
  /\b(?:import|require)\s*\((?!\s*(['"])[^'"]*\1\s*[,)])|import\.meta\.glob|require\.context|\bnew Worker\(/;
/** With these, code can run a file without importing it. */
const RUNS_FILES =
  /^(?:node:)?(?:child_process|worker_threads|cluster|vm|module|execa|tinyexec|nano-spawn|cross-spawn|zx|shelljs|piscina|tinypool|jiti|esbuild|rollup|vite|webpack|require-(?:all|dir\w*)|@fastify\/autoload)$/;
const READS_FILES = /^(?:node:)?(?:fs|fs\/promises|fs-extra)$/;

/** `a/b` for `a/b.ts`, `a/b.js` and `a/b/index.ts`, any of which an import of one may mean. */
const stemOf = (file: string) =>
  file.replace(/(?:\.(?:[cm]?[jt]sx?|json|vue|svelte))?(?:\?.*)?$/, '').replace(/(?:^|\/)(?:index)?$/, '') || '.';

export const importFinder: ImportFinder = (folder, files, isTestCode) => {
  const byStem = new Map<string, string[]>();
  const byEnding = new Map<string, string[]>();
  for (const file of files) {
    const parts = stemOf(file).split('/');
    byStem.getOrInsert(parts.join('/'), []).push(file);
    for (const [index] of parts.entries()) byEnding.getOrInsert(parts.slice(index).join('/'), []).push(file);
  }
  const manifest = path.join(folder, 'package.json');
  const ownManifest = fs.existsSync(manifest) ? fs.readFileSync(manifest, 'utf8') : '';
  const searched = createRequire(manifest).resolve.paths('package') ?? [];

  /** A workspace's own packages, and the project under its own name, are not. */
  function isInstalled(specifier: string): boolean {
    const name = /^(?:@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? '';
    const place = searched.map((modules) => path.join(modules, name)).find(fs.existsSync);
    return (
      place !== undefined &&
      fs.realpathSync(place).includes('node_modules') &&
      !ownManifest.includes(`"name": "${name}"`)
    );
  }

  /** A folder with a manifest of its own may be entered anywhere. */
  function relative(from: string, specifier: string): string[] | undefined {
    const stem = stemOf(join(dirname(from), specifier));
    const entered = byStem.has(join(stem, 'package'))
      ? files.filter((file) => stem === '.' || file.startsWith(`${stem}/`))
      : undefined;
    return entered?.filter((file) => !isTestCode(file)) ?? byStem.get(stem);
  }

  function resolved(from: string, specifier: string): string[] | undefined {
    if (specifier.startsWith('.')) return relative(from, specifier);
    if (RUNS_FILES.test(specifier) || (READS_FILES.test(specifier) && isTestCode(from))) return undefined;
    if (isBuiltin(specifier)) return [];
    // An alias such as `@/cart` or `src/cart` ends as the file's path does.
    const aliased = byEnding.get(stemOf(specifier.replace(/^[@~#]\//, '')));
    return isInstalled(specifier) ? (aliased ?? []) : specifier.includes('/') ? aliased : undefined;
  }

  return ({ file, text }, namedOnly) => {
    if (!namedOnly && COMPUTED_IMPORT.test(text)) return undefined;
    const imported = Array.from(text.matchAll(SPECIFIER), (match) => resolved(file, match[2]!));
    if (namedOnly) return imported.flatMap((files) => files ?? []);
    const mentioned = Array.from(text.matchAll(RELATIVE_PATH), (match) => relative(file, match[1]!) ?? []);
    return imported.includes(undefined) ? undefined : [...(imported as string[][]), ...mentioned].flat();
  };
};
