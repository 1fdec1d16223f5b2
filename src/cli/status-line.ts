import type { Notice, Progress } from '../model/result.ts';
import { progressLine } from '../reports/progress.ts';
import { clip, noticeLines } from '../reports/text.ts';
import { displayOf } from './screen.ts';

const REDRAW_MILLISECONDS = 100;
const LOG_MILLISECONDS = 10_000;
const ERASE_LINE = '\r\u001B[K';

/** Shows a run's progress: one line that is redrawn on a terminal, and now and then a new line in a log. */
export class StatusLine {
  /** The notices that a person at the terminal has already seen. */
  readonly told = new Set<Notice>();
  readonly #stream: NodeJS.WriteStream;
  readonly #redraws: boolean;
  readonly #timer: NodeJS.Timeout;
  #progress: Progress = { phase: 'preparing' };
  #phaseStart = performance.now();

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
    this.#redraws = stream.isTTY === true && process.env.TERM !== 'dumb';
    this.#timer = setInterval(() => this.#draw(), this.#redraws ? REDRAW_MILLISECONDS : LOG_MILLISECONDS).unref();
  }

  show(progress: Progress): void {
    // An audit goes through one phase several times in a row.
    if (progress.phase !== this.#progress.phase || totalOf(progress) !== totalOf(this.#progress))
      this.#phaseStart = performance.now();
    this.#progress = progress;
  }

  /** Someone who is waiting learns at once why a run is slow. A log gets the notice with the report. */
  tell(notice: Notice): void {
    if (!this.#redraws || !process.stdout.isTTY) return;
    const label = displayOf(this.#stream).colours.yellow('Note:');
    this.#stream.write(`${ERASE_LINE}${noticeLines(notice, label).join('\n')}\n\n`);
    this.told.add(notice);
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
    if (this.#redraws) this.#stream.write(ERASE_LINE);
  }

  #draw(): void {
    const line = progressLine(this.#progress, performance.now() - this.#phaseStart, this.#redraws);
    this.#stream.write(this.#redraws ? ERASE_LINE + clip(line, (this.#stream.columns || 80) - 1) : `${line}\n`);
  }
}

export async function withProgress<Result>(
  work: (onProgress: (progress: Progress) => void) => Promise<Result>,
): Promise<Result> {
  using line = new StatusLine(process.stderr);
  return await work((progress) => line.show(progress));
}

const totalOf = (progress: Progress) => ('total' in progress ? progress.total : undefined);
