import path from 'node:path';
import type { ProjectFiles } from '../../model/chart.ts';
import type { Place } from '../detect/place.ts';
import { importGraph } from '../import-graph.ts';
import { languageOf } from '../languages.ts';
import { isTestMaterial, productFiles } from '../sources/conventions.ts';

/**
 * Tells which files only sound like test material, as `ab-test/split.ts` and `setup-wizard.tsx` do: they lie among the
 * product's code, and some of it that has a plain name imports them. What the configuration mutates has no bearing.
 */
export function namesakesIn({ folder }: Place, { list }: ProjectFiles): (file: string) => boolean {
  let product: Set<string> | undefined;
  let used: Set<string> | undefined;
  return (file) => {
    // A package is imported whole, with any fakes that it holds.
    if (languageOf(file)?.compiled && isTestMaterial(path.posix.basename(file))) return false;
    product ??= new Set(productFiles(list(), '', folder, new Set()));
    return product.has(file) && (used ??= usedWithin(product, importGraph(folder, list(), new Set()))).has(file);
  };
}

function usedWithin(product: ReadonlySet<string>, { namedBy }: ReturnType<typeof importGraph>): Set<string> {
  const used = new Set(product.values().filter((file) => languageOf(file) && !isTestMaterial(file)));
  for (const file of used) for (const imported of namedBy(file)) if (product.has(imported)) used.add(imported);
  return used;
}
