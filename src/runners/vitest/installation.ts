import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

/** The project's own Vitest. */
export interface Installation {
  home: string;
  major: number;
  /** Imports one of its built files. */
  load<Exports>(file: string): Promise<Exports>;
}

export function findVitest(folder: string): Installation {
  const require = createRequire(path.join(folder, 'package.json'));
  const manifest = require.resolve('vitest/package.json');
  const home = path.dirname(manifest);
  const place = (file: string) => path.join(home, 'dist', file);
  return {
    home,
    major: Number.parseInt(require(manifest).version, 10),
    load: (file) => import(pathToFileURL(place(file)).href),
  };
}
