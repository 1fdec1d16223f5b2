import path from 'node:path';
import ignore from 'ignore';
import { ancestry, isInside, relativePath } from '../../host/paths.ts';
import { entriesOf } from '../../host/reading.ts';
import { readSettingsText } from '../files.ts';

/** The rules of one .gitignore, and the way from its folder to the one being listed, ending in a slash. */
interface Rules {
  matcher: ignore.Ignore;
  prefix: string;
}

/**
 * The files under a folder that git would not ignore, relative to it and sorted. Installed packages, links and
 * hidden folders are passed over. Rules from above don't apply if they ignore the folder itself: it was asked for.
 */
export function listFiles(folder: string, root: string): string[] {
  const inherited = ancestry(folder)
    .slice(1)
    .filter((above) => isInside(root, above))
    .reverse()
    .flatMap((above) => rulesOf(above, `${relativePath(above, folder)}/`));
  const files: string[] = [];

  function walk(way: string, outer: Rules[]): void {
    const here = path.join(folder, way);
    const entries = entriesOf(here);
    const rules = entries.some(({ name }) => name === '.gitignore') ? [...outer, ...rulesOf(here, '')] : outer;
    for (const entry of entries) {
      if (entry.isFile() && !isIgnored(entry.name, rules)) files.push(way + entry.name);
      if (!entry.isDirectory() || entry.name === 'node_modules' || entry.name.startsWith('.')) continue;
      const name = `${entry.name}/`;
      if (isIgnored(name, rules)) continue;
      walk(
        way + name,
        rules.map(({ matcher, prefix }) => ({ matcher, prefix: prefix + name })),
      );
    }
  }

  walk(
    '',
    inherited.filter((rules) => !isIgnored('', [rules])),
  );
  return files.sort();
}

function rulesOf(folder: string, prefix: string): Rules[] {
  const text = readSettingsText(path.join(folder, '.gitignore'));
  return text ? [{ matcher: ignore({ ignorecase: false, allowRelativePaths: true }).add(text), prefix }] : [];
}

/** The nearest .gitignore that mentions a path decides. */
function isIgnored(name: string, rules: Rules[]): boolean {
  const answers = rules.map(({ matcher, prefix }) => matcher.test(prefix + name));
  return answers.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}
