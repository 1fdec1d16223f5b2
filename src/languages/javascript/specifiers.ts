import path from 'node:path';

const ENDINGS = ['ts', 'tsx', 'mts', 'cts', 'js', 'jsx', 'mjs', 'cjs'];

/** The files that an import of a path may mean, the likeliest first. */
export function filesMeantBy(named: string): string[] {
  const stems = [named.replace(/\.[cm]?jsx?$/, ''), path.posix.join(named, 'index')];
  return [named, ...stems.flatMap((stem) => ENDINGS.map((ending) => `${stem}.${ending}`))];
}
