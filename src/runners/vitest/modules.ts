import { existsSync } from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';
import type { WorkerState } from './api.ts';

const RAW = /^(?:\/@fs(?:\/(?=\w:))?)?([^?]+)\?(?:.*&)?raw\b/;

/** Evaluating a module again then reuses its function, and with it all that V8 has learnt about the code. */
export function cacheCompiledModules(): void {
  const compile = vm.runInThisContext;
  const compiled = new Map<string, unknown>();
  vm.runInThisContext = (code, options) => {
    // Only a module's wrapper shifts the columns back. Looking into the text would copy all of it every time.
    if (typeof options !== 'object' || !(options.columnOffset! < 0)) return compile(code, options);
    const key = `${code.length} ${options.filename}`;
    if (!compiled.has(key)) compiled.set(key, compile(code, options));
    return compiled.get(key);
  };
}

/** Vitest resets the modules between files, but leaves what it has noted about mocks and imports. */
export function forgetMocks({ evaluatedModules: modules }: WorkerState): void {
  if (!modules) return;
  for (const [id, node] of modules.idToModuleMap) {
    node.imports.clear();
    const isMock = id.startsWith('mock:') || (node.meta && 'mockedModule' in node.meta);
    // A file's text is fetched again by each test file that imports it, which shows who does.
    if (!isMock && !RAW.test(id)) continue;
    modules.idToModuleMap.delete(id);
    for (const [url, other] of modules.urlToIdModuleMap) if (other === node) modules.urlToIdModuleMap.delete(url);
    for (const nodes of modules.fileToModulesMap.values()) nodes.delete(node);
  }
}

/** The file whose text a module is, if its URL asks for `?raw`. Vite's URLs start at the project's root or the disk's. */
export function rawFileOf(url: string, root: string): string | undefined {
  const [, place] = RAW.exec(url) ?? [];
  return place && [path.join(root, place), path.resolve(place)].find(existsSync);
}
