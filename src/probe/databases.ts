import { pathOf, watch } from './watch.ts';

/** The files that SQLite may keep for one database. */
const ENDINGS = ['', '-journal', '-wal', '-shm'];
const ADD_ON = /sqlite|libsql|duckdb|lmdb|level/i;

interface Listeners {
  /** A file that `node:sqlite` is about to read and perhaps write. */
  opens(file: string): void;
  /** A database's add-on has loaded, and from now on may use any file. */
  addOnLoaded(): void;
}

/** Embedded databases use files without going through `node:fs`. */
export function watchDatabases({ opens, addOnLoaded }: Listeners): void {
  watch(process, 'dlopen', ([, file]) => ADD_ON.test(String(file).split('node_modules').at(-1)!) && addOnLoaded());

  // Missing under `--no-experimental-sqlite`.
  const sqlite = process.getBuiltinModule('node:sqlite') as typeof import('node:sqlite') | undefined;
  if (!sqlite) return;
  const { DatabaseSync } = sqlite;
  const watched = new Proxy(DatabaseSync, {
    construct(Database, values, target) {
      const file = /^(:memory:)?$/.test(String(values[0])) ? undefined : pathOf(values[0]);
      if (file) for (const ending of ENDINGS) opens(file + ending);
      return Reflect.construct(Database, values, target);
    },
  });
  for (const [name, value] of Object.entries(sqlite)) if (value === DatabaseSync) Reflect.set(sqlite, name, watched);
}
