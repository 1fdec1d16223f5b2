import childProcess from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import vm from 'node:vm';
import threads from 'node:worker_threads';
import { isInside } from '../host/paths.ts';
import type { Lane } from '../model/runner.ts';
import type { Effect } from '../model/trial.ts';
import { callerFile } from './callers.ts';
import { InputLog } from './inputs.ts';
import type { Loopback } from './loopback.ts';
import { Threads } from './threads.ts';

export type LanePlaces = Pick<Lane, 'folder' | 'root' | 'original'>;

type Method = (this: never, ...values: never[]) => unknown;

/** For each function of `node:fs` that changes something, which of its arguments name what it changes. */
const WRITERS: Record<string, number[]> = {
  ...Object.fromEntries(
    'appendFile chmod chown mkdir mkdtemp rm rmdir truncate unlink utimes writeFile createWriteStream'
      .split(' ')
      .map((name) => [name, [0]]),
  ),
  ...Object.fromEntries(['copyFile', 'cp', 'link', 'symlink'].map((name) => [name, [1]])),
  rename: [0, 1],
};
const PACKAGE_CACHE = /node_modules[/\\](.*[/\\])?\.cache([/\\]|$)/;
const { existsSync } = fs;
const realPath = fs.realpathSync.native;
const CODE = /\.[cm]?[jt]sx?$/;
const { relative, resolve, sep } = path;
const cwd = process.cwd.bind(process);

/** Calls `notice` before each call of a method, which otherwise stays as it was. */
function watch<Self>(owner: object, name: string, notice: (values: unknown[], self: Self) => void): void {
  const method: Method | undefined = Reflect.get(owner, name);
  if (!method) return;
  const apply = (target: Method, self: Self, values: unknown[]) => {
    notice(values, self);
    return Reflect.apply(target, self, values);
  };
  Reflect.set(owner, name, new Proxy(method, { apply }));
}

function pathOf(value: unknown): string | undefined {
  if (typeof value === 'string' || Buffer.isBuffer(value)) return resolve(cwd(), value.toString());
  const { protocol, href } = (value ?? {}) as Partial<URL>;
  return protocol === 'file:' ? fileURLToPath(href!) : undefined;
}

const portOf = (server: net.Server) => (server.address() as net.AddressInfo | null)?.port;

/** The path with the links among its folders followed. */
function realParent(file: string): string {
  const parent = path.dirname(file);
  return path.join(existsSync(parent) ? realPath(parent) : realParent(parent), path.basename(file));
}

/** What a trial does outside the process. */
export class Effects {
  seen = new Set<Effect>();
  written = new Set<string>();
  /** Set while recording. */
  reads: Set<string> | undefined;
  readonly inputs: InputLog;
  readsOutside = false;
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

  constructor(lane: LanePlaces) {
    this.#lane = lane;
    this.inputs = new InputLog(lane);
    this.#watchFiles();
    this.#watchProcesses();
    this.#watchNetwork();
  }

  begin(recording: boolean): void {
    this.seen = new Set();
    this.written = new Set();
    this.readsOutside = false;
    this.reads = recording ? new Set() : undefined;
  }

  /** Ends the servers and connections that the trial left open, as the end of its process would. */
  closeLeftovers(): void {
    for (const close of this.#closers) close();
    this.#closers.clear();
    this.#servers.clear();
    this.#granted.clear();
  }

  /** The tests have seen the text of a file of the copy. */
  readAsText(file: string): void {
    this.reads?.add(relative(this.#lane.root, file).replaceAll(sep, '/'));
  }

  /** Called once the runner has put its own cache in front of the compiler, which must not hide a module. */
  watchEvaluation(): void {
    watch(vm, 'runInThisContext', ([, options]) => {
      const { filename } = Object(options) as vm.RunningScriptOptions;
      if (typeof filename === 'string') this.inputs.used(path.normalize(filename.replace(/\?.*/, '')));
    });
  }

  #watchFiles(): void {
    const watchEach = (name: string, notice: (values: unknown[]) => void) => {
      watch(fs, name, notice);
      watch(fs, `${name}Sync`, notice);
      watch(fs.promises, name, notice);
    };
    for (const [name, places] of Object.entries(WRITERS)) {
      watchEach(name, (values) => {
        for (const place of places) {
          const file = pathOf(values[place]);
          this.#wrote(file && name === 'mkdtemp' ? path.dirname(`${values[0]}x`) : file);
        }
      });
    }
    watchEach('open', ([file, flags]) => {
      const writes =
        typeof flags === 'number'
          ? flags & (fs.constants.O_WRONLY | fs.constants.O_RDWR)
          : /[wa+]/.test(typeof flags === 'string' ? flags : '');
      if (writes) this.#wrote(pathOf(file));
      this.#tookIn(pathOf(file), 'read');
    });
    for (const name of ['readFile', 'createReadStream', 'copyFile', 'openAsBlob', 'rename', 'link'])
      watchEach(name, ([file]) => this.#tookIn(pathOf(file), 'read'));
    for (const name of ['stat', 'lstat', 'exists', 'access', 'readlink'])
      watchEach(name, ([file]) => this.#tookIn(pathOf(file), 'lookedFor'));
    for (const name of ['readdir', 'opendir'])
      watchEach(name, ([folder, options]) =>
        Object(options).recursive ? this.inputs.usedAnything() : this.#tookIn(pathOf(folder), 'read'),
      );
    for (const name of ['cp', 'glob', 'symlink']) watchEach(name, () => this.inputs.usedAnything());
    for (const name of ['readFile', 'createReadStream'])
      watchEach(name, ([file]) => this.reads && this.#read(pathOf(file)));
  }

  #tookIn(file: string | undefined, how: 'read' | 'lookedFor'): void {
    if (file === undefined) return;
    const { inputs } = this;
    const isForeign = inputs.isForeign(file);
    if (!isForeign && (how === 'lookedFor' || !inputs.mayBeKept(file)))
      return how === 'read' ? inputs.used(file) : inputs.lookedFor(file);
    const caller = callerFile(import.meta.url) ?? '';
    const isByPackage = caller.includes(`${sep}node_modules${sep}`);
    if (isForeign) this.readsOutside ||= caller.startsWith(this.#lane.root) && !isByPackage;
    else inputs.used(file, isByPackage);
  }

  #wrote(given: string | undefined): void {
    this.onWrite();
    if (given === undefined || given.startsWith('/dev/')) return;
    const file = resolve(given);
    this.#protectOriginal(file);
    if (isInside(this.#lane.folder, file)) {
      this.seen.add('files');
      this.written.add(file);
    } else if (!isInside(path.dirname(this.#lane.folder), file)) this.seen.add('shared');
  }

  /** Installed packages are linked, not copied, so a path that goes through one can lead to the user's own files. */
  #protectOriginal(file: string): void {
    const { folder, original } = this.#lane;
    const real = isInside(folder, file) && file.includes(`${sep}node_modules${sep}`) ? realParent(file) : file;
    const isTheirs = isInside(original, real) && !isInside(path.dirname(folder), real);
    if (isTheirs && !PACKAGE_CACHE.test(real)) {
      throw Object.assign(new Error(`redcheck lets no test change ${real}, which is outside its copy.`), {
        code: 'EACCES',
      });
    }
  }

  /** Loaders read code too, so a source file counts as data only where the project's own code asks for it. */
  #read(file: string | undefined): void {
    const { root } = this.#lane;
    if (file === undefined || !isInside(root, file) || file.includes(`${sep}node_modules${sep}`)) return;
    if (CODE.test(file) && !callerFile(import.meta.url)?.startsWith(root)) return;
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
      isInside(path.dirname(this.#lane.folder), address) &&
      Number.isNaN(Number(address));

    watch<net.Server>(net.Server.prototype, 'listen', (values, server) => {
      const address = addressIn(values);
      this.seen.add('process');
      if (!address || address === '0')
        server.prependOnceListener('listening', () => this.#granted.add(portOf(server) ?? 0));
      else if (!isPrivate(address) && !this.#granted.has(Number(address))) this.seen.add('shared');
      this.#servers.add(server);
      this.loopback?.serving(server);
      this.#closers.add(() => server.listening && server.close());
    });
    watch<net.Socket>(net.Socket.prototype, 'connect', (values, socket) => {
      const address = addressIn(values);
      if (isPrivate(address)) return;
      const isOwn = [...this.#servers].some((server) => portOf(server) === Number(address));
      this.seen.add('process');
      if (isOwn) this.loopback?.connecting(socket);
      else this.seen.add('shared');
      this.readsOutside ||= !isOwn;
      this.#closers.add(() => socket.destroy());
    });
  }
}
