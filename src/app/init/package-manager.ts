import path from 'node:path';
import { manifestOf } from '../detect/manifest.ts';
import type { Place } from '../detect/place.ts';
import { isFile } from '../files.ts';

export interface PackageManager {
  /** The steps of a GitHub workflow that install the manager itself. */
  setUp: object[];
  install: string;
  /** What starts a program of an installed package. */
  exec: string;
  add: string;
}

const COREPACK = { run: 'npm install --global corepack && corepack enable' };
const NPM = { setUp: [], install: 'npm ci', exec: 'npx --no', add: 'npm install --save-dev' };
const BUN = {
  setUp: [{ uses: 'oven-sh/setup-bun@v2' }],
  install: 'bun install --frozen-lockfile',
  exec: 'bun run',
  add: 'bun add --dev',
};

/** By lockfile. */
const MANAGERS: Record<string, PackageManager> = {
  'pnpm-lock.yaml': {
    setUp: [COREPACK],
    install: 'pnpm install --frozen-lockfile',
    exec: 'pnpm exec',
    add: 'pnpm add --save-dev',
  },
  'yarn.lock': { setUp: [], install: 'yarn install --frozen-lockfile', exec: 'yarn run', add: 'yarn add --dev' },
  'bun.lock': BUN,
  'bun.lockb': BUN,
  'package-lock.json': NPM,
  'npm-shrinkwrap.json': NPM,
};

export function packageManagerOf({ folder, workspace: top = folder }: Place): PackageManager {
  const lockfile = Object.keys(MANAGERS).find((name) => isFile(path.join(top, name)));
  if (!lockfile) return { ...NPM, install: 'npm install' };
  const isModernYarn = /^yarn@(?!1\.)/.test(manifestOf(top).packageManager ?? '');
  return { ...MANAGERS[lockfile]!, ...(isModernYarn && { setUp: [COREPACK], install: 'yarn install --immutable' }) };
}
