import { createRequire } from 'node:module';
import path from 'node:path';
import type { TypeRules } from '../../model/runner.ts';
import type { ProjectConfig, Transform } from './api.ts';
import type { Transformed } from './transforms.ts';

interface ConfigSet {
  isolatedModules: boolean;
  useESM: boolean;
  parsedTsConfig: { options: { allowJs?: boolean }; fileNames: string[] };
  _diagnostics: { throws: boolean; ignoreCodes: number[] };
  isTestFile(file: string): boolean;
  shouldReportDiagnostics(file: string): boolean;
}

function isTsJest([, transformer]: Transform): boolean {
  return /[\\/]ts-jest[\\/]/.test(transformer);
}

function optionsOf({ globals }: ProjectConfig, [, , options]: Transform): Record<string, unknown> {
  return { ...(globals['ts-jest'] as object), ...options };
}

export function usesTsJest(config: ProjectConfig): boolean {
  return config.transform.some(isTsJest);
}

/** True unless the options alone rule it out. To be sure takes TypeScript, which is slow to load. */
export function mayCheckTypes(config: ProjectConfig): boolean {
  return config.transform.filter(isTsJest).some((transform) => {
    const { diagnostics, isolatedModules } = optionsOf(config, transform);
    return diagnostics !== false && !isolatedModules;
  });
}

/** Instrumented code has other types than the original, and so would the tests' complaints about it. */
export function withoutDiagnostics(config: ProjectConfig): ProjectConfig {
  const quiet = ([pattern, transformer, options]: Transform): Transform => [
    pattern,
    transformer,
    { ...options, diagnostics: false },
  ];
  return { ...config, transform: config.transform.map((each) => (isTsJest(each) ? quiet(each) : each)) };
}

/** ts-jest reports the errors of the files that it is asked to transform, and of no others. */
export function typeRules(config: ProjectConfig, transformed: Transformed[]): TypeRules[] {
  return config.transform.filter(isTsJest).flatMap((transform) => {
    const require = createRequire(transform[1]);
    const options = optionsOf(config, transform);
    const set: ConfigSet = new (require('ts-jest').ConfigSet)({ ...config, globals: { 'ts-jest': options } });
    if (set.isolatedModules || !set._diagnostics.throws) return [];
    const { options: compilerOptions, fileNames } = set.parsedTsConfig;
    const compiled = transformed.filter(
      ({ file }) =>
        config.transform.find(([pattern]) => new RegExp(pattern).test(file)) === transform &&
        (compilerOptions.allowJs ? /\.[cm]?[jt]sx?$/ : /\.[cm]?tsx?$/).test(file),
    );
    // Its synchronous entry drops the errors of ES modules.
    const reported = compiled.filter(
      ({ file, syncModule }) => !(syncModule && set.useESM) && set.shouldReportDiagnostics(file),
    );
    const ambient = fileNames
      .filter((file) => /\.[cm]?tsx?$/.test(file) && !set.isTestFile(file))
      .map((file) => path.resolve(file));
    return {
      compiler: require.resolve(String(options.compiler ?? 'typescript')),
      options: compilerOptions,
      files: [...new Set([...ambient, ...compiled.map(({ file }) => file)])],
      reported: [...new Set(reported.map(({ file }) => file))],
      ignoredCodes: set._diagnostics.ignoreCodes,
    };
  });
}
