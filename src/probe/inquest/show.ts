import { types } from 'node:util';
import { isDate } from './data.ts';
import { isPlain, temporalKindOf } from '../sketch.ts';

/** How much of a call is written: little of one that a test made, and enough to paste of one that is suggested. */
export const BRIEFLY = { text: 48, call: 90 };
export const IN_FULL = { text: 200, call: 300 };
type Limits = typeof BRIEFLY;

export const HIDDEN = '<hidden>';
const SECRET_KEY = /pass(?:word|wd|phrase)|secret|token|api.?key|private.?key|credential|authorization|cookie/i;
/** Keys and tokens by their prefix, the password of a URL, a named secret, and long runs of mixed letters and digits. */
const SECRET_TEXT = new RegExp(
  [
    String.raw`-----BEGIN [^]*`,
    String.raw`\b(?:[sr]k[-_]|gh[pousr]_|github_pat_|xox[a-z]-|AKIA|eyJ|npm_|glpat-)[\w.-]{10,}`,
    String.raw`(?<=://[^/:@\s]{0,64}:)[^/@\s]{8,}(?=@)`,
    String.raw`(?<=(?:Bearer |Basic |(?:password|secret|token|key)=))[^\s&]{8,}`,
    String.raw`(?=[\w+=-]{0,40}\d)(?=[\w+=-]{0,40}[A-Za-z])[A-Za-z\d+=]{24,}`,
  ].join('|'),
  'g',
);
/** All that is invisible or steers a terminal, but for the plain space. */
const UNPRINTABLE = /(?! )[\p{C}\p{Z}]/gu;
/** A key that cannot follow a dot. */
const ODD_KEY = /\.([\w$]*[-:/ ][-\w$:/ ]*)(?=\.|$)/g;
const LONG_RUN = 12;

function escaped(character: string): string {
  return character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** A run of a few characters, as a search makes them, keeps nothing secret. */
const hidden = (text: string) => (new Set(text).size < 5 ? text : HIDDEN);
const quoted = (text: string) => JSON.stringify(text).replace(UNPRINTABLE, escaped);
const clipped = (text: string, most: number) =>
  text.length > most ? `${text.slice(0, most - 1).replace(/[\uD800-\uDBFF]$/, '')}…` : text;

function showText(text: string, limits: Limits): string {
  if (text.length > LONG_RUN && text === text[0]!.repeat(text.length))
    return `${quoted(text[0]!)}.repeat(${text.length})`;
  return quoted(clipped(text.slice(0, 2 * limits.text + 100).replace(SECRET_TEXT, hidden), limits.text));
}

/** Stops writing once the text is too long, so the size of a value does not matter. */
function showEach<Item>(items: Item[], room: number, show: (item: Item, room: number) => string): string {
  const shown: string[] = [];
  for (const item of items) {
    const text = room > 0 ? show(item, room - 4) : '…';
    shown.push(text);
    if (room <= 0) break;
    room -= text.length + 2;
  }
  return shown.join(', ');
}

const ownField = (value: object, key: string): unknown => Object.getOwnPropertyDescriptor(value, key)?.value;

/** React's own fields would take up all the room. */
function showElement(type: unknown): string {
  const name = typeof type === 'function' ? ownField(type, 'name') : type;
  return `<${typeof name === 'string' && /^[\w$-]{1,40}$/.test(name) ? name : 'Element'} />`;
}

function show(value: unknown, room: number, limits: Limits): string {
  if (typeof value === 'string') return showText(value, limits);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function' || typeof value === 'symbol') return `<${typeof value}>`;
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value);
  if (types.isProxy(value)) return '<object>';
  if (isDate(value)) return `new Date(${Number.isNaN(value.getTime()) ? 'NaN' : quoted(value.toISOString())})`;
  const temporal = temporalKindOf(value);
  if (temporal) return `Temporal.${temporal}.from(${quoted(String(value))})`;
  if (Array.isArray(value)) {
    const isRun = value.length > LONG_RUN && value.every((item) => item === value[0]);
    if (isRun) return `Array(${value.length}).fill(${show(value[0], room - 20, limits)})`;
    return `[${showEach(value, room, (item, left) => show(item, left, limits))}]`;
  }
  if (!isPlain(value)) return `<${String(value.constructor?.name).replace(/[^\w$]/g, '') || 'object'}>`;
  if (typeof ownField(value, '$$typeof') === 'symbol' && 'props' in value) return showElement(ownField(value, 'type'));
  const fields = showEach(Object.keys(value), room, (key, left) => {
    const field = Object.getOwnPropertyDescriptor(value, key)!;
    const isSecret = typeof field.value === 'string' && field.value !== '' && SECRET_KEY.test(key);
    const name = key === '__proto__' ? `["${key}"]` : /^[A-Za-z_$][\w$]{0,22}$/.test(key) ? key : showText(key, limits);
    return `${name}: ${field.get ? '<getter>' : show(isSecret ? HIDDEN : field.value, left, limits)}`;
  });
  return fields ? `{ ${fields} }` : '{}';
}

/** A call as one short, inert line of source text, without what looks like a secret. */
export function showCall(callee: string, values: unknown[], limits: Limits): string {
  const list = showEach(values, limits.call, (value, room) => show(value, room, limits));
  const name = callee.replace(ODD_KEY, (_, key: string) => `[${JSON.stringify(key)}]`);
  return `${clipped(name.replace(UNPRINTABLE, escaped), 60)}(${clipped(list, limits.call)})`;
}
