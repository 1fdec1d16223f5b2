import type { Started } from './process.ts';

const MOST_CHARACTERS = 1_000_000;

/** All that a process prints to its standard output, or a clause that says how it failed. */
export async function printedBy(
  { child, ended, output, stop }: Started,
  seconds: number,
  signal?: AbortSignal,
): Promise<{ text: string } | { failure: string }> {
  let text = '';
  let failure: string | undefined;
  const cutOff = (reason: string) => {
    failure ??= reason;
    void stop();
  };
  child.stdout!.on('data', (chunk: string) => {
    if (text.length + chunk.length > MOST_CHARACTERS) cutOff(`printed more than ${MOST_CHARACTERS} characters.`);
    else text += chunk;
  });
  const timer = setTimeout(cutOff, seconds * 1000, `did not finish within ${seconds} s.`);
  signal?.addEventListener('abort', stop);
  const code = await ended;
  clearTimeout(timer);
  signal?.removeEventListener('abort', stop);
  signal?.throwIfAborted();
  if (code !== 0) failure ??= `${code === null ? 'was ended by a signal' : `exited with code ${code}`}.\n${output()}`;
  return failure ? { failure: failure.trim() } : { text };
}
