import { types } from 'node:util';
import type { Realm } from '../clock.ts';
import { isPlain } from '../sketch.ts';

/** Values that can be copied, varied and written as a literal. */
export type Data = undefined | null | boolean | number | bigint | string | Date | Data[] | Fields;
export interface Fields {
  [key: string]: Data;
}

const { defineProperty, getOwnPropertyDescriptor, keys } = Object;
const { isArray } = Array;
const { ownKeys } = Reflect;
const OwnDate = Date;

const LARGEST = { parts: 400, text: 4000 };
const NOT_DATA = Symbol('not data');

export const isPrimitive = (value: unknown) => Object(value) !== value;
export const isDate = (value: unknown): value is Date => typeof value === 'object' && types.isDate(value);

export function isFields(value: Data): value is Fields {
  return typeof value === 'object' && value !== null && !isArray(value) && !isDate(value);
}

/** Plain assignment would take `__proto__` for the prototype. */
function put(fields: Fields, key: string, value: Data): void {
  if (key === '__proto__') defineProperty(fields, key, { value, enumerable: true, writable: true, configurable: true });
  else fields[key] = value;
}

/** A copy of a call's arguments, or nothing unless all of them are plain data of modest size. */
export function captured(values: unknown[]): Data[] | undefined {
  let room = LARGEST.parts;
  function copy(value: unknown): Data {
    if (--room < 0 || typeof value === 'function' || typeof value === 'symbol') throw NOT_DATA;
    if (typeof value === 'string' && value.length > LARGEST.text) throw NOT_DATA;
    if (typeof value !== 'object' || value === null) return value as Data;
    if (types.isProxy(value)) throw NOT_DATA;
    if (isDate(value)) return new OwnDate(value.getTime());
    if (isArray(value) && value.length <= room) return [...value].map(copy);
    if (!isPlain(value)) throw NOT_DATA;
    const fields: Fields = {};
    for (const key of ownKeys(value)) {
      const field = getOwnPropertyDescriptor(value, key)!;
      if (typeof key === 'symbol' || !field.enumerable || !('value' in field)) throw NOT_DATA;
      put(fields, key, copy(field.value));
    }
    return fields;
  }
  try {
    return values.map(copy);
  } catch {
    return undefined;
  }
}

/** A fresh copy made of a realm's own arrays and objects, so that `instanceof` holds there. */
export function revived(value: Data, realm: Realm): Data {
  if (typeof value !== 'object' || value === null) return value;
  if (isDate(value)) return new realm.Date(value.getTime());
  if (isArray(value)) return realm.Array.from(value, (item) => revived(item, realm));
  const fields = new realm.Object() as Fields;
  for (const key of keys(value)) put(fields, key, revived(value[key], realm));
  return fields;
}

export const ELEMENT = -1;

/** A part of a call's arguments, and the way to a copy of them with something else in its place. */
export interface Part {
  value: Data;
  /** The number of the argument, the name of the field, or `ELEMENT`. */
  key: string | number;
  replaced(value: Data): Data[];
}

/** Every argument, element and field, the outer ones first. */
export function partsOf(values: Data[]): Part[] {
  const parts: Part[] = [];
  function addParts(whole: Data, replaced: Part['replaced']): void {
    if (isArray(whole)) {
      whole.forEach((value, index) => {
        const key = whole === values ? index : ELEMENT;
        parts.push({ value, key, replaced: (other) => replaced(whole.with(index, other)) });
      });
    } else if (isFields(whole)) {
      for (const key of keys(whole))
        parts.push({ value: whole[key], key, replaced: (other) => replaced({ ...whole, [key]: other }) });
    }
  }
  addParts(values, (other) => other as Data[]);
  for (const { value, replaced } of parts) addParts(value, replaced);
  return parts;
}

export function without(fields: Fields, key: string): Fields {
  const { [key]: _, ...rest } = fields;
  return rest;
}
