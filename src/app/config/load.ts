import fs from 'node:fs';
import path from 'node:path';
import { ancestry, relativePath } from '../../host/paths.ts';
import type { Notice } from '../../model/result.ts';
import { manifestsIn } from '../detect/toolchains.ts';
import { readJson } from '../files.ts';
import { languageOf } from '../languages.ts';
import type { Config } from './schema.ts';

export interface Loaded {
  config: Config;
  /** The scores from which a report's viewer shows green and yellow. */
  colourBands?: { high: number; low: number };
  notices: Notice[];
}

export const CONFIG_FILE = 'redcheck.config.json';
const STRYKER_FILE = /^\.?stryker\.conf(ig)?\.(json|[cm]?js)$/;
const STRYKER_NET_FILE = /(^|\/)stryker-config\.(json|ya?ml)$/;

export const isConfigFile = (file: string) =>
  file === CONFIG_FILE || STRYKER_FILE.test(file) || STRYKER_NET_FILE.test(file);

/** redcheck's own file, or else Stryker's. The validator is loaded only if there is one. */
export async function loadConfig(folder: string, cwd = folder): Promise<Loaded> {
  const own = readJson(path.join(folder, CONFIG_FILE));
  if (own !== undefined) {
    const { validateConfig } = await import('./schema.ts');
    return { config: validateConfig(own, CONFIG_FILE), notices: [] };
  }
  const stryker = fs.readdirSync(folder).find((name) => STRYKER_FILE.test(name));
  if (!stryker) return (await strykerNetConfig(folder, cwd)) ?? { config: {}, notices: [] };
  const { loadStrykerConfig } = await import('./stryker.ts');
  return loadStrykerConfig(path.join(folder, stryker));
}

/** Stryker.NET's lies beside a solution or a test project. The nearest to the user is taken, or else the only one. */
async function strykerNetConfig(folder: string, cwd: string): Promise<Loaded | undefined> {
  if (!languageOf('any.cs')) return undefined;
  const manifests = manifestsIn({ cwd, folder, root: folder });
  const files = [...new Set(['.', ...manifests.map((manifest) => path.posix.dirname(manifest))])].flatMap((beside) =>
    fs
      .readdirSync(path.join(folder, beside))
      .flatMap((name) => (STRYKER_NET_FILE.test(name) ? path.posix.join(beside, name) : [])),
  );
  const [nearest] = ancestry(cwd).flatMap((above) =>
    files.filter((file) => path.posix.dirname(file) === (relativePath(folder, above) || '.')),
  );
  const file = nearest ?? (files.length === 1 ? files[0] : undefined);
  return file ? (await import('./stryker-net.ts')).loadStrykerNetConfig(folder, file, manifests) : undefined;
}
