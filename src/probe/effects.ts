import childProcess from 'node:child_process';
import net from 'node:net';
import path from 'node:path';
import vm from 'node:vm';
import threads from 'node:worker_threads';
import { isInside, isInstalled, relativePath } from '../host/paths.ts';
import type { Lane } from '../model/runner.ts';
import type { Effect, Trial } from '../model/trial.ts';
import { callerFile } from './callers.ts';
import { watchDatabases } from './databases.ts';
import { InputLog } from './inputs.ts';
import type { Loopback } from './loopback.ts';
import { Ports } from './ports.ts';
import { Threads } from './threads.ts';
import { pathOf, watch, watchFs } from './watch.ts';
import { watchWrites } from './writes.ts';

export type LanePlaces = Pick<Lane, 'folder' | 'root' | 'original'>;

const PROBE_URL = new URL('.', import.meta.url).href;
const CODE = /\.[cm]?[jt]sx?$/;
const WINDOWS_PIPE = /^\\\\[?.]\\pipe\\/;

const portOf = (server: net.Server) => (server.address() as net.AddressInfo | null)?.port;

/** What a trial does outside the process. */
export class Effects {
  seen = new Set<Effect>();
  written = new Set<string>();
  /** Set while recording. */
  reads: Set<string> | undefined;
  readonly inputs: InputLog;
  readsOutside = false;
  /** An add-on may have used any file. */
  usesAnyFile = false;
  readonly threads = new Threads();
  /** Told of the tests' own servers and of connections to them. */
  loopback: Loopback | undefined;
  /** Called before a process or thread starts. */
  onGuest = () => {};
  /** Called before anything is written or removed, wherever it is. */
  onWrite = () => {};
  readonly #lane: LanePlaces;
  readonly #closers = new Set<() => void>();
  readonly #servers = new Set<net.Server>();
  /** Ports that the system chose for this trial. A test may close such a server, and use its port for another. */
  readonly #granted = new Set<number>();
  readonly #ports = new Ports();
  #movesPorts = false;

  constructor(lane: LanePlaces) {
    this.#lane = lane;
    this.inputs = new InputLog(lane);
    this.#watchFiles();
    this.#watchProcesses();
    this.#watchNetwork();
  }

  begin({ record, movesPorts = false }: Trial): void {
    this.#movesPorts = movesPorts;
    this.seen = new Set();
    this.written = new Set();
    this.readsOutside = false;
    this.reads = record ? new Set() : undefined;
  }

  /** Ends the servers and connections that the trial left open, as the end of its process would. */
  closeLeftovers(): void {
    for (const close of this.#closers) close();
    this.#closers.clear();
    this.#servers.clear();
    this.#granted.clear();
    this.#ports.reset();
  }

  /** The tests have seen the text of a file of the copy. */
  readAsText(file: string): void {
    this.reads?.add(relativePath(this.#lane.root, file));
  }

  /** Called once the runner has put its own cache in front of the compiler, which must not hide a module. */
  watchEvaluation(): void {
    watch(vm, 'runInThisContext', ([, options]) => {
      const { filename } = Object(options) as vm.RunningScriptOptions;
      if (typeof filename === 'string') this.inputs.used(path.normalize(filename.replace(/\?.*/, '')));
    });
  }

  #watchFiles(): void {
    watchWrites(this.#lane, (file) => this.#wrote(file));
    watchDatabases({
      opens: (file) => (this.#tookIn(file, 'read'), this.#wrote(file)),
      addOnLoaded: () => (this.usesAnyFile = true),
    });
    for (const name of ['open', 'readFile', 'createReadStream', 'copyFile', 'openAsBlob', 'rename', 'link'])
      watchFs(name, ([file]) => this.#tookIn(pathOf(file), 'read'));
    for (const name of ['stat', 'lstat', 'exists', 'access', 'readlink'])
      watchFs(name, ([file]) => this.#tookIn(pathOf(file), 'lookedFor'));
    for (const name of ['readdir', 'opendir'])
      watchFs(name, ([folder, options]) =>
        Object(options).recursive ? this.inputs.usedAnything() : this.#tookIn(pathOf(folder), 'read'),
      );
    for (const name of ['cp', 'glob', 'symlink']) watchFs(name, () => this.inputs.usedAnything());
    for (const name of ['readFile', 'createReadStream'])
      watchFs(name, ([file]) => this.reads && this.#read(pathOf(file)));
  }

  #tookIn(file: string | undefined, how: 'read' | 'lookedFor'): void {
    if (file === undefined) return;
    const { inputs } = this;
    const isForeign = inputs.isForeign(file);
    if (!isForeign && (how === 'lookedFor' || !inputs.mayBeKept(file)))
      return how === 'read' ? inputs.used(file) : inputs.lookedFor(file);
    const caller = callerFile(PROBE_URL) ?? '';
    const isByPackage = isInstalled(caller);
    if (isForeign) this.readsOutside ||= isInside(this.#lane.root, caller) && !isByPackage;
    else inputs.used(file, isByPackage);
  }

  #wrote(file: string | undefined): void {
    this.onWrite();
    if (file === undefined || file.startsWith('/dev/')) return;
    if (isInside(this.#lane.folder, file)) {
      this.seen.add('files');
      this.written.add(file);
    } else if (!isInside(path.dirname(this.#lane.folder), file)) this.seen.add('shared');
  }

  /** Loaders read code too, so a source file counts as data only where the project's own code asks for it. */
  #read(file: string | undefined): void {
    const { root } = this.#lane;
    if (file === undefined || !isInside(root, file) || isInstalled(file)) return;
    if (CODE.test(file) && !isInside(root, callerFile(PROBE_URL) ?? '')) return;
    this.readAsText(file);
  }

  #watchProcesses(): void {
    const start = (program: unknown) => {
      // The compiler's service runs none of the project's code.
      if (/[/\\]@?esbuild[/\\]/.test(String(program))) return false;
      this.seen.add('process');
      this.inputs.usedAnything();
      this.onGuest();
      return true;
    };
    watch(childProcess.ChildProcess.prototype, 'spawn', ([options]) => start((options as { file: string }).file));
    for (const name of ['spawnSync', 'execSync', 'execFileSync'])
      watch(childProcess, name, ([program]) => start(program));
    threads.Worker = new Proxy(threads.Worker, {
      construct: (Worker, values, target) => {
        const isGuest = start(values[0]);
        const thread = Reflect.construct(Worker, values, target);
        if (isGuest) this.threads.started(thread, String(values[0]));
        return thread;
      },
    });
  }

  #watchNetwork(): void {
    const addressIn = (values: unknown[]): unknown => {
      const [first] = values.flat();
      if (typeof first !== 'object' || first === null) return typeof first === 'function' ? undefined : first;
      return Reflect.get(first, 'path') ?? Reflect.get(first, 'port');
    };
    const isPrivate = (address: unknown) =>
      typeof address === 'string' &&
      Number.isNaN(Number(address)) &&
      isInside(path.dirname(this.#lane.folder), pathOf(address.replace(WINDOWS_PIPE, ''))!);

    watch<net.Server>(net.Server.prototype, 'listen', (values, server) => {
      const address = addressIn(values);
      const isChosenBySystem = !address || address === '0' || this.#granted.has(Number(address));
      const isMoved = !isChosenBySystem && this.#movesPorts && this.#ports.move(Number(address));
      this.seen.add(isChosenBySystem || isMoved ? 'loopback' : 'process');
      if (isMoved) this.seen.add('port');
      else if (isChosenBySystem) server.prependOnceListener('listening', () => this.#granted.add(portOf(server) ?? 0));
      else if (!isPrivate(address)) this.seen.add('shared');
      this.#servers.add(server);
      this.loopback?.serving(server);
      this.#closers.add(() => server.listening && server.close());
    });
    watch<net.Socket>(net.Socket.prototype, 'connect', (values, socket) => {
      const address = addressIn(values);
      if (isPrivate(address)) return;
      const isOwn = [...this.#servers].some((server) => portOf(server) === Number(address));
      this.seen.add(isOwn ? 'loopback' : 'process');
      if (isOwn) this.loopback?.connecting(socket);
      else this.seen.add('shared');
      this.readsOutside ||= !isOwn;
      this.#closers.add(() => socket.destroy());
    });
  }
}
