import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { Problem } from '../model/problem.ts';
import type { Notice } from '../model/result.ts';

/** What a change is measured against. */
export interface Base {
  /** Absent where there is no earlier commit, so that everything is new. */
  commit?: string;
  /** The ref that led to it. */
  name: string;
}

/** A path that differs between the base and the working tree. */
export interface Difference {
  /** Absolute. */
  place: string;
  /** Absent for a new file. A submodule's `blob` names a commit of another repository. */
  before?: { blob: string; kind: 'file' | 'link' | 'submodule' };
}

const USUAL_BRANCHES = ['main', 'master', 'trunk', 'develop'];
const KINDS: Record<string, 'link' | 'submodule'> = { '120000': 'link', '160000': 'submodule' };
const NOT_THE_PROJECT = /(^|\/)node_modules(\/|$)/;
const NOTHING: Base = { name: 'an empty repository' };
const DEEPEN = 'Fetch the history with `git fetch --unshallow`. On GitHub, give actions/checkout `fetch-depth: 0`.';

function start(folder: string, args: string[], input?: string) {
  // A hook's variables are relative to the top of the repository, or name an index that is still being written.
  const env = { ...process.env, GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
  const ended = spawnSync('git', ['--no-optional-locks', ...args], { cwd: folder, env, input, maxBuffer: Infinity });
  if (ended.error) throw new Problem('unjudged', `git could not start: ${ended.error.message}`, 'Install git.');
  return ended;
}

/** Nothing if git says no. */
export function ask(folder: string, ...args: string[]): string | undefined {
  const { status, stdout } = start(folder, args);
  return status === 0 ? stdout.toString().trimEnd() : undefined;
}

function demand(folder: string, args: string[], input?: string): Buffer {
  const { status, stdout, stderr } = start(folder, args, input);
  if (status === 0) return stdout;
  throw new Problem('unjudged', `git ${args[0]} failed: ${stderr.toString().trim()}`, 'Make `git status` work here.');
}

/** The repository around a folder. It is only ever read. */
export class Repository {
  readonly #top: string;
  readonly #isShallow: boolean;

  constructor(folder: string) {
    const { status, stdout, stderr } = start(folder, ['rev-parse', '--show-cdup', '--is-shallow-repository']);
    if (status !== 0) {
      throw new Problem(
        'usage',
        `An audit compares with an earlier commit, and git finds none here: ${stderr.toString().trim()}`,
        'Run `git init` and commit, or judge the whole project with `redcheck run`.',
      );
    }
    const [up = '', shallow] = stdout.toString().split('\n');
    this.#top = path.resolve(folder, up);
    this.#isShallow = shallow === 'true';
  }

  /** The commit at which HEAD parted from `since`, or else from the default branch. */
  baseOf(since: string | undefined, onNotice: (notice: Notice) => void): Base {
    // CI names the commit before a branch's first push with zeros.
    const name = since === undefined || /^0{40,}$/.test(since) ? this.#defaultBranch() : since;
    const commit = name && ask(this.#top, 'merge-base', '--end-of-options', name, 'HEAD');
    if (commit) return { commit, name };

    const head = this.#commitOf('HEAD');
    const meansParent = /^(HEAD|@)[~^]1?$/.test(name ?? '') && !this.#isShallow;
    if (meansParent || (!head && since === undefined)) return NOTHING;
    if (name !== undefined) throw this.#whyNot(name);
    if (this.#isShallow || ask(this.#top, 'remote')) {
      const remedy = 'Name it with --since, as in `--since origin/main`, after fetching it.';
      throw new Problem(
        'unjudged',
        'Found no default branch to compare with.',
        this.#isShallow ? `${DEEPEN} ${remedy}` : remedy,
      );
    }
    onNotice({
      message: 'Found no default branch, so only what is not committed is judged.',
      remedy: 'Name a base with --since.',
    });
    return { commit: head, name: 'HEAD' };
  }

  /** Committed, staged, unstaged and untracked. A renamed file is one that went and one that came. */
  differencesFrom({ commit }: Base): Difference[] {
    const found = new Map<string, Difference['before']>();
    const others = ['ls-files', '-z', '--others', '--exclude-standard', '--exclude=node_modules'];
    for (const file of demand(this.#top, commit ? others : [...others, '--cached'])
      .toString()
      .split('\0'))
      found.set(file, undefined);
    const raw = ['diff', '--raw', '-z', '--no-renames', '--no-abbrev', '--no-relative', '--no-ext-diff'];
    const listing = commit ? demand(this.#top, [...raw, commit, '--']).toString() : '';
    for (const [, mode, blob, file] of listing.matchAll(/:(\d+) \d+ (\w+) [^\0]+\0([^\0]+)\0/g)) {
      found.set(file!, Number(mode) === 0 ? undefined : { blob: blob!, kind: KINDS[mode!] ?? 'file' });
    }
    return [...found]
      .filter(([file]) => file !== '' && !NOT_THE_PROJECT.test(file))
      .map(([file, before]) => ({ place: path.resolve(this.#top, file), before }));
  }

  /** The contents of blobs, in order. */
  read(blobs: string[]): Buffer[] {
    if (blobs.length === 0) return [];
    const output = demand(this.#top, ['cat-file', '--batch'], `${blobs.join('\n')}\n`);
    let offset = 0;
    return blobs.map((blob) => {
      const body = output.indexOf('\n', offset) + 1;
      const size = Number(output.toString('latin1', offset, body).split(' ')[2]);
      if (Number.isNaN(size)) throw new Problem('unjudged', `git lacks the object ${blob}.`, DEEPEN);
      offset = body + size + 1;
      return output.subarray(body, body + size);
    });
  }

  #commitOf(name: string): string | undefined {
    return ask(this.#top, 'rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{commit}`);
  }

  /** A pull request's target first, then what a remote calls its default, then the usual names. */
  #defaultBranch(): string | undefined {
    const { GITHUB_BASE_REF, CI_MERGE_REQUEST_TARGET_BRANCH_NAME } = process.env;
    const target = GITHUB_BASE_REF || CI_MERGE_REQUEST_TARGET_BRANCH_NAME;
    const remote = ['HEAD', ...USUAL_BRANCHES].flatMap((name) => [`origin/${name}`, `upstream/${name}`]);
    const refs = [
      ...[...(target ? [`origin/${target}`] : []), ...remote].map((name) => `refs/remotes/${name}`),
      ...USUAL_BRANCHES.map((name) => `refs/heads/${name}`),
    ];
    const lines = ask(this.#top, 'for-each-ref', '--format=%(refname) %(symref)', ...refs) ?? '';
    const known = new Map(lines.split('\n').map((line) => line.split(' ') as [string, string]));
    const ref = refs.find((candidate) => known.has(candidate));
    return ref && (known.get(ref) || ref).replace(/^refs\/\w+\//, '');
  }

  #whyNot(name: string): Problem {
    const isKnown = this.#commitOf(name) !== undefined;
    if (this.#isShallow) {
      const missing = isKnown ? `the commit at which HEAD parted from ${name}` : name;
      return new Problem('unjudged', `This clone is shallow, and lacks ${missing}.`, DEEPEN);
    }
    return isKnown
      ? new Problem('usage', `HEAD and ${name} share no commit.`, 'Give --since a commit that HEAD descends from.')
      : new Problem(
          'usage',
          `git knows no commit "${name}".`,
          'Give --since a branch, tag or commit. A remote branch may need `git fetch` first.',
        );
  }
}
