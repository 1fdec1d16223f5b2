import type { Test } from '../../model/result.ts';
import type { Codebase } from './codebase.ts';
import { keyOf, oneLine, problemAt, type Requirement } from './ledger.ts';

/** The words in square brackets, of which one pair may hold several. Any of them could be an id. */
export function tagsIn(text: string): string[] {
  // Some runners write a title's spaces as underscores.
  return (text.match(/\[[\p{L}\d][\p{L}\d._, -]{0,400}\]/gu) ?? []).flatMap((tag) =>
    tag.slice(1, -1).split(/,_|[, ]+/),
  );
}

/** Outside brackets, an id must look like no ordinary word: `REQ-12` and `REQ12`, but not `login` or `a1`. */
const PLAIN_ID = /^(?:\p{L}+[._-].*\d|\p{Lu}{2,}\d)/u;
/** An underscore may part two words or lie inside an id, which is taken to have no more than this many. */
const MOST_UNDERSCORES = 3;

/** The keys of all the ids that a text may mention, in brackets or not. */
export function keysIn(text: string): Set<string> {
  const words = (text.match(/[\p{L}\d._-]+/gu) ?? []).filter((word) => word.length <= 400 && /\d/.test(word));
  const plain = words.flatMap((word) => {
    const pieces = word.replace(/[.-]+(?=_|$)/g, '').split('_');
    return pieces.flatMap((_, first) =>
      pieces
        .slice(first, first + MOST_UNDERSCORES + 1)
        .map((__, more) => pieces.slice(first, first + more + 1).join('_')),
    );
  });
  return new Set([...tagsIn(text), ...plain.filter((word) => PLAIN_ID.test(word))].map(keyOf));
}

type Labels = Pick<Codebase, 'labelsAt'>;

const labelsOf = ({ file, line }: Test, { labelsAt }: Labels) =>
  line === undefined ? '' : labelsAt(file, line).join(' ');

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

export function requireKnownTags(ledger: Requirement[], tests: Test[], labels: Labels): void {
  const isStray = strayTest(ledger);
  // Comments and traits also cite tickets, so there only the ledger's own prefixes count.
  const prefixes = new Set(ledger.flatMap(({ id }) => prefixOf(id) ?? []));
  for (const test of tests) {
    const { file, line = 1, titles } = test;
    const labelled = tagsIn(labelsOf(test, labels)).filter((tag) => prefixes.has(prefixOf(tag) ?? ''));
    const stray = [...tagsIn(titles.join(' ')), ...labelled].find(isStray);
    if (stray)
      throw problemAt(
        { file, line },
        `This test is tagged [${stray}], but the ledger has no such rule.`,
        'Correct the tag, or add the rule.',
      );
  }
}

/** Returns a function that gives a requirement's tests, and the names that it lists in vain. */
export function tier(
  tests: Test[],
  labels: Labels,
): (requirement: Requirement) => { tied: Set<Test>; missing: Requirement['tests'] } {
  const tagged = new Map<string, Test[]>();
  for (const test of tests) {
    for (const key of keysIn(`${test.titles.join(' ')} ${labelsOf(test, labels)}`))
      tagged.getOrInsert(key, []).push(test);
  }
  return ({ id, tests: names }) => {
    const named = names.map(({ name }) => tests.filter((test) => isNamed(test, name)));
    return {
      tied: new Set([...(tagged.get(keyOf(id)) ?? []), ...named.flat()]),
      missing: names.filter((_, index) => named[index]!.length === 0),
    };
  };
}
