import { fileURLToPath } from 'node:url';

/** The absolute path of one of redcheck's built files, which Node can start or load without a compiler. */
export function distFile(path: string): string {
  return fileURLToPath(new URL(`../../dist/${path}`, import.meta.url));
}

/** The absolute path of a source under `runtimes/`, which is compiled into the tests of a Go or .NET project. */
export function runtimeFile(path: string): string {
  return distFile(`../runtimes/${path}`);
}
