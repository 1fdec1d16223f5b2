import { createRequire } from 'node:module';
import type { Request } from './rewrite.ts';

/**
 * No public interface reaches Node's resolver and loader together with the hooks that a project registers on them, or
 * starts node:test a second time. Workers therefore run with these flags.
 */
export const INTERNALS_FLAGS = ['--expose-internals', '--disable-warning=internal/test/binding'];

const require = createRequire(import.meta.url);

export const internal = <Exports>(id: string) => require(`internal/${id}`) as Exports;

export interface Resolved {
  url: string;
  format?: string | null;
}

interface Loaded {
  format?: string | null;
  source?: string | ArrayBuffer | Uint8Array | null;
}

interface LoadContext {
  format?: string | null;
  importAttributes: Request['attributes'];
}

interface EsmLoader {
  loadCache: Map<string, unknown>;
  resolveSync(parentUrl: string, request: Request): Resolved;
  load(url: string, context: LoadContext): Loaded;
  import(specifier: string, parentUrl: string | undefined, ...rest: unknown[]): Promise<Record<string, unknown>>;
}

export const esmLoader = () =>
  internal<{ getOrInitializeCascadedLoader(): EsmLoader }>('modules/esm/loader').getOrInitializeCascadedLoader();

export const resolveImport = (request: Request, parentUrl: string) => esmLoader().resolveSync(parentUrl, request);

export const importEntryPoint = (url: string) => esmLoader().import(url, undefined, {}, undefined, true);

/** The public `stripTypeScriptTypes` emits a warning, which the tests could hear. */
export const stripTypes = (source: string, file: string) =>
  internal<{ stripTypeScriptModuleTypes(source: string, file: string): string }>(
    'modules/typescript',
  ).stripTypeScriptModuleTypes(source, file);
