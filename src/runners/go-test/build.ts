import fs from 'node:fs';
import path from 'node:path';
import { digestOf } from '../../host/digest.ts';
import { isInside, relativePath } from '../../host/paths.ts';
import type { Complaint } from '../../model/complaint.ts';
import type { Invocation, Lane } from '../../model/runner.ts';
import { runGo } from './tool.ts';

/** With `-L`, the place in the text as written follows, in brackets, the one that a line directive gives. */
const ERROR = /^(\S.*?\.go):(\d+)(?::\d+)?(?:\[(.+?\.go):(\d+)(?::\d+)?\])?: (.*)$/gm;

/** `go` names a binary for the last part of its package's path that is no version. */
function binaryName(id: string): string {
  return `${path.posix.basename(id.replace(/(?<=.)\/v([2-9]|[1-9]\d+)$/, ''))}.test${process.platform === 'win32' ? '.exe' : ''}`;
}

/** Builds the packages of one lane, which are given by their import paths. Each build resolves with its errors. */
export class Builder {
  readonly #lane: Lane;
  readonly #invocation: Invocation;
  readonly #flags: string[];
  /** Namesakes are built into different folders. */
  readonly #places = new Map<string, string>();
  readonly #built = new Set<string>();

  constructor(lane: Lane, invocation: Invocation, flags: string[], tested: string[]) {
    this.#lane = lane;
    this.#invocation = invocation;
    this.#flags = flags;
    const folder = path.join(lane.folder, 'go-built', digestOf(JSON.stringify(invocation)).slice(0, 8));
    for (const [name, ids] of Map.groupBy(tested, binaryName)) {
      for (const [index, id] of ids.entries()) this.#places.set(id, path.join(folder, `${index}`, name));
    }
  }

  binaryOf(id: string): string | undefined {
    return this.#built.has(id) ? this.#places.get(id) : undefined;
  }

  /** Makes the test binaries that are not yet made. */
  async link(ids: string[]): Promise<string> {
    let errors = '';
    const missing = ids.filter((id) => !this.#built.has(id));
    for (const [folder, batch] of Map.groupBy(missing, (id) => path.dirname(this.#places.get(id)!))) {
      // Where several are built and one fails, only a file that was not there before shows which did not.
      const isOne = batch.length === 1;
      if (!isOne) for (const id of batch) fs.rmSync(this.#places.get(id)!, { force: true });
      const failure = await this.#go(['test', '-c', '-vet=off', '-o', folder + path.sep], batch);
      for (const id of batch) if (isOne ? !failure : fs.existsSync(this.#places.get(id)!)) this.#built.add(id);
      errors += failure;
    }
    return errors;
  }

  /** Compiles packages without their tests, and links nothing. */
  async compile(ids: string[]): Promise<string> {
    return ids.length > 0 ? this.#go(['list', '-export'], ids) : '';
  }

  complaintsIn(errors: string): Complaint[] {
    const { root } = this.#lane;
    // A package is compiled once for its tests and once for those of others.
    const distinct = [...new Set(errors.split('\n'))].join('\n');
    return [...distinct.matchAll(ERROR)].flatMap(([, shown, shownLine, written = shown, line = shownLine, message]) => {
      const file = path.resolve(root, this.#invocation.folder, written!);
      return isInside(root, file)
        ? { file: relativePath(root, file), line: Number(line), column: 1, message: message! }
        : [];
    });
  }

  async #go(command: string[], ids: string[]): Promise<string> {
    const { ok, stderr } = await runGo(this.#lane, this.#invocation, [...command, ...this.#flags, ...ids]);
    return ok ? '' : stderr.replaceAll(/^# .*\n/gm, '') || 'Go failed and printed nothing.\n';
  }
}
