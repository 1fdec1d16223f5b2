import { createRequire } from 'node:module';
import path from 'node:path';

/** For each package of Jest's, one that depends on it. Under pnpm a package can be found only from there. */
const DEPENDENT = {
  'jest-cli': 'jest',
  '@jest/core': 'jest-cli',
  'jest-config': '@jest/core',
  'jest-runner': '@jest/core',
  'jest-runtime': 'jest-runner',
  'jest-resolve': 'jest-runner',
  'jest-haste-map': 'jest-runner',
  'jest-docblock': 'jest-runner',
  'source-map-support': 'jest-runner',
  '@jest/console': 'jest-runner',
  '@jest/transform': 'jest-runner',
  '@jest/source-map': 'jest-runtime',
} as const;

type Package = keyof typeof DEPENDENT | 'jest';

/** The Jest that a project has installed. */
export interface Installation {
  major: number;
  /** The script that the `jest` command runs. */
  program: string;
  resolve(name: Package): string;
  /** Finds a package as Jest's runner would. */
  resolveFromRunner(name: string): string;
  load<Exports>(name: Package): Exports;
  /** Loads a file that lies beside a package's entry. */
  loadFile<Exports>(name: Package, file: string): Exports;
}

export function findJest(folder: string): Installation {
  const require = createRequire(path.join(folder, 'package.json'));
  const resolve = (name: Package): string =>
    (name === 'jest' ? require : createRequire(resolve(DEPENDENT[name]))).resolve(name);
  return {
    major: Number.parseInt(require('jest/package.json').version, 10),
    program: path.join(path.dirname(require.resolve('jest/package.json')), 'bin', 'jest.js'),
    resolve,
    resolveFromRunner: (name) => createRequire(resolve('jest-runner')).resolve(name),
    loadFile: (name, file) => require(path.join(path.dirname(resolve(name)), file)),
    load: (name) => require(resolve(name)),
  };
}
