import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type { TypeRules } from '../model/runner.ts';
import { commandLineIn } from '../probe/loader/preloads.ts';
import { serveRequests } from '../host/requests.ts';

export interface RulesRequest {
  /** The test files and preloaded files. Absolute. */
  entries: string[];
  /** The project registers `ts-node/register/files`. */
  files: boolean;
}

interface Service {
  compilerPath: string;
  config: { options: object; fileNames: string[] };
  options: {
    transpileOnly?: boolean;
    typeCheck?: boolean;
    swc?: boolean;
    logError?: boolean;
    ignoreDiagnostics?: unknown[];
  };
  ignored(file: string): boolean;
  ts: {
    sys: object;
    transpileModule(text: string, options: object): { outputText: string };
    preProcessFile(text: string, imports: true, requires: true): { importedFiles: { fileName: string }[] };
    resolveModuleName(...parameters: unknown[]): { resolvedModule?: { resolvedFileName: string } };
  };
}

/** ts-node never reports these, which are about the layout of a project. */
const ALWAYS_IGNORED = [6059, 18002, 18003];

/** ts-node reports on a file only as it loads, so imports of mere types lead nowhere. */
function loadedFrom(entries: string[], { ts, config, ignored }: Service): string[] {
  const files = new Set(entries);
  for (const fileName of files) {
    const { outputText } = ts.transpileModule(readFileSync(fileName, 'utf8'), {
      fileName,
      compilerOptions: config.options,
    });
    for (const imported of ts.preProcessFile(outputText, true, true).importedFiles) {
      const found = ts.resolveModuleName(imported.fileName, fileName, config.options, ts.sys).resolvedModule
        ?.resolvedFileName;
      if (found && !/\.d\.[cm]?ts$|\.json$|\/node_modules\//.test(found)) files.add(resolve(found));
    }
  }
  return [...files].filter((file) => !ignored(file));
}

serveRequests({
  rules({ entries, files }: RulesRequest): TypeRules[] {
    const service: Service = createRequire(commandLineIn(process.cwd()))('ts-node').create(files ? { files } : {});
    const { transpileOnly, typeCheck, swc, logError, ignoreDiagnostics = [] } = service.options;
    if (swc || logError || (transpileOnly && !typeCheck)) return [];
    const reported = loadedFrom(entries, service);
    return [
      {
        compiler: service.compilerPath,
        options: service.config.options,
        files: [...new Set([...reported, ...service.config.fileNames])],
        reported,
        ignoredCodes: [...ALWAYS_IGNORED, ...ignoreDiagnostics.map(Number)],
      },
    ];
  },
});
