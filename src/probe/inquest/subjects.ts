import { types } from 'node:util';
import type { Tap } from '../switchboard-api.ts';

const { apply, construct, defineProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;
const textOf = Function.prototype.call.bind(Function.prototype.toString) as (value: Function) => string;

/** Objects with more members than this are data, and are not looked through for functions. */
const MOST_MEMBERS = 300;

/** A function of the mutated code. */
export interface Subject {
  target: Function;
  /** As a test would call it. Empty until its module has loaded. */
  name: string;
  /** The same in every load of the modules. */
  id: string;
  exported: boolean;
  /** It was declared with its module, and needs neither an instance nor the variables of another call. */
  standalone: boolean;
}

export interface Invocation {
  subject: Subject;
  receiver: unknown;
  values: unknown[];
  constructs: boolean;
}

type Observer = (invocation: Invocation, proceed: () => unknown) => unknown;
type Naming = Omit<Subject, 'target' | 'id'> & { module?: number };

const isObject = (value: unknown): value is object =>
  (typeof value === 'object' && value !== null) || typeof value === 'function';

/** `list.map(f)` also passes an index and the list, which a function of one parameter was never meant to get. */
function meant(target: Function, values: unknown[]): unknown[] {
  const [item, index, list] = values;
  const isMapped = values.length === 3 && typeof index === 'number' && Array.isArray(list) && list[index] === item;
  return isMapped && target.length === 1 ? [item] : values;
}

/** The functions of one load of the mutated modules, each in a wrapper through which its calls can be watched. */
export class Subjects implements Tap {
  /** Of the first load, where tests load a module again. */
  readonly byId = new Map<string, Subject>();
  /** The names of the standalone ones. */
  readonly names = new Set<string>();
  readonly #observer: Observer | undefined;
  /** By the function and by its wrapper. */
  readonly #known = new WeakMap<Function, { subject: Subject; wrapper: Function }>();
  readonly #visited = new WeakSet<object>();

  readonly #traps: ProxyHandler<Function> = {
    apply: (target, receiver, values) =>
      this.#watched(target, { receiver, values: meant(target, values), constructs: false }, () =>
        apply(target, receiver, values),
      ),
    construct: (target, values, made) =>
      this.#watched(target, { receiver: undefined, values, constructs: true }, () =>
        construct(target, values, made === this.#known.get(target)!.wrapper ? target : made),
      ) as object,
  };

  /** With no observer, the functions are only named. */
  constructor(observer?: Observer) {
    this.#observer = observer;
  }

  wrap<Value>(value: Value): Value {
    if (typeof value !== 'function') return value;
    if (!this.#known.has(value)) {
      const text = textOf(value);
      // A private static member is not found through a wrapper.
      if (!text.includes('__rc') || /\bstatic (?:\w+ )?#/.test(text)) return value;
      const subject = { target: value, name: '', id: '', exported: false, standalone: false };
      const entry = { subject, wrapper: this.#observer ? new Proxy(value, this.#traps) : value };
      this.#known.set(value, entry).set(entry.wrapper, entry);
    }
    return this.#known.get(value)!.wrapper as Value;
  }

  loaded(module: number, exported: object, others: object, commonJs?: { exports: unknown } | false): void {
    const adoptAll = (bindings: object, isExported: boolean) => {
      for (const [name, value] of Object.entries(bindings))
        this.#adopt(value, { module, name, exported: isExported, standalone: true });
    };
    adoptAll(exported, true);
    if (commonJs) {
      const main = this.wrap(commonJs.exports);
      if (main !== commonJs.exports) commonJs.exports = main;
      const name = typeof main === 'function' ? main.name || 'exports' : '';
      this.#adopt(main, { module, name, exported: true, standalone: true });
    }
    adoptAll(others, false);
  }

  /** Wraps the closures that a call hands to a test, as a factory does. */
  handedOut(value: unknown, maker: string): unknown {
    const wrapped = typeof value === 'function' && !value.prototype ? this.wrap(value) : value;
    const name = typeof value === 'function' ? `${maker}(…)` : '';
    if (!Array.isArray(value)) this.#adopt(wrapped, { name, exported: false, standalone: false });
    return wrapped;
  }

  /** The wrappers stay, and only pass calls on. */
  stopWatching(): void {
    delete this.#traps.apply;
    delete this.#traps.construct;
  }

  #watched(target: Function, call: Omit<Invocation, 'subject'>, proceed: () => unknown): unknown {
    const { subject } = this.#known.get(target)!;
    return subject.name ? this.#observer!({ subject, ...call }, proceed) : proceed();
  }

  /** Names a function, and wraps and names the functions that it or an object holds. */
  #adopt(value: unknown, naming: Naming, depth = 0): void {
    if (!isObject(value)) return;
    const subject = typeof value === 'function' ? this.#known.get(value)?.subject : undefined;
    if (subject) this.#name(subject, naming);
    const holder = subject?.target ?? value;
    if (depth > 1 || types.isProxy(holder) || ArrayBuffer.isView(holder) || this.#visited.has(holder)) return;
    this.#visited.add(holder);
    this.#adoptMembers(holder, naming, depth);
    const prototype: unknown = subject?.target.prototype;
    if (isObject(prototype)) this.#adoptMembers(prototype, { ...naming, standalone: false }, 1);
  }

  #adoptMembers(holder: object, naming: Naming, depth: number): void {
    const keys = ownKeys(holder);
    if (keys.length > MOST_MEMBERS) return;
    for (const key of keys) {
      if (typeof key !== 'string' || key === 'constructor' || key === 'prototype') continue;
      const member = getOwnPropertyDescriptor(holder, key)!;
      const slot = member.get ? 'get' : 'value';
      const held: unknown = member[slot];
      const wrapped = this.wrap(held);
      if (wrapped !== held) defineProperty(holder, key, { [slot]: wrapped });
      const target = typeof held === 'function' ? this.#known.get(held)?.subject.target : undefined;
      const needsReceiver = slot === 'get' || (naming.name !== '' && target && /\bthis\b/.test(textOf(target)));
      const name = naming.name ? `${naming.name}.${key}` : key;
      const standalone = naming.standalone && !needsReceiver;
      if (target || naming.standalone) this.#adopt(wrapped, { ...naming, name, standalone }, depth + 1);
    }
  }

  #name(subject: Subject, { module, name, exported, standalone }: Naming): void {
    if (subject.name && (subject.exported || !exported)) return;
    Object.assign(subject, { name, exported, standalone, id: `${module} ${name}` });
    if (!standalone) return;
    if (!this.byId.has(subject.id)) this.byId.set(subject.id, subject);
    this.names.add(lastName(name));
  }
}

export const lastName = (name: string) => name.slice(name.lastIndexOf('.') + 1);
