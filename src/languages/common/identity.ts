import type { Span } from '../../model/mutant.ts';

/** Only the start of long code counts, so that an edit deep inside a block leaves the id of the block's mutant alone. */
const SIGNIFICANT_CHARACTERS = 60;
/** An id is two halves of four digits in base 36. */
const HALF = 36 ** 4;

/** FNV-1a. White space is passed over, so that line ends and indentation do not count. */
function hash(code: string, start = 0, end = code.length, limit = Infinity): number {
  let digest = 0x811c9dc5 | 0;
  for (let index = start, counted = 0; index < end && counted < limit; index++) {
    const unit = code.charCodeAt(index);
    if (unit <= 32) continue;
    counted++;
    digest = Math.imul(digest ^ unit, 0x01000193);
  }
  return digest;
}

function mix(seed: number, hashes: number[]): number {
  for (const part of hashes) {
    seed = Math.imul(seed ^ part, 0x5bd1e995);
    seed ^= seed >>> 15;
  }
  return (seed >>> 0) % HALF;
}

export interface Change extends Span {
  family: string;
  symbol: string;
  statement: Span;
  replacement: string;
}

/** Makes a function that names the changes of one file. Changes that look alike are told apart by their order. */
export function identifier(file: string, text: string): (change: Change) => string {
  const ofFile = hash(file.replaceAll(' ', '%20'));
  const seen = new Map<number, number>();
  const ofCode = ({ start, end }: Span) => hash(text, start, end, SIGNIFICANT_CHARACTERS);
  return (change) => {
    const { family, symbol, statement, replacement } = change;
    const ofReplacement = hash(replacement, 0, replacement.length, SIGNIFICANT_CHARACTERS);
    const hashes = [ofFile, hash(symbol), hash(family), ofCode(statement), ofCode(change), ofReplacement];
    const content = mix(1, hashes) * HALF + mix(2, hashes);
    const earlier = seen.get(content) ?? 0;
    seen.set(content, earlier + 1);
    hashes.push(earlier);
    return mix(1, hashes).toString(36).padStart(4, '0') + mix(2, hashes).toString(36).padStart(4, '0');
  };
}
