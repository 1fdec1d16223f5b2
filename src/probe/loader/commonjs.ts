import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CommonJs, type CommonModule, isProjectFile } from '../modules.ts';
import { type Compiled, compileModule, compileScript, knowledgeOfFiles, MOST_FILES } from './compiled.ts';
import { isLightAndStateful, pinSeed } from '../packages.ts';
import { Dependencies, type KeepChanges } from './dependencies.ts';
import type { EsModules } from './es-modules.ts';
import { internal, stripTypes } from './internals.ts';

export interface CommonJsOptions {
  esModules: EsModules;
  keepChanges: KeepChanges;
  imported(specifier: string): void;
  used(file: string): void;
  compiled(file: string, compiled: Compiled): void;
}

export interface CommonJsReloader {
  dependencies: Dependencies;
  /** Takes the handlers now in `require.extensions` for the project's compilers, which are alike in every trial. */
  noteCompilers(): void;
}

/** The last compilation of a file, and the handler of `require.extensions` that led to it. */
interface Known {
  handler?: unknown;
  input?: string;
  compiled?: Compiled;
}

const COMPILER = Symbol('a compiler of the project');

function compile(file: string, input: string, declaredFormat = ''): Compiled {
  const source = declaredFormat.endsWith('typescript') ? stripTypes(input, file) : input;
  const asModule = () => compileModule(pathToFileURL(file).href, source);
  if (declaredFormat.startsWith('module')) return asModule();
  try {
    return compileScript(file, source);
  } catch (error) {
    if (declaredFormat.startsWith('commonjs') || !process.features.require_module) throw error;
    return asModule();
  }
}

/**
 * Makes `require` evaluate the project's files from cached functions. Node's own loader still finds them, caches them
 * and handles cycles, so `require.cache` and the libraries that hook `require` behave as ever.
 */
export function reloadCommonJs({
  esModules,
  keepChanges,
  imported,
  used,
  compiled: noteCompiled,
}: CommonJsOptions): CommonJsReloader {
  const { _load, _resolveFilename, wrap, prototype } = CommonJs;
  const { load, _compile } = prototype;
  const { makeRequireFunction } = internal<{ makeRequireFunction(module: CommonModule): unknown }>('modules/helpers');
  const wrapper = CommonJs.wrapper.join();
  const knownOf = knowledgeOfFiles<Known>(() => ({}));
  const resolutions = new Map<string, string>();
  const handlers = new WeakMap<CommonModule, unknown>();
  const compilers = new WeakSet<object>();
  const dependencies = new Dependencies(keepChanges);
  const keepOwnHooks = dependencies.watchSetUp();
  const isWrapped = () => CommonJs.wrap !== wrap || CommonJs.wrapper.join() !== wrapper;

  function evaluate(module: CommonModule, file: string, compiled: Compiled): unknown {
    if (compiled.format === 'module') return esModules.require(module, file, compiled);
    const require = makeRequireFunction(module);
    const { exports } = module;
    return compiled.run.call(exports, exports, require, module, file, dirname(file), esModules.importerAt(file));
  }

  function handlerOf(file: string): unknown {
    const extensions = CommonJs._extensions;
    const handler = extensions[file.slice(file.lastIndexOf('.'))] ?? extensions['.js']!;
    return compilers.has(handler) ? COMPILER : handler;
  }

  // Node forgets where a request led as soon as the module leaves the cache, and finding out is most of a reload.
  CommonJs._resolveFilename = function (request, parent, isMain, options) {
    if (!parent?.filename || options) return _resolveFilename.call(this, request, parent, isMain, options);
    const key = `${parent.filename}\0${request}`;
    const file = resolutions.get(key) ?? _resolveFilename.call(this, request, parent, isMain);
    if (resolutions.size >= MOST_FILES * 10) resolutions.clear();
    resolutions.set(key, file);
    return file;
  };

  CommonJs._load = function (request, parent, ...rest) {
    if (parent?.filename) {
      const fromProject = isProjectFile(parent.filename);
      const file = resolve(request, parent);
      if (fromProject && isLightAndStateful(file)) dependencies.reload(file);
      if (isProjectFile(file) || dependencies.isReloaded(file)) {
        if (!file.endsWith('.json')) dependencies.reloadThoseLoading();
        if (!fromProject) dependencies.adopted(parent);
      }
      if (fromProject && !isProjectFile(file)) {
        imported(request);
        const exports = _load.call(this, request, parent, ...rest);
        pinSeed(request, exports);
        return exports;
      }
    }
    return _load.call(this, request, parent, ...rest);
  };

  function resolve(request: string, parent: CommonModule): string {
    try {
      return CommonJs._resolveFilename(request, parent);
    } catch {
      return '';
    }
  }

  prototype.load = function (file) {
    if (!isProjectFile(file) || file.endsWith('.node'))
      return dependencies.load(this, file, () => load.call(this, file));
    used(file);
    const known = knownOf(file);
    const handler = handlerOf(file);
    const isPlain = this._compile === prototype._compile && !isWrapped();
    if (!isPlain || !known.compiled || known.handler !== handler) {
      if (isPlain) handlers.set(this, handler);
      return load.call(this, file);
    }
    this.filename = file;
    this.paths = CommonJs._nodeModulePaths(dirname(file));
    evaluate(this, file, known.compiled);
    this.loaded = true;
  };

  prototype._compile = function (input, file, format) {
    if (!isProjectFile(file ?? '') || isWrapped()) return _compile.call(this, input, file, format);
    const known = knownOf(file);
    if (known.input !== input || !known.compiled) {
      known.compiled = compile(file, input, format);
      known.input = input;
      noteCompiled(file, known.compiled);
    }
    // A handler that changes the module's `require`, as proxyquire's does, has to run every time.
    known.handler = Object.hasOwn(this, 'require') ? undefined : handlers.get(this);
    return evaluate(this, file, known.compiled);
  };

  keepOwnHooks();
  return {
    dependencies,
    noteCompilers() {
      for (const handler of Object.values(CommonJs._extensions)) if (handler) compilers.add(handler);
    },
  };
}
