import type { Amendable } from '../../model/complaint.ts';
import type { Source } from '../../model/mutant.ts';
import type { Assertion, Block, TestCode, TestReader } from '../../model/test-code.ts';

/** Gives a test file or a helper of tests, with the reader for its language. Nothing for any other path. */
export type TestSources = (file: string) => (Source & { reader: TestReader }) | undefined;

/** The test files that have been read, with the helpers that they import. */
export class Shelf {
  readonly #sources: TestSources;
  readonly #files = new Map<string, TestCode | undefined>();
  readonly #readers = new Map<string, TestReader>();
  readonly #byTitle = new Map<string | undefined, { code: TestCode; block: Block }[]>();
  readonly #assertions: Assertion[] = [];

  /** For each file, the test files that it can use without importing them. */
  readonly #neighbours = new Map<string, string[]>();

  constructor(sources: TestSources) {
    this.#sources = sources;
  }

  get all(): TestCode[] {
    return [...this.#files.values()].filter((code) => code !== undefined);
  }

  /** The files in which anything reports to the witness, as they are to be written. */
  traced(): (Source & Amendable)[] {
    return this.all.flatMap(({ file, text, traced, amend }) => (traced === text ? [] : { file, text: traced, amend }));
  }

  add(file: string): TestCode | undefined {
    if (this.#files.has(file)) return this.#files.get(file);
    const source = this.#sources(file);
    const code = source?.reader.read(source, this.#assertions.length);
    this.#files.set(file, code);
    if (source) this.#readers.set(file, source.reader);
    for (const assertion of code?.assertions ?? []) this.#assertions.push(assertion);
    for (const block of code?.blocks ?? []) this.#byTitle.getOrInsert(block.title, []).push({ code: code!, block });
    for (const meant of code?.imports ?? []) meant.some((path) => this.add(path));
    return code;
  }

  /** Adds a file with those of the other test files whose helpers it can use as its own. */
  addAmong(file: string, testFiles: string[]): void {
    if (!this.add(file)) return;
    const { sharesScope } = this.#readers.get(file)!;
    this.#neighbours.set(
      file,
      sharesScope ? testFiles.filter((other) => sharesScope(file, other) && this.add(other)) : [],
    );
  }

  code(file: string): TestCode | undefined {
    return this.#files.get(file);
  }

  assertion(number: number): Assertion | undefined {
    return this.#assertions[number];
  }

  /** The file and the helpers that it can use. */
  family(file: string): TestCode[] {
    const neighbours = (this.#neighbours.get(file) ?? []).map((other) => this.code(other)!);
    return [...new Set([...this.#imported(file), ...neighbours])];
  }

  /** The file and what it imports, directly or not. */
  #imported(file: string): TestCode[] {
    const family = new Set([this.code(file)]);
    for (const code of family) for (const path of code?.imports.flat() ?? []) family.add(this.code(path));
    return [...family].filter((code) => code !== undefined);
  }

  /** The names in those of the file's helpers that import none of the project's own code. */
  fixtureNames(file: string): Set<string> {
    const isInert = ({ imports }: TestCode) => imports.every((meant) => meant.some((path) => this.code(path)));
    return new Set(
      this.#imported(file).flatMap((code) => (code.file !== file && isInert(code) ? [...code.names] : [])),
    );
  }

  titled(title: string, file: string): { code: TestCode; block: Block }[] {
    const family = this.family(file);
    return (this.#byTitle.get(title) ?? []).filter(({ code }) => family.includes(code));
  }
}
