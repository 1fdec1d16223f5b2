import path from 'node:path';
import { manifestOf } from '../detect/manifest.ts';
import type { Place } from '../detect/place.ts';
import { isFile } from '../files.ts';
import { version } from '../version.ts';

export interface PackageManager {
  /** The steps of a GitHub workflow that install the manager itself. */
  setUp: object[];
  install: string;
  /** What starts redcheck, and what installs it. */
  redcheck: string;
  add: string;
}

const COREPACK = { run: 'npm install --global corepack && corepack enable' };
const NPM = { setUp: [], install: 'npm ci', redcheck: 'npx --no redcheck', add: 'npm install --save-dev' };
const BUN = {
  setUp: [{ uses: 'oven-sh/setup-bun@v2' }],
  install: 'bun install --frozen-lockfile',
  redcheck: 'bun run redcheck',
  add: 'bun add --dev',
};

/** For a project that is no package, redcheck is a tool of the machine. */
const GLOBAL = {
  setUp: [],
  install: `npm install --global redcheck@${version}`,
  redcheck: 'redcheck',
  add: 'npm install --global',
};

/** By lockfile. */
const MANAGERS: Record<string, PackageManager> = {
  'pnpm-lock.yaml': {
    setUp: [COREPACK],
    install: 'pnpm install --frozen-lockfile',
    redcheck: 'pnpm exec redcheck',
    add: 'pnpm add --save-dev',
  },
  'yarn.lock': {
    setUp: [],
    install: 'yarn install --frozen-lockfile',
    redcheck: 'yarn run redcheck',
    add: 'yarn add --dev',
  },
  'bun.lock': BUN,
  'bun.lockb': BUN,
  'package-lock.json': NPM,
  'npm-shrinkwrap.json': NPM,
};

export const hasPackages = ({ folder, workspace }: Place) =>
  workspace !== undefined || isFile(path.join(folder, 'package.json'));

export function packageManagerOf(place: Place): PackageManager {
  if (!hasPackages(place)) return GLOBAL;
  const top = place.workspace ?? place.folder;
  const lockfile = Object.keys(MANAGERS).find((name) => isFile(path.join(top, name)));
  if (!lockfile) return { ...NPM, install: 'npm install' };
  const isModernYarn = /^yarn@(?!1\.)/.test(manifestOf(top).packageManager ?? '');
  return { ...MANAGERS[lockfile]!, ...(isModernYarn && { setUp: [COREPACK], install: 'yarn install --immutable' }) };
}
