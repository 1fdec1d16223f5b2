import { Problem } from '../model/problem.ts';

/** The mutants whose ids start so. Reports print an id in brackets, and people copy them along. */
export function withId<Item extends { id: string }>(mutants: Item[], given: string): Item[] {
  const prefix = given
    .trim()
    .replace(/^\[(.*)\]$/, '$1')
    .toLowerCase();
  const matches = mutants.filter(({ id }) => id.startsWith(prefix));
  const exact = matches.find(({ id }) => id === prefix);
  return exact ? [exact] : matches;
}

/** Nothing if no id starts so. Throws a `Problem` if several do. */
export function mutantNamed<Item extends { id: string }>(mutants: Item[], given: string): Item | undefined {
  const matches = withId(mutants, given);
  if (matches.length < 2) return matches[0];
  const some = matches.slice(0, 5).map(({ id }) => id);
  const cause = `${matches.length} mutants have an id that starts with "${given}".`;
  throw new Problem('usage', cause, `Give more of it, as in ${some.join(', ')}.`);
}
