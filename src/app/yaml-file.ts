import path from 'node:path';
import { isNode, LineCounter, parseDocument, type Document } from 'yaml';
import type { z } from 'zod';
import { problemAt } from '../checks/requirements/ledger.ts';
import { writeAtomically } from '../host/atomic.ts';
import { readDataFile } from './files.ts';

export interface YamlFile<Value> {
  value: Value;
  /** Changes the file, and keeps its comments and line ends. */
  edit(change: (document: Document) => void): void;
}

/** Fails with the line of the first thing that does not fit. `remedy` says what the file should hold. */
export function readYamlFile<Value>(
  folder: string,
  file: string,
  schema: z.ZodType<Value>,
  remedy: string,
): YamlFile<Value> {
  const text = readDataFile(folder, file);
  const lineCounter = new LineCounter();
  const document = parseDocument(text.replace(/\r\n?/g, '\n'), { lineCounter, prettyErrors: false });
  const fail = (offset: number, cause: string) =>
    problemAt({ file, line: lineCounter.linePos(offset).line || 1 }, cause, remedy);
  const [error] = document.errors;
  if (error) throw fail(error.pos[0], `This is not valid YAML: ${error.message}.`);

  let parsed;
  try {
    // An alias can make a cycle, which JSON refuses.
    parsed = schema.safeParse(JSON.parse(JSON.stringify(document.toJS())));
  } catch {
    throw fail(0, 'Its aliases or nesting cannot be followed.');
  }
  if (!parsed.success) {
    const { path: way, message } = parsed.error.issues[0]!;
    const node = way.map((_, index) => document.getIn(way.slice(0, index + 1), true)).findLast(isNode);
    const key = way.findLast((step) => typeof step === 'string');
    throw fail(node?.range?.[0] ?? 0, `${key ? `"${key}": ` : ''}${message}.`);
  }
  return {
    value: parsed.data,
    edit(change) {
      change(document);
      const written = document.toString({ lineWidth: 0 }).replaceAll('\n', /\r\n/.test(text) ? '\r\n' : '\n');
      writeAtomically(path.resolve(folder, file), written);
    },
  };
}
