import fs from 'node:fs';
import path from 'node:path';
import type { TestText } from '../checks/evals/subjects.ts';
import type { Place } from '../checks/tests/findings.ts';
import { languageOf } from './languages.ts';

/** Returns a function that cuts a test out of its file, or gives the whole file where it cannot. */
export function testTexts(folder: string, all: readonly Place[]): (test: Place) => TestText {
  const readers = new Map<string, (line: number | undefined) => TestText>();

  function readerOf(file: string) {
    const text = fs.readFileSync(path.join(folder, file), 'utf8');
    const blocks = languageOf(file)?.tests?.read({ file, text }, 0)?.blocks ?? [];
    const blockAt = (line = 0) =>
      blocks
        .filter((block) => block.line <= line && line <= block.bodyLine)
        .sort((a, b) => a.start - b.start)
        .at(-1);
    const tests = new Set(all.flatMap((test) => (test.file === file && blockAt(test.line)) || []));
    let [surroundings, next] = ['', 0];
    for (const { start, end } of [...tests].sort((a, b) => a.start - b.start)) {
      if (start >= next) [surroundings, next] = [`${surroundings}${text.slice(next, start)}…`, end];
    }
    surroundings += text.slice(next);
    return (line: number | undefined): TestText => {
      const block = blockAt(line);
      return block ? { code: text.slice(block.start, block.end), surroundings } : { code: text };
    };
  }

  return ({ file, line }) => readers.getOrInsertComputed(file, () => readerOf(file))(line);
}
