import fs from 'node:fs';
import path from 'node:path';
import { compare, type Comparison, type Version } from '../../checks/audit/comparison.ts';
import { isInside, relativePath } from '../../host/paths.ts';
import { Scratch } from '../../host/scratch.ts';
import { type Entry, surveyTree, type Tree } from '../../host/tree.ts';
import type { Source } from '../../model/mutant.ts';
import type { Outline, Statement } from '../../model/outline.ts';
import { Lines } from '../../model/lines.ts';
import type { Subject } from './audit.ts';
import type { Place } from '../detect/place.ts';
import { isFile } from '../files.ts';
import { languageOf } from '../languages.ts';

const MOST_BYTES = 16 * 2 ** 20;

/** A changed file with its two contents. `file` is relative to the project. */
export interface ChangedFile {
  file: string;
  before?: Buffer;
  after?: Buffer;
  wasLink: boolean;
}

/** A change as text and as code, and the project as it was before. */
export class Change {
  readonly files: Map<string, ChangedFile>;
  readonly comparison: Comparison;
  /** There is no earlier commit. */
  readonly isFirst: boolean;
  readonly #place: Place;
  #scratch: Scratch | undefined;
  #base: Place | undefined;

  constructor({ place, repository, base, differences }: Subject) {
    this.isFirst = base.commit === undefined;
    this.#place = place;
    const stored = differences.filter(({ before }) => before && before.kind !== 'submodule');
    const contents = new Map(
      repository.read(stored.map(({ before }) => before!.blob)).map((bytes, index) => [stored[index], bytes]),
    );
    const files = differences.map((difference) => ({
      file: relativePath(place.folder, difference.place),
      before: contents.get(difference),
      after: contentOf(difference.place),
      wasLink: difference.before?.kind === 'link',
    }));
    this.files = new Map(files.map((changed) => [changed.file, changed]));
    const code = files.filter(({ file }) => languageOf(file));
    this.comparison = compare(
      code.map(({ file, before, after }) => ({ file, before: versionOf(file, before), after: versionOf(file, after) })),
    );
  }

  /** A scratch copy with the change undone. Installed packages and ignored files are as they are now. */
  get base(): Place {
    if (this.#base) return this.#base;
    const { root, folder, workspace } = this.#place;
    const tree = surveyTree(root);
    for (const { file, before, after, wasLink } of this.files.values()) {
      const place = path.join(folder, file);
      if (!isInside(root, place) || (!before && !after)) continue;
      put(
        tree,
        relativePath(root, place).split('/'),
        before && (wasLink ? { link: before.toString() } : { text: before }),
      );
    }
    const copy = (this.#scratch ??= new Scratch(root)).copy(tree);
    const moved = (place: string) => path.join(copy.root, path.relative(root, place));
    this.#base = {
      root: copy.root,
      folder: moved(folder),
      cwd: moved(folder),
      workspace: workspace && moved(workspace),
    };
    return this.#base;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#scratch?.[Symbol.asyncDispose]();
  }
}

/** Data that is too large to compare counts as wholly changed. */
function contentOf(place: string): Buffer | undefined {
  if (!isFile(place)) return undefined;
  return languageOf(place) || fs.statSync(place).size <= MOST_BYTES ? fs.readFileSync(place) : Buffer.alloc(0);
}

function put(tree: Tree, [name, ...rest]: string[], entry: Entry | undefined): void {
  if (rest.length === 0) {
    if (entry) tree.set(name!, entry);
    else if (!(tree.get(name!) instanceof Map)) tree.delete(name!);
    return;
  }
  if (entry && !(tree.get(name!) instanceof Map)) tree.set(name!, new Map());
  const folder = tree.get(name!);
  if (folder instanceof Map) put(folder, rest, entry);
}

export function versionOf(file: string, bytes: Buffer | undefined): Version | undefined {
  if (!bytes) return undefined;
  const source = { file, text: bytes.toString() };
  const lines = new Lines(source.text);
  return {
    ...source,
    ...(languageOf(file)!.outline?.(source) ?? outlineByLines(source)),
    lineOf: (offset) => lines.lineOf(offset),
    lineText: (line) => source.text.slice(lines.span(line).start, lines.span(line).end),
  };
}

/** For code that cannot be outlined, each line is a statement. */
function outlineByLines({ text }: Source): Outline {
  const scope = { name: '', declares: new Set<string>() };
  const statements = Array.from(text.matchAll(/\S(?:.*\S)?/g), ({ 0: shape, index: start }): Statement => {
    const marks = Array.from(shape.matchAll(/\w+|\S/g), ({ index }) => start + index);
    return { kind: 'step', start, end: start + shape.length, shape, names: [], marks, parent: undefined, scope };
  });
  return { statements, declares: new Set(), ignores: [] };
}
