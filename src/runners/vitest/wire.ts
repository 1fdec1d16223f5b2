import type { Socket } from 'node:net';
import { deserialize, serialize } from 'node:v8';

const HEADER = 4;

/** A worker's question to the Vite server. */
export interface Call {
  id: number;
  lane: string;
  group: string;
  method: string;
  values: unknown[];
}

export interface Reply {
  id: number;
  result?: unknown;
  error?: { message: string; code?: string };
}

export function send(socket: Socket, message: Call | Reply): void {
  const body = serialize(message);
  const header = Buffer.alloc(HEADER);
  header.writeUInt32BE(body.length);
  socket.write(Buffer.concat([header, body]));
}

export function receive<Message>(socket: Socket, handle: (message: Message) => void): void {
  let size: number | undefined;
  socket.on('readable', () => {
    for (let bytes: Buffer | null; (bytes = socket.read(size ?? HEADER));) {
      const isHeader = size === undefined;
      size = isHeader ? bytes.readUInt32BE() : undefined;
      if (!isHeader) handle(deserialize(bytes));
    }
  });
}

/** Rewrites the paths of one lane as those of another, wherever they stand in a value. */
export function moved<Value>(value: Value, from: string, to: string): Value {
  if (from === to) return value;
  // Vite writes Windows paths with forward slashes.
  const [fromUrl, toUrl] = [from.replaceAll('\\', '/'), to.replaceAll('\\', '/')];
  const move = (part: unknown): unknown => {
    if (typeof part === 'string') return part.replaceAll(from, to).replaceAll(fromUrl, toUrl);
    if (Array.isArray(part)) return part.map(move);
    if (typeof part !== 'object' || part === null || Object.getPrototypeOf(part) !== Object.prototype) return part;
    return Object.fromEntries(Object.entries(part).map(([key, inner]) => [key, move(inner)]));
  };
  return move(value) as Value;
}
