import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { TrialEvents } from '../adapter.ts';
import type { Loader } from './loader.ts';

/** A module named by `--require` or `--import`. */
export interface Preload {
  by: 'require' | 'import';
  specifier: string;
}

/** What a worker needs to pass for the project's own `node` command. */
export interface NodeSetup {
  /** The package's folder in the lane. */
  folder: string;
  /** The files of each unit in the lane, in the order of loading. */
  files: Record<string, string[]>;
  /** The flags as the project gives them, which the processes that tests fork inherit. */
  execArgv: string[];
  /** Held back from the worker's command line, since they have to see the mutant. */
  preloads: Preload[];
}

/** Requests from the command line are resolved as if this file made them. */
export const commandLineIn = (folder: string) => join(folder, '[command line]');

export async function preload({ folder, preloads }: NodeSetup, loader: Loader): Promise<void> {
  for (const { by, specifier } of preloads) {
    if (by === 'require') createRequire(commandLineIn(folder))(specifier);
    else await loader.import(specifier, commandLineIn(folder));
    loader.preloaded();
  }
}

export function reportLoadError(error: unknown, events: TrialEvents): void {
  const isTypeError = error instanceof Object && 'diagnosticCodes' in error;
  if (isTypeError) events.unbuildable(String(Reflect.get(error, 'diagnosticText')));
  else events.failed(error);
}
