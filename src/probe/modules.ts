import Module from 'node:module';
import { fileURLToPath } from 'node:url';
import { isInstalled } from '../host/paths.ts';

export interface CommonModule extends NodeJS.Module {
  load(filename: string): void;
  _compile(source: string, filename: string, format?: string): unknown;
}

export type Extension = (module: CommonModule, filename: string) => void;

/** The parts of `node:module` that compilers and mocking libraries rely on. */
export const CommonJs = Module as unknown as {
  new (id: string): CommonModule;
  prototype: CommonModule;
  wrap: unknown;
  wrapper: string[];
  _cache: Record<string, CommonModule | undefined>;
  _extensions: Record<string, Extension | undefined>;
  _load(request: string, parent?: CommonModule | null, isMain?: boolean, ...rest: unknown[]): unknown;
  _nodeModulePaths(folder: string): string[];
  _resolveFilename(request: string, parent?: CommonModule | null, isMain?: boolean, options?: unknown): string;
};

const OWN_FOLDER = fileURLToPath(new URL('../', import.meta.url));

/** Whether a file is the project's, and so evaluated afresh. Node has resolved the links to workspace siblings. */
export const isProjectFile = (file: string) =>
  /^([/\\]|\w:)/.test(file) && !isInstalled(file) && !file.startsWith(OWN_FOLDER);
