import type { Test } from '../../model/result.ts';
import { keyOf, oneLine, problemAt, type Requirement } from './ledger.ts';

/** The words in square brackets, of which one pair may hold several. Any of them could be an id. */
export function tagsIn(text: string): string[] {
  return (text.match(/\[[\p{L}\d][\p{L}\d._, -]{0,400}\]/gu) ?? []).flatMap((tag) => tag.slice(1, -1).split(/[, ]+/));
}

/** The file that a test's name starts with, as in `test/a.test.ts > title`. */
export function fileIn(name: string): string {
  return name.split(' > ')[0]!.replaceAll('\\', '/').replace(/^\.\//, '');
}

/** A name is a file, titles, or both. Suites' titles may be left out, and a suite's title names all its tests. */
export function isNamed({ file, titles }: Test, name: string): boolean {
  const parts = name.split(' > ');
  if (fileIn(name) === file) parts.shift();
  const own = titles.flatMap((title) => oneLine(title).split(' > '));
  let next = 0;
  return parts.every((part) => (next = own.indexOf(part, next) + 1) > 0);
}

const shapeOf = (id: string) =>
  id
    .replace(/\p{Lu}+/gu, 'A')
    .replace(/\p{Ll}+/gu, 'a')
    .replace(/\d+/g, '9');
const prefixOf = (id: string) => /^\p{L}+[._-](?=.*\d)/u.exec(keyOf(id))?.[0];

/** Tells a tag that looks like the ledger's ids but is none of them. Other words in brackets are left alone. */
export function strayTest(ledger: Requirement[]): (tag: string) => boolean {
  const ids = new Set(ledger.map(({ id }) => keyOf(id)));
  const looks = new Set(ledger.flatMap(({ id }) => (/^\p{L}.*\d/u.test(id) ? [shapeOf(id), prefixOf(id) ?? ''] : [])));
  return (tag) => !ids.has(keyOf(tag)) && (looks.has(shapeOf(tag)) || looks.has(prefixOf(tag) ?? '?'));
}

export function requireKnownTags(ledger: Requirement[], tests: Test[]): void {
  const isStray = strayTest(ledger);
  for (const { file, line = 1, titles } of tests) {
    const stray = tagsIn(titles.join(' ')).find(isStray);
    if (stray)
      throw problemAt(
        { file, line },
        `This test is tagged [${stray}], but the ledger has no such rule.`,
        'Correct the tag, or add the rule.',
      );
  }
}

/** Returns a function that gives a requirement's tests, and the names that it lists in vain. */
export function tier(tests: Test[]): (requirement: Requirement) => { tied: Set<Test>; missing: Requirement['tests'] } {
  const tagged = new Map<string, Test[]>();
  for (const test of tests) {
    for (const key of tagsIn(test.titles.join(' ')).map(keyOf)) tagged.set(key, [...(tagged.get(key) ?? []), test]);
  }
  return ({ id, tests: names }) => {
    const named = names.map(({ name }) => tests.filter((test) => isNamed(test, name)));
    return {
      tied: new Set([...(tagged.get(keyOf(id)) ?? []), ...named.flat()]),
      missing: names.filter((_, index) => named[index]!.length === 0),
    };
  };
}
