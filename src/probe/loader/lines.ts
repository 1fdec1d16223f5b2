import { findSourceMap, SourceMap } from 'node:module';
import type { Compiled } from './compiled.ts';

/** A place in the code that ran. Both count from 1. */
export interface Place {
  line: number;
  column: number;
}

const INLINE_MAP = '//# sourceMappingURL=data:application/json;';
const maps = new WeakMap<Compiled, SourceMap | undefined>();

function inlineMap(source: string): SourceMap | undefined {
  const at = source.lastIndexOf(INLINE_MAP);
  const encoded = at >= 0 && /^(?:charset=utf-8;)?base64,([\w+/=]+)\s*$/.exec(source.slice(at + INLINE_MAP.length))?.[1];
  return encoded ? new SourceMap(JSON.parse(Buffer.from(encoded, 'base64').toString())) : undefined;
}

function columnBeforeRewrite(compiled: Compiled, { line, column }: Place): number {
  if (compiled.format === 'commonjs') return column;
  const lineStart = compiled.source.split('\n', line - 1).reduce((sum, { length }) => sum + length + 1, 0);
  let offset = lineStart + column;
  for (const { start, end, text } of compiled.code.edits) {
    if (start >= lineStart && start + text.length < offset) offset -= text.length - (end - start);
  }
  return offset - lineStart;
}

function lineIn(map: SourceMap | undefined, { line, column }: Place): number {
  const entry = map?.findEntry(line - 1, column - 1);
  return entry && 'originalLine' in entry ? entry.originalLine + 1 : line;
}

/** The line of a file as it was written, for a place in what a compiler made of it. */
export function originalLine(file: string, place: Place, compiled?: Compiled): number {
  if (!compiled) return lineIn(findSourceMap(file), place);
  if (!maps.has(compiled)) maps.set(compiled, inlineMap(compiled.source));
  const map = maps.get(compiled);
  return map ? lineIn(map, { line: place.line, column: columnBeforeRewrite(compiled, place) }) : place.line;
}

/** The innermost call on the stack that was made in the given file. */
export function placeOfCall(isFile: (name: string) => boolean): Place | undefined {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder: { stack?: NodeJS.CallSite[] } = {};
  Object.assign(Error, { prepareStackTrace: (_: unknown, sites: unknown) => sites, stackTraceLimit: 12 });
  Error.captureStackTrace(holder);
  const call = holder.stack?.find((site) => isFile(site.getFileName() ?? ''));
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return call && { line: call.getLineNumber() ?? 1, column: call.getColumnNumber() ?? 1 };
}
