import { valueOf } from './flags.ts';
import type { Listing, Module } from './packages.ts';

/** Patterns such as `./...` pass over a folder of this name, and imports still find it. */
export const RUNTIME_FOLDER = '_redcheck';
export const RUNTIME_FLAGS = `-gcflags=.../${RUNTIME_FOLDER}=-dwarf=false`;

const GENERICS = '-lang=go1.18';

const joined = (...words: (string | false | undefined)[]) => words.filter(Boolean).join(' ');

/** The user's `build` flags, and after them those that take the place of any in `build` or in `GOFLAGS`. */
export function buildFlags(
  { modules, hidesDeadlocks }: Listing,
  build: string[],
  goFlags: string,
  instrumented: boolean,
): string[] {
  const own = [...goFlags.split(' '), ...build];
  const tags = [...(valueOf(own, 'tags')?.split(/[ ,]+/) ?? []), 'netgo', 'osusergo'];
  const ownCompiling = valueOf(own, 'gcflags')?.replace(/^[^-][^=]*=/, '');
  // The last pattern that matches a package counts, and one module's path may begin another's.
  const compiling = modules
    .toSorted((a, b) => a.path.length - b.path.length)
    .map(({ path, hasGenerics }) => {
      // Every error is wanted, with its place in the text as written. Switches use generics.
      const switching = instrumented && joined('-e -L', !hasGenerics && GENERICS);
      return `-gcflags=${path}/...=${joined(ownCompiling, '-dwarf=false', switching)}`;
    });
  return [
    ...build,
    ...(hidesDeadlocks ? [`-tags=${tags}`] : []),
    ...compiling,
    RUNTIME_FLAGS,
    `-ldflags=${joined(valueOf(own, 'ldflags'), '-s -w')}`,
    '-buildvcs=false',
  ];
}

/** Lets a test that calls `go build` compile the switches in a module that declares a Go without generics. */
export function goFlagsForTests(modules: Module[], goFlags: string): { GOFLAGS?: string } {
  const added = modules.filter(({ hasGenerics }) => !hasGenerics).map(({ path }) => `-gcflags=${path}/...=${GENERICS}`);
  return added.length > 0 ? { GOFLAGS: joined(goFlags, ...added) } : {};
}
