import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

type Method = (this: never, ...values: never[]) => unknown;

// Taken now, since the tests may replace them.
const { resolve } = path;
const cwd = process.cwd.bind(process);

/** Calls `notice` before each call of a method, which otherwise stays as it was. */
export function watch<Self>(owner: object, name: string, notice: (values: unknown[], self: Self) => void): void {
  const method: Method | undefined = Reflect.get(owner, name);
  if (!method) return;
  const apply = (target: Method, self: Self, values: unknown[]) => {
    notice(values, self);
    return Reflect.apply(target, self, values);
  };
  Reflect.set(owner, name, new Proxy(method, { apply }));
}

/** Watches a function of `node:fs` in all three of its forms. */
export function watchFs(name: string, notice: (values: unknown[]) => void): void {
  watch(fs, name, notice);
  watch(fs, `${name}Sync`, notice);
  watch(fs.promises, name, notice);
}

/** The absolute path that an argument names. Nothing for a descriptor. */
export function pathOf(value: unknown): string | undefined {
  if (typeof value === 'string' || Buffer.isBuffer(value)) return resolve(cwd(), value.toString());
  const { protocol, href } = (value ?? {}) as Partial<URL>;
  return protocol === 'file:' ? fileURLToPath(href!) : undefined;
}
