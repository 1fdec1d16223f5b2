import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { holdTo, MOST_BYTES } from '../../host/limits.ts';
import { type Started, startProcess } from '../../host/process.ts';
import type { Lane, Worker } from '../../model/runner.ts';
import { cutShort, type Observation, type Trial } from '../../model/trial.ts';
import { type Answer, observationOf, type Suite } from './observation.ts';
import { type Project, settingsOf } from './projects.ts';
import { HOST_FILE } from './runtime.ts';

const WARM_BYTES = 1.5 * 2 ** 30;
const LAST_WORDS = 400;

/** The words after `dotnet` that start the host as `dotnet test` starts its own: on the test project's runtime and packages. */
export function hostCommand(project: Project): string[] {
  const settings = ['--runtimeconfig', settingsOf(project, 'runtimeconfig'), '--depsfile', settingsOf(project, 'deps')];
  return ['exec', ...settings, path.join(project.assembly, '..', HOST_FILE)];
}

export function hostEnvironment(lane: Lane): Lane['env'] {
  return {
    // Tests for a runtime that is not installed run on the next that is.
    DOTNET_ROLL_FORWARD: 'Major',
    DOTNET_TieredPGO: '0',
    DOTNET_gcConcurrent: '0',
    // Its sockets and pipes would lie in the lane's temporary folder.
    DOTNET_EnableDiagnostics: '0',
    ...lane.env,
  };
}

export interface HostOptions {
  lane: Lane;
  suite: Suite;
  warm: boolean;
  filter: string;
  env: Lane['env'];
  /** The project, ready to run in this lane, or why it does not build. Only a woven one can tell its effects and start afresh. */
  ready(): Promise<{ project: Project; isWoven: boolean } | { complaint: string }>;
}

/** One process of runtimes/dotnet/host, for one test project. */
export class HostWorker implements Worker {
  readonly #options: HostOptions;
  readonly #mark = randomUUID();
  #started: Started | undefined;
  #hear: ((answer: Answer | undefined) => void) | undefined;
  #hasEnded = false;

  constructor(options: HostOptions) {
    this.#options = options;
  }

  async run(trial: Trial, limit: number): Promise<Observation> {
    const { lane, suite, warm, ready } = this.#options;
    const built = await ready();
    if ('complaint' in built) return cutShort('unbuildable', 0, [{ kind: 'crash', message: built.complaint }]);
    if (this.#hasEnded) return cutShort('died', 0);

    const began = performance.now();
    const started = (this.#started ??= this.#start(built.project));
    const bytes = trial.usual && (warm && built.isWoven ? WARM_BYTES : MOST_BYTES);
    const release = holdTo(started, { milliseconds: limit, bytes });
    const answer = await new Promise<Answer | undefined>((resolve) => {
      this.#hear = resolve;
      started.child.stdin!.write(`${JSON.stringify(trial)}\n`);
    });
    const excess = release();
    const milliseconds = performance.now() - began;
    if (excess) return cutShort(excess, milliseconds);
    if (!answer) return cutShort('died', milliseconds, [{ kind: 'crash', message: this.#lastWords(started) }]);

    const seen = { ...observationOf(answer, suite, lane, trial.record === true), milliseconds };
    if (!built.isWoven) return { ...seen, effects: ['process'], inputs: 'all', spoiled: true };
    // A program that is still running has the switch of this trial.
    seen.spoiled ||= seen.effects.includes('process') && (await started.family()).length > 1;
    return seen;
  }

  async stop(): Promise<void> {
    this.#hasEnded = true;
    await this.#started?.stop();
  }

  #start(project: Project): Started {
    const { lane, env, filter } = this.#options;
    const started = startProcess(
      lane,
      'dotnet',
      [...hostCommand(project), 'serve', project.assembly, lane.folder, this.#mark, filter],
      {
        cwd: path.dirname(project.assembly),
        env: { ...hostEnvironment(lane), ...env },
        stdio: 'pipe',
      },
    );
    started.child.stdin!.on('error', () => {});
    createInterface({ input: started.child.stdout! }).on('line', (line) => {
      if (line.startsWith(this.#mark)) this.#hear?.(JSON.parse(line.slice(this.#mark.length)) as Answer);
    });
    void started.ended.then(() => {
      this.#hasEnded = true;
      this.#hear?.(undefined);
    });
    return started;
  }

  #lastWords({ child, output }: Started): string {
    // What was kept may begin in the middle of an answer.
    const printed = output()
      .replace(/^[^]*"spoiled":\w+\}/, '')
      .trim()
      .slice(0, LAST_WORDS);
    return `The test process ended with ${child.signalCode ?? `exit code ${child.exitCode}`}.\n${printed}`.trim();
  }
}
