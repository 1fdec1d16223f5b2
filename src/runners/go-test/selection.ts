import type { Position } from '../../model/trial.ts';

/** Go makes the names in a package unique, and runs subtests in any order that a map gives, so a name is the position. */
export function positionOf(name: string): Position {
  return name.replaceAll('%', '%25').replaceAll('.', '%2E').replaceAll('/', '.');
}

export function nameAt(position: Position): string {
  return position.replaceAll('.', '/').replaceAll('%2E', '.').replaceAll('%25', '%');
}

/** The test and those that it lies in, itself first. */
export function lineage(name: string): string[] {
  return name.split('/').map((_, dropped, all) => all.slice(0, all.length - dropped).join('/'));
}

/** `testing` compiles each alternative anew for every test, so past this many the whole top-level tests are quicker. */
const MOST_ALTERNATIVES = 12;
/** Windows allows a command line 32,767 characters. */
const MOST_CHARACTERS = 16_000;

const literal = (text: string) => text.replaceAll(/[\\.+*?()|[\]{}^$]/g, '\\$&');

/** A pattern for `-test.run` or `-test.skip` that matches just these tests, with their subtests. */
export function exactly(names: string[]): string {
  return names
    .map((name) =>
      name
        .split('/')
        .map((level) => `^${literal(level)}$`)
        .join('/'),
    )
    .join('|');
}

/** A pattern that matches at least these tests. */
export function atLeast(names: string[]): string {
  const tops = new Set(names.map((name) => literal(name.split('/')[0]!)));
  const pattern = names.length > MOST_ALTERNATIVES ? `^(${[...tops].join('|')})$` : exactly(names);
  return pattern.length > MOST_CHARACTERS ? '' : pattern;
}
