import type { Span } from '../../model/mutant.ts';

/** Only the start of long code counts, so that an edit deep inside a block leaves the id of the block's mutant alone. */
const SIGNIFICANT_CHARACTERS = 60;
const ID_LENGTH = 8;

type Digest = [number, number];

/** Two multiplicative hashes of the code. White space is passed over, so that line ends and indentation do not count. */
function absorb([first, second]: Digest, code: string, start = 0, end = code.length, limit = Infinity): Digest {
  for (let index = start; index < end && limit > 0; index++) {
    const unit = code.charCodeAt(index);
    if (unit <= 32) continue;
    limit--;
    first = Math.imul(first ^ unit, 0x01000193);
    second = Math.imul(second ^ unit, 0x5bd1e995);
    second ^= second >>> 15;
  }
  return [Math.imul(first ^ (first >>> 13), 0x01000193), Math.imul(second ^ 0xff, 0x5bd1e995)];
}

function spell([first, second]: Digest): string {
  return ((first >>> 12) * 2 ** 32 + (second >>> 0)).toString(36).padStart(ID_LENGTH, '0').slice(-ID_LENGTH);
}

export interface Change extends Span {
  family: string;
  symbol: string;
  statement: Span;
  replacement: string;
}

/** Makes a function that names the changes of one file. Changes that look alike are told apart by their order. */
export function identifier(file: string, text: string): (change: Change) => string {
  const ofFile = absorb([0x811c9dc5, 1], file.replaceAll(' ', '%20'));
  const seen = new Map<string, number>();
  return ({ family, symbol, statement, start, end, replacement }) => {
    let digest = absorb(absorb(ofFile, symbol), family);
    digest = absorb(digest, text, statement.start, statement.end, SIGNIFICANT_CHARACTERS);
    digest = absorb(digest, text, start, end, SIGNIFICANT_CHARACTERS);
    digest = absorb(digest, replacement, 0, replacement.length, SIGNIFICANT_CHARACTERS);
    const id = spell(digest);
    const earlier = seen.get(id) ?? 0;
    seen.set(id, earlier + 1);
    return earlier === 0 ? id : spell(absorb(digest, `#${earlier}#`));
  };
}
