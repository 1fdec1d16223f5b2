import { contains } from '../../model/mutant.ts';
import type { Test } from '../../model/result.ts';
import type { Block, TestCode } from '../../model/test-code.ts';
import type { Shelf } from './shelf.ts';

export interface Location {
  code: TestCode | undefined;
  block: Block | undefined;
}

const isMadeUp = ({ title }: Block) => title === undefined || /[%$]/.test(title);

/**
 * Finds where a test is written. Its title counts for more than its line, since a runner gives no line for a test
 * that another file declares, and a wrong one where a compiler has left no source map.
 */
export function locate({ file, line = -1, titles }: Test, shelf: Shelf): Location {
  const code = shelf.code(file);
  const isAtLine = (block: Block) => block.line <= line && line <= block.bodyLine;
  const named = shelf.titled(titles.at(-1)!, file);
  const placed = named.find((found) => found.code === code && isAtLine(found.block));
  const madeUp = code?.blocks.find((block) => isAtLine(block) && isMadeUp(block));
  if (placed) return placed;
  if (madeUp && named.every(({ block }) => contains(block, madeUp))) return { code, block: madeUp };
  // A compiler's lines are right. A row of data is titled by its values, and placed anywhere in its method.
  const declaring = code?.blocks.find((block) => block.name && block.line <= line && line <= block.endLine);
  if (declaring) return { code, block: code!.blocks.findLast(isAtLine) ?? declaring };

  const inSameSuites = named.filter(({ code: { blocks }, block }) => {
    const around = blocks.filter((outer) => outer !== block && contains(outer, block) && !isMadeUp(outer));
    return around.every(({ title }) => titles.slice(0, -1).includes(title!));
  });
  const [only, ...others] = named.length > 1 ? inSameSuites : named;
  return only && others.length === 0 ? only : { code, block: madeUp };
}
