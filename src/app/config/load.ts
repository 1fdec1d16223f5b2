import fs from 'node:fs';
import path from 'node:path';
import type { Notice } from '../../model/result.ts';
import { readJson } from '../files.ts';
import type { Config } from './schema.ts';

export interface Loaded {
  config: Config;
  /** The scores from which a report's viewer shows green and yellow. */
  colourBands?: { high: number; low: number };
  notices: Notice[];
}

export const CONFIG_FILE = 'redcheck.config.json';
const STRYKER_FILE = /^\.?stryker\.conf(ig)?\.(json|[cm]?js)$/;

export const isConfigFile = (file: string) => file === CONFIG_FILE || STRYKER_FILE.test(file);

/** redcheck's own file, or else Stryker's. The validator is loaded only if there is one. */
export async function loadConfig(folder: string): Promise<Loaded> {
  const own = readJson(path.join(folder, CONFIG_FILE));
  if (own !== undefined) {
    const { validateConfig } = await import('./schema.ts');
    return { config: validateConfig(own, CONFIG_FILE), notices: [] };
  }
  const stryker = fs.readdirSync(folder).find((name) => STRYKER_FILE.test(name));
  if (!stryker) return { config: {}, notices: [] };
  const { loadStrykerConfig } = await import('./stryker.ts');
  return loadStrykerConfig(path.join(folder, stryker));
}
