import fs from 'node:fs';
import path from 'node:path';
import { digestOf } from '../../host/digest.ts';
import { RUNTIME_IMPORT } from '../../host/go-runtime.ts';
import { runtimeFile } from '../../host/install.ts';
import { isInside, relativePath } from '../../host/paths.ts';
import type { Complaint } from '../../model/complaint.ts';
import type { Invocation, Lane } from '../../model/runner.ts';
import { valueOf, type Flags } from './flags.ts';
import type { Listing, TestedPackage } from './packages.ts';
import { runGo } from './tool.ts';

/** Patterns such as `./...` pass over a folder of this name, and imports still find it. */
const RUNTIME_FOLDER = '_redcheck';
const RUNTIME_FLAGS = `-gcflags=.../${RUNTIME_FOLDER}=-dwarf=false`;
/** With `-L`, the place in the text as written follows, in brackets, the one that a line directive gives. */
const ERROR = /^(.+?\.go):(\d+)(?::\d+)?(?:\[(.+?\.go):(\d+)(?::\d+)?\])?: (.*)$/gm;

/** `go` names a binary for the last part of its package's path, so namesakes are built apart. Each batch is by name. */
function batchesOf(ids: string[]): Map<string, string>[] {
  const batches: Map<string, string>[] = [];
  for (const id of ids) {
    const name = path.posix.basename(id.replace(/(?<=.)\/v([2-9]|[1-9]\d+)$/, ''));
    if (batches.every((batch) => batch.has(name))) batches.push(new Map());
    batches.find((batch) => !batch.has(name))!.set(name, id);
  }
  return batches;
}

function layRuntime(lane: Lane, module: string): void {
  fs.cpSync(runtimeFile('go'), path.join(lane.root, module, RUNTIME_FOLDER), { recursive: true, force: false });
}

/** Puts the runtime into Go's build cache, for which there is a core to spare while the sources are read. */
export async function precompileRuntime(lane: Lane, invocation: Invocation, { build }: Flags): Promise<void> {
  if (!fs.existsSync(path.join(lane.root, invocation.folder, 'go.mod'))) return;
  layRuntime(lane, invocation.folder);
  await runGo(lane, invocation, ['build', ...build, RUNTIME_FLAGS, `./${RUNTIME_FOLDER}`]);
}

/** Builds the test binaries of one lane. */
export class Builder {
  readonly #lane: Lane;
  readonly #invocation: Invocation;
  readonly #listing: Listing;
  readonly #flags: string[];
  readonly #batches: Map<string, string>[];
  readonly #binaries = new Map<string, string>();
  readonly #errors = new Map<string, string>();

  constructor(lane: Lane, invocation: Invocation, listing: Listing, { build }: Flags, instrumented: boolean) {
    this.#lane = lane;
    this.#invocation = invocation;
    this.#listing = listing;
    this.#batches = batchesOf([...listing.tested.map(({ id }) => id), ...listing.untested]);
    const own = [...`${invocation.env['GOFLAGS'] ?? lane.env['GOFLAGS'] ?? ''}`.split(' '), ...build];
    const tags = listing.hidesDeadlocks
      ? [`-tags=${[...(valueOf(own, 'tags')?.split(/[ ,]+/) ?? []), 'netgo', 'osusergo']}`]
      : [];
    const compiling = listing.modules
      .toSorted((a, b) => a.path.length - b.path.length)
      .map(({ path: name, hasGenerics }) => {
        const flags = instrumented ? ['-e', '-L', ...(hasGenerics ? [] : ['-lang=go1.18'])] : [];
        return `-gcflags=${name}/...=${[valueOf(own, 'gcflags')?.replace(/^[^-][^=]*=/, '') ?? '', '-dwarf=false', ...flags].join(' ').trim()}`;
      });
    this.#flags = [
      ...build,
      ...tags,
      ...compiling,
      RUNTIME_FLAGS,
      `-ldflags=${`${valueOf(own, 'ldflags') ?? ''} -s -w`.trim()}`,
      '-vet=off',
      '-buildvcs=false',
    ];
  }

  /** Gives each module its copy of the runtime, and leads its files' imports there. */
  linkRuntime(rewrite: (text: string, file: string) => string): void {
    for (const { path: name, folder, files } of this.#listing.modules) {
      layRuntime(this.#lane, folder);
      for (const file of files) {
        const place = path.join(this.#lane.root, file);
        const text = fs.readFileSync(place, 'utf8');
        const linked = rewrite(text, file).replaceAll(RUNTIME_IMPORT, `"${name}/${RUNTIME_FOLDER}"`);
        if (linked === text) continue;
        // Not through a link, which could lead to the user's own file.
        fs.rmSync(place);
        fs.writeFileSync(place, linked);
      }
    }
  }

  binaryOf({ id }: TestedPackage): string | undefined {
    return this.#binaries.get(id);
  }

  /** Why it has no binary. */
  errorOf({ id }: TestedPackage): string {
    return this.#errors.get(id) ?? '';
  }

  /** Builds those of the packages that have no binary yet. With `strict`, an error in an untested one fails them all. */
  async build(packages: TestedPackage[], untested: string[], strict: boolean): Promise<Complaint[]> {
    const wanted = new Set([...packages.filter(({ id }) => !this.#binaries.has(id)).map(({ id }) => id), ...untested]);
    const complaints = new Map<string, Complaint>();
    for (const [index, all] of this.#batches.entries()) {
      const batch = new Map([...all].filter(([, id]) => wanted.has(id)));
      if (batch.size === 0) continue;
      const output = path.join(
        this.#lane.folder,
        'go-built',
        digestOf(JSON.stringify([this.#invocation, index])).slice(0, 8),
        path.sep,
      );
      const binaryFor = (name: string) => `${output}${name}.test${process.platform === 'win32' ? '.exe' : ''}`;
      // A binary that is there and up to date saves its linking, but after a failure it could pass for a new one.
      if (!strict) for (const name of batch.keys()) fs.rmSync(binaryFor(name), { force: true });
      const { ok, stderr } = await runGo(this.#lane, this.#invocation, [
        'test',
        '-c',
        '-o',
        output,
        ...this.#flags,
        ...batch.values(),
      ]);
      for (const [name, id] of batch) {
        if ((ok || !strict) && fs.existsSync(binaryFor(name))) this.#binaries.set(id, binaryFor(name));
        else this.#errors.set(id, stderr.replaceAll(/^# .*\n/gm, '').trim());
      }
      for (const complaint of this.#complaintsIn(stderr)) complaints.set(JSON.stringify(complaint), complaint);
    }
    return [...complaints.values()];
  }

  #complaintsIn(stderr: string): Complaint[] {
    const { root } = this.#lane;
    return [...stderr.matchAll(ERROR)].flatMap(([, shown, shownLine, written = shown, line = shownLine, message]) => {
      const file = path.resolve(root, this.#invocation.folder, written!);
      return isInside(root, file) && !shown!.startsWith('\t')
        ? [{ file: relativePath(root, file), line: Number(line), column: 1, message: message! }]
        : [];
    });
  }
}
