import type { Hints } from '../../model/cause.ts';
import { ELEMENT, isDate, partsOf, without, type Data, type Fields, type Part } from './data.ts';
import { mix } from './digest.ts';

const { isArray } = Array;

const LONGEST = 300;
const DAY = 86_400_000;
const TEXTS = ['', '%20', '%41', '%C3%A9', ...' xA01/.-_,?#%&+=:@<"\\\né\u{1F600}'];
const NUMBERS = [0, 1, -1, 2, 10, 100, 0.5];
const TYPE_NAMES = new Set<Data>(['string', 'number', 'boolean', 'object']);
const ABSENT: Data[] = [undefined, null];

/** Runs of letters and digits, and each other character on its own. */
export const wordsOf = (text: string): string[] => text.match(/[\p{L}\d]+|[^]/gu) ?? [''];

/** Makes arguments near given ones, out of what the source and the tests' other calls offer. Always the same ones. */
export class Variations {
  readonly #texts: string[][];
  readonly #numbers: number[][];
  readonly #keys: string[][];
  /** What the tests passed under each index or field name. */
  readonly #seen = new Map<string | number, Data[]>();
  /** The function looks at the types of its values, so it is meant for more than one. */
  readonly #asksTypes: boolean;
  #state = 1;
  #daring = false;

  constructor({ values, keys }: Hints, examples: Data[][]) {
    const filled = <Item>(rings: Item[][]) => rings.filter((ring) => ring.length > 0);
    const textOf = (value: string | number) => {
      if (typeof value === 'string') return [value];
      // Code that reads text by its character codes names them as numbers.
      const isCode = Number.isInteger(value) && value > 8 && value < 0x10ffff;
      return isCode ? [value, value - 1, value + 1].map((code) => String.fromCodePoint(code)) : [];
    };
    this.#texts = filled([...values.map((ring) => ring.flatMap(textOf)), TEXTS]);
    this.#numbers = filled([...values.map((ring) => ring.filter((value) => typeof value === 'number')), NUMBERS]);
    this.#keys = filled(keys);
    this.#asksTypes = values[1]?.some((value) => TYPE_NAMES.has(value)) ?? false;
    for (const { key, value } of examples.flatMap(partsOf))
      if (!ABSENT.includes(value) && !this.#seen.get(key)?.push(value)) this.#seen.set(key, [value]);
  }

  below(count: number): number {
    this.#state = mix(this.#state, 0x2545f491);
    return (this.#state >>> 4) % count;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)]!;
  }

  /** One change. Only a `daring` one gives a part a type that no test gave it. */
  of(values: Data[], daring: boolean): Data[] {
    this.#daring = daring;
    const parts = partsOf(values);
    if (parts.length === 0 || this.below(12) === 0) return this.#otherCount(values);
    // Outer parts come first, and matter more.
    const part = parts[this.below(this.below(2) ? parts.length : Math.min(parts.length, values.length))]!;
    return part.replaced(this.#other(part));
  }

  #otherCount(values: Data[]): Data[] {
    const known = this.#seen.get(values.length);
    if (known && this.below(3) > 0) return [...values, this.pick(known)];
    if (!this.#daring) return values;
    return known || this.below(2) ? values.slice(0, -1) : [...values, this.#invented()];
  }

  #other({ value, key }: Part): Data {
    const roll = this.below(12);
    const known = this.#seen.get(key);
    if (value === undefined || value === null)
      return known ? this.pick(known) : this.#daring ? this.#invented() : value;
    if (roll === 0) {
      const other = this.pick(known ?? [value]);
      return typeof other === typeof value ? other : value;
    }
    if (roll === 1 && this.#daring) return typeof value === 'number' ? undefined : this.pick(ABSENT);
    if (roll === 2 && this.#daring && this.#asksTypes) return this.#invented();
    if (typeof value === 'string') return this.#otherText(value, key).slice(0, LONGEST + value.length);
    if (typeof value === 'number') return this.#otherNumber(value);
    if (typeof value === 'boolean') return !value;
    if (typeof value === 'bigint') return BigInt(Math.trunc(this.#number())) + (this.below(2) ? value : 0n);
    if (isDate(value)) return new Date(value.getTime() + this.pick([1, -1]) * this.pick([1, DAY]) * this.#number());
    if (isArray(value)) return this.#otherList(value);
    return this.#otherFields(value);
  }

  /** Each ring is a little likelier than the next. */
  #near<Item>(rings: Item[][]): Item {
    let ring = 0;
    while (ring < rings.length - 1 && this.below(5) < 3) ring += 1;
    return this.pick(rings[ring]!);
  }

  #text(): string {
    const text = this.#near(this.#texts);
    return this.below(5) === 0 ? text + this.#near(this.#texts) : text;
  }

  #number(): number {
    return this.#near(this.#numbers) + this.pick([0, 0, 1, -1]);
  }

  #length(): number {
    return Math.min(LONGEST, Math.abs(Math.trunc(this.#number())));
  }

  #invented(): Data {
    const makers = [
      () => this.below(2) === 0,
      () => this.#text(),
      () => this.#number(),
      () => this.#otherFields({}),
      () => (this.below(2) ? [] : [this.#text()]),
    ];
    return this.pick(makers)();
  }

  #otherNumber(value: number): number {
    const hint = this.#number();
    return (
      this.pick([hint, hint, value + 1, value - 1, -value, value * 2, value + 0.5, value + hint, value * hint]) + 0
    );
  }

  #otherText(text: string, key: string | number): string {
    const words = wordsOf(text);
    const at = this.below(words.length);
    const spliced = (count: number, ...added: string[]) => words.toSpliced(at, count, ...added).join('');
    switch (this.below(18)) {
      case 0:
      case 1:
        return this.#text();
      case 2:
      case 3:
        return this.#text() + text;
      case 4:
      case 5:
        return text + this.#text();
      case 6:
      case 7:
        return spliced(0, this.#text());
      case 8:
      case 15:
        return spliced(1, this.#text());
      case 9:
        return spliced(1 + this.below(2));
      case 10:
        return (this.below(2) ? words.slice(0, at) : words.slice(at)).join('');
      case 11:
        return spliced(0, ...words.slice(at, at + 1 + this.below(3)));
      case 12:
        return this.pick([text.toUpperCase(), text.toLowerCase(), spliced(1, words[at]!.toUpperCase())]);
      case 13: {
        const other = this.pick(this.#seen.get(key) ?? ['']);
        const cut = typeof other === 'string' ? other.slice(this.below(other.length + 1)) : '';
        return words.slice(0, at + 1).join('') + cut;
      }
      case 14: {
        const digits = words.map((word, index) => (/^\d+$/.test(word) ? index : -1)).filter((index) => index >= 0);
        const index = digits.length > 0 ? this.pick(digits) : at;
        return words.with(index, String(this.#otherNumber(Number(words[index]) || 0))).join('');
      }
      case 16:
        return spliced(
          1,
          words[at]!.replace(/^[ -~]/, (first) => `%${first.charCodeAt(0).toString(16)}`),
        );
      default: {
        const length = this.#length();
        return length > 2 * text.length ? 'x'.repeat(length) : text.slice(0, length).padEnd(length, 'x');
      }
    }
  }

  #otherList(items: Data[]): Data[] {
    if (items.length === 0) return [this.#invented()];
    const at = this.below(items.length);
    const item = items[at];
    const makers = [
      () => items.toSpliced(at, 1),
      () => items.slice(0, this.below(2)),
      () => items.toReversed(),
      () => [...items, item],
      () => items.toSpliced(this.below(items.length + 1), 0, this.#other({ value: item, key: ELEMENT } as Part)),
      () => Array.from({ length: this.#length() }, (_, index) => (items.length > 4 ? items[index] : undefined) ?? item),
    ];
    return this.pick(makers)();
  }

  #otherFields(fields: Fields): Fields {
    const names = Object.keys(fields);
    const roll = this.below(4);
    if (roll === 0 && names.length > 0 && this.#daring) return without(fields, this.pick(names));
    const key = roll === 1 || this.#keys.length === 0 ? this.#text() : this.#near(this.#keys);
    const known = this.#seen.get(key) ?? (roll === 1 && names.length > 0 ? Object.values(fields) : undefined);
    if (key in fields && !this.#daring) return fields;
    return { ...fields, [key]: known ? this.pick(known) : this.below(2) ? this.below(2) === 0 : this.#invented() };
  }
}
