import { types } from 'node:util';
import type { Sketch } from '../model/trace.ts';

const MOST = { values: 150, depth: 6, characters: 400 };

const { getOwnPropertyDescriptor, getPrototypeOf, keys } = Object;
const { isDate, isMap, isNativeError, isProxy, isSet } = types;
const timeOf = Function.prototype.call.bind(Date.prototype.getTime) as (date: Date) => number;

export function isPlain(value: object): boolean {
  const prototype: unknown = getPrototypeOf(value);
  return prototype === null || getPrototypeOf(prototype) === null;
}

export function isElement(value: object): boolean {
  return 'nodeType' in value && 'ownerDocument' in value;
}

/** `PlainDate`, `Duration` and so on for a value of Temporal, which shows its state only through its methods. */
export function temporalKindOf(value: object): string | undefined {
  const tag: unknown = getOwnPropertyDescriptor(getPrototypeOf(value) ?? {}, Symbol.toStringTag)?.value;
  return typeof tag === 'string' ? /^Temporal\.(\w+)$/.exec(tag)?.[1] : undefined;
}

/** Getters are passed over, since looking must change nothing. */
export function fieldsOf(value: object, most = Infinity): [string, unknown][] {
  return keys(value)
    .slice(0, most)
    .flatMap((key): [string, unknown][] => {
      const field = getOwnPropertyDescriptor(value, key)!;
      return 'value' in field ? [[key, field.value]] : [];
    });
}

function shortened(text: string): string {
  const half = MOST.characters / 2;
  return text.length <= MOST.characters ? text : `${text.slice(0, half)}…${text.length}…${text.slice(-half)}`;
}

function outline(value: unknown): Sketch & { contents?: [string, unknown][] } {
  if (value === null || value === undefined) return { kind: 'nothing', value: `${value}` };
  if (typeof value === 'boolean') return { kind: 'boolean', value: `${value}` };
  if (typeof value === 'number' || typeof value === 'bigint') return { kind: 'number', value: `${value}` };
  if (typeof value === 'function') return { kind: 'function', value: '' };
  if (typeof value !== 'object') return { kind: 'text', value: shortened(String(value)) };
  if (isProxy(value)) return { kind: 'instance', value: 'Proxy' };
  if (isDate(value)) return { kind: 'date', value: `${timeOf(value)}` };
  if (temporalKindOf(value)) return { kind: 'text', value: String(value) };
  if (Array.isArray(value) || isSet(value) || isMap(value)) {
    const items = Array.isArray(value) ? value : [...value];
    return { kind: 'list', value: `${items.length}`, contents: fieldsOf(items.slice(0, MOST.values)) };
  }
  if (isElement(value)) return { kind: 'element', value: '' };
  const contents = fieldsOf(value, MOST.values);
  // An object that inherits from a bare one is no literal, though it has no class to name either.
  const isBare = getPrototypeOf(value) !== null && !('constructor' in value);
  if (isBare) return { kind: 'instance', value: 'no class', contents };
  if (isPlain(value)) return { kind: 'record', value: '', contents };
  if (isNativeError(value)) contents.push(['message', value.message]);
  return { kind: 'instance', value: String(getPrototypeOf(value).constructor?.name), contents };
}

export function sketch(whole: unknown): Sketch {
  let room = MOST.values;
  function draw(value: unknown, depth: number): Sketch {
    const { contents, ...drawn } = outline(value);
    if (!contents || depth >= MOST.depth || room <= 0) return drawn;
    room -= contents.length;
    return { ...drawn, parts: Object.fromEntries(contents.map(([key, part]) => [key, draw(part, depth + 1)])) };
  }
  try {
    return draw(whole, 0);
  } catch {
    return { kind: 'instance', value: '' };
  }
}
