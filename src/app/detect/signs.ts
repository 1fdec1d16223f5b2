import fs from 'node:fs';
import path from 'node:path';
import { readSettingsText } from '../files.ts';
import { isTestFile } from '../sources/conventions.ts';
import { listFiles } from '../sources/listing.ts';
import { manifestOf } from './manifest.ts';

/** How to tell that a package with no test script uses a runner, and how that runner is then started. */
interface Signs {
  command: string;
  dependency?: string;
  /** The name of its configuration file. */
  config?: RegExp;
  manifestKey?: 'jest' | 'mocha' | 'ava';
  /** What its test files import. */
  module?: string;
}

const SIGNS: Signs[] = [
  { command: 'vitest run', dependency: 'vitest', config: /^vitest\.(config|workspace)\./, module: 'vitest' },
  { command: 'jest', dependency: 'jest', config: /^jest\.config\./, manifestKey: 'jest', module: '@jest/globals' },
  { command: 'mocha', dependency: 'mocha', config: /^\.mocharc\./, manifestKey: 'mocha', module: 'mocha' },
  { command: 'node --test', module: 'node:test' },
  { command: 'ava', dependency: 'ava', config: /^ava\.config\./, manifestKey: 'ava', module: 'ava' },
  { command: 'tap', dependency: 'tap', module: 'tap' },
  { command: 'bun test', module: 'bun:test' },
  { command: 'playwright test', dependency: '@playwright/test', module: '@playwright/test' },
];

const SAMPLED_TEST_FILES = 20;

export function commandByConfig(folder: string): string | undefined {
  const manifest = manifestOf(folder);
  const names = fs.readdirSync(folder);
  return SIGNS.find(
    ({ config, manifestKey }) => (manifestKey && manifest[manifestKey]) || names.some((name) => config?.test(name)),
  )?.command;
}

/** What the test files import, or else what the package depends on. */
export function commandByUse(folder: string, root: string): string | undefined {
  const { dependencies, devDependencies } = manifestOf(folder);
  const installed = { ...dependencies, ...devDependencies };
  const texts = listFiles(folder, root)
    .filter(isTestFile)
    .slice(0, SAMPLED_TEST_FILES)
    .map((file) => readSettingsText(path.join(folder, file)) ?? '');
  const imported = ({ module }: Signs) =>
    texts.some((text) => new RegExp(`(from |require\\()['"]${module}['"]`).test(text));
  return (SIGNS.find(imported) ?? SIGNS.find(({ dependency }) => dependency && dependency in installed))?.command;
}

export function hasTestFiles(folder: string, root: string): boolean {
  return listFiles(folder, root).some(isTestFile);
}
