import fs from 'node:fs';
import path from 'node:path';
import which from 'which';
import { listFiles } from '../sources/listing.ts';
import { dotnetToolchain } from './dotnet.ts';
import { goToolchain } from './go.ts';
import type { Place } from './place.ts';
import type { Toolchain } from './toolchain.ts';

export const TOOLCHAINS: Toolchain[] = [goToolchain, dotnetToolchain];

/** A manifest in one of these belongs to something that the project shows or tests with, not to the project. */
const ASIDE =
  /(^|\/)(_[^/]*|testdata|fixtures?|examples?|samples?|templates?|vendor|third[-_]party)\/|^(docs?|website|demos?|bench(marks?)?)\//i;

export function holds(folder: string, name: RegExp): boolean {
  return fs.readdirSync(folder).some((file) => name.test(file));
}

export function toolchainAt(folder: string): Toolchain | undefined {
  return TOOLCHAINS.find(({ manifest }) => holds(folder, manifest));
}

const listed = new WeakMap<Place, string[]>();

/** The files that declare the project's packages, modules and solutions, relative to it. */
export function manifestsIn(place: Place): string[] {
  const isManifest = (name: string) =>
    name === 'package.json' || TOOLCHAINS.some(({ manifest }) => manifest.test(name));
  const isOwn = (file: string) => isManifest(path.posix.basename(file)) && !ASIDE.test(file);
  return listed.getOrInsertComputed(place, () => listFiles(place.folder, place.root).filter(isOwn));
}

export function toolchainsIn(place: Place): { toolchain: Toolchain; manifests: string[] }[] {
  return TOOLCHAINS.map((toolchain) => ({
    toolchain,
    manifests: manifestsIn(place).filter((file) => toolchain.manifest.test(path.posix.basename(file))),
  })).filter(({ manifests }) => manifests.length > 0);
}

export function isInstalled(program: string): boolean {
  return which.sync(program, { nothrow: true }) !== null;
}
