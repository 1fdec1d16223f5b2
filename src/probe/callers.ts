import { fileURLToPath } from 'node:url';

const RealError = Error;

/** The file that called into the module or folder at `ownUrl`, past Node's file functions. */
export function callerFile(ownUrl: string): string | undefined {
  const { prepareStackTrace, stackTraceLimit } = RealError;
  RealError.prepareStackTrace = (_, frames) => frames.map((frame) => frame.getFileName());
  RealError.stackTraceLimit = 10;
  const files = new RealError().stack as unknown as (string | null | undefined)[];
  Object.assign(RealError, { prepareStackTrace, stackTraceLimit });
  const file = files.find((name) => name && !name.startsWith(ownUrl) && name !== import.meta.url && name !== 'node:fs');
  return file?.startsWith('file:') ? fileURLToPath(file) : (file ?? undefined);
}
