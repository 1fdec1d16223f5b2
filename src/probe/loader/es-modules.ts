import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { CommonJs, type CommonModule, isProjectFile } from '../modules.ts';
import { type Compiled, compileModule, knowledgeOfFiles, MOST_FILES } from './compiled.ts';
import { isLightAndStateful, pinSeed } from '../packages.ts';
import { type Dependencies } from './dependencies.ts';
import {
  createNamespace,
  evaluate,
  evaluateNow,
  instantiate,
  isInstance,
  type Leaf,
  type Namespace,
  namespaceOf,
  type Vertex,
} from './graph.ts';
import { esmLoader, type Resolved, resolveImport, stripTypes } from './internals.ts';
import type { Request } from './rewrite.ts';

export interface EsModulesOptions {
  dependencies(): Dependencies;
  imported(specifier: string): void;
  used(file: string): void;
  compiled(file: string, compiled: Compiled): void;
}

type CompiledModule = Extract<Compiled, { format: 'module' }>;
type Importer = (specifier: unknown, options?: { with?: Request['attributes'] }) => Promise<Namespace>;

interface Target extends Resolved {
  file?: string;
}

const gettersOf = (values: object) => new Map(Object.entries(values).map(([name, value]) => [name, () => value]));

/** Node copies a CommonJS module's exports once, when it has been evaluated. */
function namespaceOfExports(exports: unknown): Namespace {
  const values: Namespace = Object.create(null);
  for (const name of Object(exports) === exports ? Object.getOwnPropertyNames(exports) : []) {
    if (name !== '__esModule' && !Object.prototype.propertyIsEnumerable.call(exports, name)) continue;
    try {
      values[name] = (exports as Namespace)[name];
    } catch {
      // Node, too, passes over a getter that throws.
    }
  }
  return createNamespace(gettersOf({ ...values, default: exports, 'module.exports': exports }));
}

/** What `require` returns for an ES module. */
function exportsOf(namespace: Namespace): unknown {
  if ('module.exports' in namespace) return namespace['module.exports'];
  if (!('default' in namespace) || '__esModule' in namespace) return namespace;
  const live = Object.keys(namespace).map((name) => [name, () => namespace[name]] as const);
  return createNamespace(new Map([...live, ['__esModule', () => true]]));
}

let bridges = 0;

/** Imports a dependency without waiting, by requiring a module that does nothing else. */
function importNow(url: string, attributes: Request['attributes']): Namespace {
  const file = join(import.meta.dirname, `bridge-${bridges++}.mjs`);
  const bridge = new CommonJs(file);
  const clause = attributes.type ? ` with ${JSON.stringify(attributes)}` : '';
  bridge._compile(`export * as namespace from ${JSON.stringify(url)}${clause};`, file, 'module');
  return bridge.exports.namespace;
}

/** Node cannot evaluate an ES module twice, so those of the project are evaluated here, from cached functions. */
export class EsModules {
  /** How many dependencies Node is importing now. */
  importing = 0;
  readonly #options: EsModulesOptions;
  readonly #targets = new Map<string, Target>();
  readonly #namespaces = new Map<string, Namespace>();
  readonly #knownOf = knowledgeOfFiles<{ loaded?: CompiledModule | 'commonjs' | 'json' | 'other' }>(() => ({}));
  #vertices = new Map<string, Vertex>();
  #mainUrl?: string;

  constructor(options: EsModulesOptions) {
    this.#options = options;
  }

  forget(): void {
    this.#vertices = new Map();
    this.#mainUrl = undefined;
  }

  importerAt(fileOrUrl: string): Importer {
    return async (specifier, options) => {
      const parentUrl = fileOrUrl.startsWith('file:') ? fileOrUrl : pathToFileURL(fileOrUrl).href;
      const request = { specifier: `${specifier}`, attributes: options?.with ?? {} };
      // No `import()` evaluates anything before its caller has gone on.
      await undefined;
      const entry = this.#vertexOf(request, parentUrl);
      this.#collect(entry);
      await evaluate(entry);
      return namespaceOf(entry);
    };
  }

  importMain(file: string): Promise<unknown> {
    this.#mainUrl = pathToFileURL(file).href;
    return this.importerAt(file)(this.#mainUrl);
  }

  require(module: CommonModule, file: string, compiled: CompiledModule): void {
    const url = pathToFileURL(file).href;
    if (module === process.mainModule) {
      process.mainModule = undefined;
      this.#mainUrl = url;
      this.#instantiate(url, file, compiled);
      this.importMain(file).catch((error) =>
        process.nextTick(() => {
          throw error;
        }),
      );
      return;
    }
    const entry = this.#vertices.get(url);
    const vertex = entry && isInstance(entry) ? entry : this.#instantiate(url, file, compiled);
    this.#collect(vertex);
    evaluateNow(vertex);
    module.exports = exportsOf(namespaceOf(vertex));
  }

  #collect(module: Vertex, seen = new Set<Vertex>()): void {
    if (!isInstance(module) || module.state !== 'new' || seen.has(module)) return;
    seen.add(module);
    for (const [index, request] of module.code.requests.entries()) {
      module.requested[index] ??= this.#vertexOf(request, module.url);
      this.#collect(module.requested[index], seen);
    }
  }

  #resolve(request: Request, parentUrl: string): Target {
    const key = `${parentUrl}\0${request.specifier}`;
    let target = this.#targets.get(key);
    if (!target) {
      const { url, format } = resolveImport(request, parentUrl);
      target = { url, format, file: url.startsWith('file:') ? fileURLToPath(url) : undefined };
      if (this.#targets.size >= MOST_FILES * 10) this.#targets.clear();
      if (!parentUrl.includes('?') && !url.includes('?')) this.#targets.set(key, target);
    }
    return target;
  }

  #vertexOf(request: Request, parentUrl: string): Vertex {
    const target = this.#resolve(request, parentUrl);
    const { url, file } = target;
    const existing = this.#vertices.get(url);
    if (existing) return existing;
    if (file && isLightAndStateful(file)) this.#options.dependencies().reload(file);
    else if (!file || !isProjectFile(file)) {
      this.#options.imported(request.specifier);
      return this.#register(url, this.#dependency(target, request, parentUrl));
    }
    this.#options.used(file);
    const loaded = (this.#knownOf(file).loaded ??= this.#load(target, file, request));
    if (typeof loaded === 'object') return this.#instantiate(url, file, loaded);
    if (loaded === 'other') return this.#register(url, this.#dependency(target, request, parentUrl));
    const load = () => {
      if (loaded === 'commonjs') return namespaceOfExports(CommonJs._load(file, undefined, url === this.#mainUrl));
      const isPlain = file.endsWith('.json') && url === pathToFileURL(file).href;
      const value = isPlain ? CommonJs._load(file) : JSON.parse(readFileSync(file, 'utf8'));
      return createNamespace(gettersOf({ default: value }));
    };
    return this.#register(url, { load });
  }

  #load({ url, format: hint }: Target, file: string, { attributes }: Request) {
    const loaded = esmLoader().load(url, { format: hint, importAttributes: attributes });
    const format = loaded.format ?? '';
    if (format === 'json') return 'json';
    if (format.startsWith('commonjs')) return 'commonjs';
    if (!format.startsWith('module')) return 'other';
    const source = typeof loaded.source === 'string' ? loaded.source : new TextDecoder().decode(loaded.source!);
    const compiled = compileModule(url, format.endsWith('typescript') ? stripTypes(source, file) : source);
    this.#options.compiled(file, compiled);
    return compiled as CompiledModule;
  }

  #register(url: string, vertex: Vertex): Vertex {
    this.#vertices.set(url, vertex);
    return vertex;
  }

  #instantiate(url: string, filename: string, { code, run }: CompiledModule): Vertex {
    const resolve = (specifier: string) => {
      try {
        return resolveImport({ specifier, attributes: {} }, url).url;
      } catch (error) {
        // A path need not exist to be resolved.
        const missing = (error as { url?: string }).url;
        if (missing) return `${missing}`;
        throw error;
      }
    };
    const main = url === this.#mainUrl;
    const meta = { __proto__: null, dirname: dirname(filename), filename, main, resolve, url };
    return this.#register(url, instantiate(code, run, meta, this.importerAt(url)));
  }

  #dependency({ url, file }: Target, { specifier, attributes }: Request, parentUrl: string): Leaf {
    const dependencies = this.#options.dependencies();
    const load: Leaf['load'] = (mayWait) => {
      const known = this.#namespaces.get(url);
      if (known) return file && dependencies.isReloaded(file) ? namespaceOfExports(CommonJs._load(file)) : known;
      const keepSetUp = dependencies.watchSetUp();
      const keep = (namespace: Namespace) => {
        keepSetUp();
        pinSeed(specifier, namespace);
        this.#namespaces.set(url, namespace);
        return namespace;
      };
      const done = () => this.importing--;
      this.importing++;
      if (mayWait) return esmLoader().import(specifier, parentUrl, attributes).then(keep).finally(done);
      try {
        return keep(importNow(url, attributes));
      } finally {
        done();
      }
    };
    return { load };
  }
}
