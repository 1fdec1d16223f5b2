import { display, type Display, withoutCommands } from '../reports/text.ts';

/** Text is plain when it is piped or under NO_COLOR, unless FORCE_COLOR asks otherwise. */
export function displayOf(stream: NodeJS.WriteStream): Display {
  const { NO_COLOR, FORCE_COLOR } = process.env;
  const forced = FORCE_COLOR !== undefined && !/^(0|false)$/.test(FORCE_COLOR);
  const colour = !NO_COLOR && (forced || (stream.isTTY === true && stream.hasColors()));
  return display(colour, stream.columns || undefined);
}

/** A reader that has gone away, as `head` does or a closed terminal, is no failure. */
export function onFailureToPrint(stream: NodeJS.WriteStream, listener: (error: Error) => void): void {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (!['EPIPE', 'EIO', 'EOF'].includes(error.code ?? '')) listener(error);
  });
}

export const isOnGitHub = () => process.env.GITHUB_ACTIONS === 'true';

/** Text that holds the user's words, and gives the log's reader no orders. */
export const forLog = (text: string) => (isOnGitHub() ? withoutCommands(text) : text);
