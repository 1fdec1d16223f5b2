import { types } from 'node:util';
import { fieldsOf, isElement, isPlain, temporalKindOf } from './sketch.ts';

const MOST = { values: 2000, depth: 6 };

/** Whole numbers move by one and others by a tenth, but never to zero or past it: that is a missing answer. */
function nearNumber(value: number, direction: number): number {
  if (!Number.isFinite(value)) return 1;
  if (!Number.isSafeInteger(value)) {
    const moved = value * (1 + direction / 10);
    return Number.isFinite(moved) && moved !== value ? moved : 1;
  }
  return Math.sign(value + direction) === Math.sign(value) ? value + direction : value + (value < 0 ? -1 : 1);
}

/** Upwards a text gains a character. Downwards its letters and digits become their neighbours, and it keeps its form. */
function nearText(text: string, direction: number): string {
  if (direction > 0 || text === '') return `${text}x`;
  return text.replace(/[a-z\d]/gi, (sign) => String.fromCharCode(sign.charCodeAt(0) + (/[zZ9fF]/.test(sign) ? -1 : 1)));
}

const DURATION_UNITS = ['days', 'hours', 'minutes', 'seconds', 'milliseconds', 'weeks', 'months', 'years'] as const;

/** Moves a value of Temporal by one of its own units. */
function nearTemporal(value: object, kind: string, direction: number): unknown {
  if (kind === 'Duration') {
    const duration = value as Temporal.Duration;
    const unit = DURATION_UNITS.find((name) => duration[name] !== 0) ?? 'milliseconds';
    return duration.with({ [unit]: duration[unit] + (duration.sign || 1) });
  }
  const date = value as Temporal.PlainDate;
  if (kind === 'PlainMonthDay') return date.with({ day: date.day === 1 ? 2 : date.day - 1 });
  return date.add({ [{ PlainDate: 'days', PlainYearMonth: 'months' }[kind] ?? 'milliseconds']: direction });
}

export function withAdded(value: unknown, added: string): unknown {
  if (typeof value === 'string' || Array.isArray(value)) return value.concat(added);
  return typeof value === 'object' && value !== null && isPlain(value) ? { ...value, [added]: 1 } : value;
}

/**
 * A copy in which every number, text and flag is a little wrong, and whatever was empty holds something. Instances
 * of classes and functions stay as they are unless `copiesInstances`, since a copy lacks their private state.
 */
export function nearMiss(whole: unknown, direction: 1 | -1, copiesInstances: boolean): unknown {
  let room = MOST.values;

  function near(value: unknown, depth: number): unknown {
    if (value === null || value === undefined) return 1;
    if (typeof value === 'boolean') return !value;
    if (typeof value === 'number') return nearNumber(value, direction);
    if (typeof value === 'bigint') return value + 1n;
    if (typeof value === 'string') return nearText(value, direction);
    if (typeof value === 'function' && copiesInstances) return value.bind(undefined);
    if (typeof value !== 'object' || depth > MOST.depth || --room < 0 || types.isProxy(value)) return value;
    const inner = (part: unknown) => near(part, depth + 1);
    // The value's own constructor keeps the copy in the realm that the test compares it in.
    const alike = (content: unknown) => Reflect.construct(value.constructor, [content]) as unknown;
    if (types.isDate(value)) return alike(value.getTime() + direction);
    const temporal = temporalKindOf(value);
    if (temporal) return nearTemporal(value, temporal, direction);
    if (types.isSet(value)) return alike(value.size > 0 ? [...value].map(inner) : ['x']);
    if (types.isMap(value)) return alike(value.size > 0 ? [...value].map(([k, v]) => [k, inner(v)]) : [['x', 1]]);
    if (Array.isArray(value)) return value.length > 0 ? value.map(inner) : value.concat('x');
    const isData = isPlain(value) ? !('$$typeof' in value) : copiesInstances && !isElement(value);
    if (!isData || types.isPromise(value)) return value;
    const fields = fieldsOf(value);
    const described = Object.getOwnPropertyDescriptors(value);
    for (const [key, part] of fields) described[key]!.value = inner(part);
    if (fields.every(([, part]) => typeof part === 'function')) described.x = { value: 1, enumerable: true };
    // Downwards, an instance of a subclass becomes one of its base class, as a sibling would be.
    const prototype: object | null = Object.getPrototypeOf(value);
    const isDemoted = direction < 0 && depth === 0 && prototype && !isPlain(prototype);
    return Object.create(isDemoted ? Object.getPrototypeOf(prototype) : prototype, described);
  }

  try {
    return near(whole, 0);
  } catch {
    return whole;
  }
}
