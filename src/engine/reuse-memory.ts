import { deserialize, serialize } from 'node:v8';
import { digestOf } from '../host/digest.ts';
import { changesBetween, digestOfSnapshot, type Snapshot, takeSnapshot } from './reuse-snapshot.ts';

/** Where records are kept. A reader gets a whole record or none, and a failure to write is no error. */
export interface Store {
  read(name: string): Buffer | undefined;
  write(name: string, bytes: Buffer): void;
}

const SEAL_LENGTH = 64;

/**
 * What earlier runs in a folder have left, and the folder as this run found it. A record is sealed together with
 * `context`, which stands for the tool and its environment: one that is damaged or from elsewhere does not open.
 */
export class Memory {
  readonly snapshot: Snapshot;
  /** Cleared by a run whose outcome could differ next time though no file does. */
  isRepeatable = true;
  readonly #store: Store;
  readonly #root: string;
  readonly #context: string;

  constructor(store: Store, root: string, context: string) {
    this.#store = store;
    this.#root = root;
    this.#context = context;
    this.snapshot = takeSnapshot(root, this.read<Snapshot>('files'));
  }

  read<Value>(name: string): Value | undefined {
    const bytes = this.#store.read(name);
    const body = bytes?.subarray(SEAL_LENGTH);
    return body && bytes!.toString('latin1', 0, SEAL_LENGTH) === this.#seal(name, body) ? deserialize(body) : undefined;
  }

  /** Nothing is kept once a file has been touched, since nobody knows which of its contents the tests saw. */
  write(name: string, value: unknown): void {
    const present = this.#untouched();
    if (!present) return;
    for (const [key, record] of [
      ['files', present],
      [name, value],
    ] as const) {
      const body = serialize(record);
      this.#store.write(key, Buffer.concat([Buffer.from(this.#seal(key, body)), body]));
    }
  }

  /** The last answer of this name, if it was to the same question about the very same files. Otherwise a new one. */
  async answer<Value>(
    name: string,
    question: unknown,
    work: () => Promise<Value>,
  ): Promise<{ value: Value; reused: boolean }> {
    const key = digestOf(JSON.stringify([question, digestOfSnapshot(this.snapshot)]));
    const earlier = this.read<{ key: string; value: Value }>(name);
    if (earlier?.key === key) return { value: earlier.value, reused: true };
    const value = await work();
    if (this.isRepeatable) this.write(name, { key, value });
    return { value, reused: false };
  }

  #untouched(): Snapshot | undefined {
    try {
      const present = takeSnapshot(this.#root, this.snapshot);
      const isSame = (by: 'stamp' | 'digest') => changesBetween(this.snapshot, present, by).length === 0;
      return isSame('stamp') && isSame('digest') ? present : undefined;
    } catch {
      // A file went while it was being looked at.
      return undefined;
    }
  }

  #seal(name: string, body: Buffer): string {
    return digestOf(`${this.#context}\0${name}\0${digestOf(body)}`);
  }
}
