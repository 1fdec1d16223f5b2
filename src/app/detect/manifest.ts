import path from 'node:path';
import { readJson } from '../files.ts';

/** The parts of a package.json that detection reads. */
export interface Manifest {
  name?: string;
  packageManager?: string;
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  workspaces?: string[] | { packages?: string[] };
  main?: string;
  module?: string;
  exports?: unknown;
  bin?: unknown;
  jest?: unknown;
  mocha?: unknown;
  ava?: unknown;
}

/** Empty for a folder that has no package.json. */
export function manifestOf(folder: string): Manifest {
  return (readJson(path.join(folder, 'package.json')) ?? {}) as Manifest;
}

export function scriptsOf(folder: string): Map<string, string> {
  return new Map(Object.entries(manifestOf(folder).scripts ?? {}).filter(([, text]) => typeof text === 'string'));
}
