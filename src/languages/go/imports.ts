import fs from 'node:fs';
import path from 'node:path';
import type { ProjectFiles } from '../../model/chart.ts';
import type { ImportFinder } from '../../model/language.ts';

const { basename, dirname, join, relative } = path.posix;

// The text is searched, not parsed: a match in a comment or a string only makes more files seem related.
const QUOTED = /["`]([\w.~/-]+)(?=["`])/g;
/** With these, code can run a file without importing it. */
const RUNS_FILES = /"(?:os\/exec|plugin|golang\.org\/x\/tools\/go\/packages)"|^\/\/go:linkname /m;
const READS_FILES = /\b(?:os|ioutil)\.(?:Open|Read|DirFS)|\bfilepath\.(?:Walk|Glob)|\bparser\.Parse|^\/\/go:embed /m;

/** Returns a function that gives the folder of an imported package, if one of the project's modules holds it. */
export function packageFinder({ read, list }: ProjectFiles): (imported: string) => string | undefined {
  let modules: { name: string; folder: string }[] | undefined;
  return (imported) => {
    modules ??= list()
      .filter((file) => basename(file) === 'go.mod')
      .map((file) => ({ name: /^\s*module\s+"?([^\s"]+)/m.exec(read(file) ?? '')?.[1] ?? '?', folder: dirname(file) }))
      .sort((a, b) => b.name.length - a.name.length);
    const home = modules.find(({ name }) => `${imported}/`.startsWith(`${name}/`));
    return home && join(home.folder, relative(`/${home.name}`, `/${imported}`));
  };
}

export const importFinder: ImportFinder = (folder, files, isTestCode) => {
  const read = (file: string) => fs.readFileSync(path.join(folder, file), 'utf8');
  const folderOf = packageFinder({ read, list: () => files });
  const packages = Map.groupBy<string | undefined, string>(
    files.filter((file) => file.endsWith('.go')),
    (file) => dirname(file),
  );
  const sourcesIn = (place: string | undefined) =>
    packages.get(place)?.filter((file) => !file.endsWith('_test.go')) ?? [];
  // A module that is replaced by a folder is imported under a name that need not be its own.
  const isKnowable = !files.some((file) => /(?:^|\/)go\.(?:mod|work)$/.test(file) && /=>\s*"?\./.test(read(file)));

  return ({ file, text }) => {
    if (!isKnowable || RUNS_FILES.test(text) || (READS_FILES.test(text) && isTestCode(file))) return undefined;
    const own = file.endsWith('_test.go') ? (packages.get(dirname(file)) ?? []) : sourcesIn(dirname(file));
    return [...own, ...Array.from(text.matchAll(QUOTED), ([, imported]) => sourcesIn(folderOf(imported!))).flat()];
  };
};
