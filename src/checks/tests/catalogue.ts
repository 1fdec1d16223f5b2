import type { Target } from '../../engine/job.ts';
import type { Change as Patch } from '../../engine/patches.ts';
import { Lines } from '../../model/lines.ts';
import type { Mutant } from '../../model/mutant.ts';
import type { Constant } from '../../model/test-code.ts';
import type { Change } from './findings.ts';

export const ownName = ({ symbol }: Mutant) => symbol.slice(symbol.lastIndexOf('.') + 1);

/** The changes that can be switched on, by site. */
export class Catalogue {
  /** Changes to compiled code that must be built, such as those to its constants. */
  readonly built: Mutant[];
  readonly #bySite = new Map<number, Mutant[]>();
  readonly #targets: Map<string, Target>;
  readonly #constants = new Map<Mutant, Constant | undefined>();
  readonly #names: Set<string>;

  constructor(mutants: Mutant[], targets: Target[]) {
    this.#targets = new Map(targets.map((target) => [target.file, target]));
    this.#names = new Set([...new Set(mutants.map(({ symbol }) => symbol))].flatMap((symbol) => symbol.split('.')));
    for (const mutant of mutants) if (mutant.switch) this.#bySite.getOrInsert(mutant.switch.site, []).push(mutant);
    this.built = mutants.filter((one) => !one.switch && !one.unbuildable && this.source(one.file).language.compiled);
  }

  at(sites: Iterable<number>): Mutant[] {
    return [...sites].sort((a, b) => a - b).flatMap((site) => this.#bySite.get(site) ?? []);
  }

  /** Whether a mutated function, class or constant has this name. */
  declares(name: string): boolean {
    return this.#names.has(name);
  }

  source(file: string): Target {
    return this.#targets.get(file)!;
  }

  constantOf(mutant: Mutant): Constant | undefined {
    return this.#constants.getOrInsertComputed(mutant, () => {
      const source = this.source(mutant.file);
      return source.language.tests?.constantOf(source, mutant);
    });
  }

  patchOf(mutant: Mutant): Patch {
    return { ...mutant, original: this.source(mutant.file).text };
  }

  statementOf({ file, statement }: Mutant): string {
    return this.source(file).text.slice(statement.start, statement.end);
  }

  describe({ id, file, start, symbol, description }: Mutant): Change {
    const line = new Lines(this.source(file).text).lineOf(start);
    return { id, file, line, symbol, description };
  }
}
