import type { Socket } from 'node:net';
import path from 'node:path';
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

/** How to name the socket at a place in a lane. Unix allows about 100 bytes, which a temporary folder may use up. */
export function socketAt(place: string): string {
  if (process.platform === 'win32') return path.join('\\\\?\\pipe', place);
  const near = `./${path.relative('.', place)}`;
  return near.length < place.length ? near : place;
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
