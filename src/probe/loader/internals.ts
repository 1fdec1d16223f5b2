import { createRequire } from 'node:module';
import type { Request } from './rewrite.ts';

/**
 * No public interface reaches Node's resolver and loader together with the hooks that a project registers on them, or
 * starts node:test a second time. Workers therefore run with this flag.
 */
export const INTERNALS_FLAG = '--expose-internals';

const require = createRequire(import.meta.url);

export const internal = <Exports>(id: string) => require(`internal/${id}`) as Exports;

export interface Resolved {
  url: string;
  format?: string | null;
}

export interface Loaded {
  format?: string | null;
  source?: string | ArrayBuffer | Uint8Array | null;
}

interface LoadContext {
  format?: string | null;
  importAttributes: Request['attributes'];
}

interface EsmLoader {
  loadCache: Map<string, unknown>;
  resolveSync(...parameters: unknown[]): Resolved;
  load(url: string, context: LoadContext): Loaded | Promise<Loaded>;
  import(specifier: string, parentUrl: string | undefined, ...rest: unknown[]): Promise<Record<string, unknown>>;
}

export const esmLoader = () =>
  internal<{ getOrInitializeCascadedLoader(): EsmLoader }>('modules/esm/loader').getOrInitializeCascadedLoader();

export function resolveImport({ specifier, attributes }: Request, parentUrl: string): Resolved {
  const loader = esmLoader();
  // The parameters changed places within Node 24.
  return String(loader.resolveSync).startsWith('resolveSync(parentURL')
    ? loader.resolveSync(parentUrl, { specifier, attributes })
    : loader.resolveSync(specifier, parentUrl, attributes);
}

export function importEntryPoint(url: string): Promise<unknown> {
  const loader = esmLoader();
  const phase = /^[^)]*phase/.test(String(loader.import)) ? [undefined] : [];
  return loader.import(url, undefined, {}, ...phase, true);
}

/** What `require` does for an ES module on those versions of Node whose hooks cannot be waited for. */
export const loadWithoutHooks = (url: string, context: LoadContext) =>
  internal<{ defaultLoadSync(url: string, context: LoadContext): Loaded }>('modules/esm/load').defaultLoadSync(
    url,
    context,
  );

export const stripTypes = (source: string, file: string) =>
  internal<{ stripTypeScriptModuleTypes(source: string, file: string): string }>(
    'modules/typescript',
  ).stripTypeScriptModuleTypes(source, file);
