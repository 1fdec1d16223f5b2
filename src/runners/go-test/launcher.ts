import { startProcess, type Started } from '../../host/process.ts';
import type { Lane } from '../../model/runner.ts';

/** A test binary that is ready to run. */
export interface Launch {
  /** The process that is to be its parent. */
  parent: number;
  /** `started` is what limits apply to. `code` is null after a signal. */
  start(args: string[]): { started: Started; ended: Promise<{ code: number | null; output: string }> };
}

// oxlint-disable-next-line no-control-regex
const EXIT = /^\0redcheck-exit (-?\d+)\0$/;
/** A mutant that prints for ever is ended by other limits, and its last words are the ones that count. */
const MOST_OUTPUT = 2 ** 26;

const appended = (output: string, text: string) => (output.length > MOST_OUTPUT ? output.slice(-1000) : output) + text;

/** Starts the test binaries of one worker. */
export class Launcher {
  readonly #lane: Lane;
  readonly #env: Lane['env'];
  /** A binary with the runtime in it, which starts the others. */
  #resident: Started | undefined;
  /** Ends the wait for the binary that the resident one is running. */
  #settle: ((code: number | null) => void) | undefined;
  #own: Started | undefined;

  constructor(lane: Lane, env: Lane['env']) {
    this.#lane = lane;
    this.#env = env;
  }

  /** As `go test` would start it, and with all that it starts ended afterwards if `tidy`. */
  direct(binary: string, cwd: string, tidy: boolean): Launch {
    const start: Launch['start'] = (args) => {
      const started = (this.#own = startProcess(this.#lane, binary, args, { cwd, env: { ...this.#env, PWD: cwd } }));
      let [stdout, stderr] = ['', ''];
      started.child.stdout?.on('data', (text: string) => (stdout = appended(stdout, text)));
      started.child.stderr?.on('data', (text: string) => (stderr = appended(stderr, text)));
      const ended = started.ended.then(async (code) => {
        if (tidy) await started.stop();
        this.#own = undefined;
        return { code, output: `${stdout}\n${stderr}` };
      });
      return { started, ended };
    };
    return { parent: process.pid, start };
  }

  /** By way of a resident process. The binary must have the runtime in it. */
  quick(binary: string, cwd: string): Launch {
    if (!this.#resident) {
      const env = { ...this.#env, REDCHECK_LAUNCHER: '1' };
      const fresh = (this.#resident = startProcess(this.#lane, binary, [], { cwd, env, stdio: 'pipe' }));
      fresh.child.stdin?.on('error', () => {});
      void fresh.ended.then(() => {
        this.#resident = undefined;
        this.#settle?.(null);
      });
    }
    const started = this.#resident;
    const { stdin, stdout, pid = 0 } = started.child;
    const start: Launch['start'] = (args) => {
      const ended = new Promise<{ code: number | null; output: string }>((resolve) => {
        let output = '';
        const settle = (code: number | null, length?: number) => {
          stdout?.off('data', onText);
          this.#settle = undefined;
          resolve({ code, output: output.slice(0, length) });
        };
        const onText = (text: string) => {
          output = appended(output, text);
          const mark = text.endsWith('\0') ? output.lastIndexOf('\0', output.length - 2) : -1;
          const code = mark < 0 ? undefined : EXIT.exec(output.slice(mark))?.[1];
          if (code !== undefined) settle(code === '-1' ? null : Number(code), mark);
        };
        stdout?.on('data', onText);
        this.#settle = settle;
      });
      stdin?.write(`${[cwd, binary, ...args].join('\0')}\n`);
      return { started, ended };
    };
    return { parent: pid, start };
  }

  async stop(): Promise<void> {
    await Promise.all([this.#resident?.stop(), this.#own?.stop()]);
  }
}
