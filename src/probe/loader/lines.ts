import { findSourceMap, SourceMap } from 'node:module';
import { pathToFileURL } from 'node:url';
import type { Compiled } from './compiled.ts';

/** A place in the code that ran. Both count from 1. */
interface Place {
  line: number;
  column: number;
}

const INLINE_MAP = '//# sourceMappingURL=data:application/json;';
const maps = new WeakMap<Compiled, SourceMap | undefined>();

function inlineMap(source: string): SourceMap | undefined {
  const at = source.lastIndexOf(INLINE_MAP);
  const encoded =
    at >= 0 && /^(?:charset=utf-8;)?base64,([\w+/=]+)\s*$/.exec(source.slice(at + INLINE_MAP.length))?.[1];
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

function placeOfCall(file: string): Place | undefined {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const url = pathToFileURL(file).href;
  const holder: { stack?: NodeJS.CallSite[] } = {};
  Object.assign(Error, { prepareStackTrace: (_: unknown, sites: unknown) => sites, stackTraceLimit: 16 });
  Error.captureStackTrace(holder);
  const call = holder.stack?.find((site) => [file, url].includes(site.getFileName() ?? ''));
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return call && { line: call.getLineNumber() ?? 1, column: call.getColumnNumber() ?? 1 };
}

/** The line of the innermost call on the stack that a file has made, as written and not as compiled. */
export function lineOfCall(file: string, compiled?: Compiled): number | undefined {
  const place = placeOfCall(file);
  if (!place) return undefined;
  if (!compiled) return lineIn(findSourceMap(file), place);
  if (!maps.has(compiled)) maps.set(compiled, inlineMap(compiled.source));
  const map = maps.get(compiled);
  return map ? lineIn(map, { line: place.line, column: columnBeforeRewrite(compiled, place) }) : place.line;
}
