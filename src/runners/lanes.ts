import path from 'node:path';

/**
 * The same plain data with the paths of one lane turned into those of another. Lanes differ only in their last name,
 * so it does not matter how the rest is spelt: as a URL, in a pattern, or with Vite's forward slashes on Windows.
 */
export function moveToLane<Data>(data: Data, from: string, to: string): Data {
  if (from === to) return data;
  const lane = new RegExp(
    String.raw`(${path.basename(path.dirname(from))}(?:[/\\]+|%2F|%5C))${path.basename(from)}`,
    'g',
  );
  const name = path.basename(to);
  const move = (part: unknown): unknown => {
    if (typeof part === 'string') return part.replace(lane, (_, scratch: string) => scratch + name);
    if (Array.isArray(part)) return part.map(move);
    if (typeof part !== 'object' || part === null || Object.getPrototypeOf(part) !== Object.prototype) return part;
    return Object.fromEntries(Object.entries(part).map(([key, inner]) => [key, move(inner)]));
  };
  return move(data) as Data;
}
