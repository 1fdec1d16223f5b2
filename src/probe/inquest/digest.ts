import { Stream } from 'node:stream';
import { types } from 'node:util';
import { isElement, isPlain, temporalKindOf } from '../sketch.ts';

const { getOwnPropertyDescriptor, ownKeys } = Reflect;
const { imul } = Math;
const { isArray } = Array;
const { isArrayBufferView, isDate, isMap, isNativeError, isProxy, isRegExp, isSet } = types;

const LONGEST_TEXT = 4000;
const DEEPEST = 40;
/** What React hangs on an element for its own use. It leads to the whole tree, timings included. */
const BOOKKEEPING = /^_(?:owner|store|self|source|debug)/;
/** The parts of a request, response or socket that hold ports and times, which differ in every run. */
const PLUMBING = /^(?:_|Symbol\(|(?:rawHeaders|headers|socket|client|server|parser|req|res|log|id)$)/;

export function mix(digest: number, part: number): number {
  const mixed = imul(digest ^ part, 0x5bd1e995) + 0x9e3779b9;
  return mixed ^ (mixed >>> 15);
}

function digestText(text: string, digest = 1): number {
  const end = text.length < LONGEST_TEXT ? text.length : LONGEST_TEXT;
  for (let index = 0; index < end; index++) digest = imul(digest ^ text.charCodeAt(index), 0x01000193);
  return mix(digest, text.length);
}

/** Boils values down to numbers, equal for values that an assertion would call equal. It runs no getter. */
export class Digester {
  /** Something was met that a digest does not show in full: a function, an instance, or too much data. */
  partial = false;
  /** How many elements and fields it has met. */
  size = 0;
  readonly #room: number;
  #ancestors: object[] = [];

  constructor(room: number) {
    this.#room = room;
  }

  of(value: unknown): number {
    switch (typeof value) {
      case 'string':
        return digestText(value);
      case 'number':
        return (value | 0) === value ? mix(2, value) : digestText(String(value), 2);
      case 'object':
      case 'function':
        return value === null ? 3 : this.#guarded(value);
      default:
        return digestText(String(value), 4);
    }
  }

  #guarded(value: object): number {
    const cycle = this.#ancestors.indexOf(value);
    if (cycle >= 0) return mix(5, cycle);
    if (this.#ancestors.length > DEEPEST || isProxy(value)) return this.#unseen();
    this.#ancestors.push(value);
    try {
      return this.#object(value);
    } catch {
      return this.#unseen();
    } finally {
      this.#ancestors.pop();
    }
  }

  #object(value: object): number {
    if (isArray(value)) return this.#list(value, 6);
    if (typeof value === 'function') {
      const { mock } = ('_isMockFunction' in value ? value : {}) as { mock?: { calls: unknown[] } };
      return mix(this.#unseen(), this.of(mock?.calls));
    }
    if (isPlain(value)) return this.#fields(value, 7);
    if (isDate(value)) return mix(8, this.of(value.getTime()));
    if (isRegExp(value)) return digestText(String(value), 9);
    if (isMap(value) || isSet(value) || isArrayBufferView(value)) return this.#list(value as Iterable<unknown>, 10);
    if (isNativeError(value)) return this.#fields(value, digestText(`${value.name} ${value.message}`));
    const kind = String(value.constructor?.name);
    if (kind === 'URL' || kind === 'URLSearchParams' || temporalKindOf(value)) return digestText(String(value), 11);
    this.partial = true;
    if (isElement(value) || kind === 'Timer' || kind === 'Timeout') return digestText(kind);
    return this.#fields(value, digestText(kind), value instanceof Stream ? PLUMBING : undefined);
  }

  #list(items: Iterable<unknown>, digest: number): number {
    for (const item of items) {
      if (++this.size > this.#room) return mix(digest, this.#unseen());
      digest = mix(digest, this.of(item));
    }
    return digest;
  }

  /** The parts are added, so that the order of the keys does not count. */
  #fields(record: object, digest: number, skipped?: RegExp): number {
    for (const key of ownKeys(record)) {
      const field = getOwnPropertyDescriptor(record, key)!;
      if (!field.enumerable || skipped?.test(String(key))) continue;
      if (++this.size > this.#room) return mix(digest, this.#unseen());
      const name = String(key);
      const isHidden = field.get !== undefined || (name[0] === '_' && BOOKKEEPING.test(name));
      digest = (digest + mix(digestText(name), isHidden ? this.#unseen() : this.of(field.value))) | 0;
    }
    return digest;
  }

  #unseen(): number {
    this.partial = true;
    return 0;
  }
}

/** How a call ended. */
export interface Ending {
  threw: boolean;
  value: unknown;
}

const ROOM = { result: 2000, operands: 500 };

/** All that a caller can see of a call afterwards. `whole` if the digest leaves nothing out. */
export function digestCall(
  { threw, value }: Ending,
  operands: unknown[],
): { digest: number; whole: boolean; size: number } {
  const [result, rest] = [new Digester(ROOM.result), new Digester(ROOM.operands)];
  let digest = mix(Number(threw), result.of(value));
  for (const operand of operands) if (typeof operand === 'object') digest = mix(digest, rest.of(operand));
  return { digest, whole: !result.partial && !rest.partial, size: result.size + rest.size };
}
