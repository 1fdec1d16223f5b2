import Module from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { CommonJs, isProjectFile } from '../modules.ts';
import type { Probe } from '../probe.ts';
import { reloadCommonJs } from './commonjs.ts';
import type { Compiled } from './compiled.ts';
import { EsModules } from './es-modules.ts';
import { esmLoader, importEntryPoint, resolveImport } from './internals.ts';
import { lineOfCall } from './lines.ts';

/** How an adapter loads the project: by Node's own means in a cold worker, and afresh for each trial in a warm one. */
export interface Loader {
  /** Starts a trial. `imported` hears of the dependencies and built-ins that the project asks for. */
  begin(imported: (specifier: string) => void): void;
  import(specifier: string, parentFile: string): Promise<unknown>;
  /** Runs a file as `node FILE` does. `asImport` is for when an `--import` or a `--loader` has come first. */
  runMain(file: string, asImport: boolean): Promise<void>;
  /** Says that the project has registered its compilers, as its preloaded modules do. */
  preloaded(): void;
  /** Says that the runner has just been given a hook or a test, which a dependency may do once only, as it loads. */
  declared(): void;
  /** Says that the trial has done something that a reload cannot repeat. */
  cannotRepeat(reason: string): void;
  lineOfCall(file: string): number | undefined;
  /** Forgets the project's modules. Throws if the next trial could not be like a run in a new process. */
  end(): void;
}

const nothing = () => {};

function mainRunner(importMain: (file: string) => Promise<unknown>): Loader['runMain'] {
  const formats = new Map<string, string>();
  return async (file, asImport) => {
    const url = pathToFileURL(file).href;
    if (!formats.has(url)) formats.set(url, resolveImport({ specifier: url, attributes: {} }, url).format ?? '');
    if (asImport || formats.get(url)?.startsWith('module')) await importMain(file);
    else CommonJs._load(file, null, true);
  };
}

const nativeUrls = () => [...Map.prototype.keys.call(esmLoader().loadCache)] as string[];

function nativeLoader({ inputs }: Probe): Loader {
  inputs.consult(() => nativeUrls().flatMap((url) => (url.startsWith('file:') ? fileURLToPath(url) : [])));
  return {
    begin: nothing,
    import: (specifier, parentFile) => esmLoader().import(specifier, pathToFileURL(parentFile).href, {}),
    runMain: mainRunner((file) => importEntryPoint(pathToFileURL(file).href)),
    preloaded: nothing,
    declared: nothing,
    cannotRepeat: nothing,
    lineOfCall,
    end: nothing,
  };
}

interface Hookable {
  register(...parameters: unknown[]): void;
  registerHooks(hooks: unknown): { deregister(): void };
}

/** The project's set-up registers its hooks in every trial, and Node would pile them up. */
function registerHooksOnce(): void {
  const hookable = Module as Hookable;
  const { register, registerHooks } = hookable;
  const registered = new Set<string>();
  hookable.register = (specifier, ...rest) => {
    const key = JSON.stringify([specifier, ...rest]);
    if (!registered.has(key)) register(specifier, ...rest);
    registered.add(key);
  };
  const latest = new Map<string, { deregister(): void }>();
  hookable.registerHooks = (hooks) => {
    const key = `${new Error().stack?.split('\n')[2]} ${Object.values(hooks as object)}`;
    const registration = registerHooks(hooks);
    latest.get(key)?.deregister();
    latest.set(key, registration);
    return registration;
  };
  Module.syncBuiltinESMExports();
}

function reloadingLoader({ surroundings, inputs }: Probe): Loader {
  const compilations = new Map<string, WeakRef<Compiled>>();
  let listener: (specifier: string) => void = nothing;
  let obstacle: string | undefined;
  const shared = {
    imported: (specifier: string) => listener(specifier),
    used: (file: string) => inputs.used(file),
    compiled: (file: string, compiled: Compiled) => void compilations.set(file, new WeakRef(compiled)),
  };
  const esModules: EsModules = new EsModules({ ...shared, dependencies: () => dependencies });
  const { dependencies, noteCompilers } = reloadCommonJs({
    ...shared,
    esModules,
    keepChanges: () => surroundings.keepChanges(),
  });
  const { loadCache } = esmLoader();
  const loadedBefore = new Set(nativeUrls());
  let nativeCount = loadCache.size;
  registerHooksOnce();

  function findEscape(): void {
    if (loadCache.size === nativeCount) return;
    nativeCount = loadCache.size;
    const files = nativeUrls().flatMap((url) =>
      url.startsWith('file:') && !loadedBefore.has(url) ? fileURLToPath(url) : [],
    );
    const escaped = files.find((file) => isProjectFile(file) && !/\.(json|wasm)$/.test(file));
    if (escaped) obstacle ??= `a dependency imports ${escaped}`;
  }

  return {
    begin(imported) {
      listener = imported;
      noteCompilers();
    },
    import: (specifier, parentFile) => esModules.importerAt(parentFile)(specifier),
    runMain: mainRunner((file) => esModules.importMain(file)),
    preloaded: noteCompilers,
    declared() {
      if (!dependencies.reloadThoseLoading() && esModules.importing > 0) {
        obstacle ??= 'a dependency declares hooks or tests as it is imported';
      }
    },
    cannotRepeat: (reason) => void (obstacle ??= reason),
    lineOfCall: (file) => lineOfCall(file, compilations.get(file)?.deref()),
    end() {
      listener = nothing;
      process.mainModule = undefined;
      esModules.forget();
      dependencies.restore();
      findEscape();
      if (obstacle) throw new Error(`The tests cannot be reloaded: ${obstacle}.`);
    },
  };
}

export const createLoader = (probe: Probe): Loader => (probe.warm ? reloadingLoader(probe) : nativeLoader(probe));
