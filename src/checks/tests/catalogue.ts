import { append } from '../../engine/groups.ts';
import type { Target } from '../../engine/job.ts';
import type { Mutant } from '../../model/mutant.ts';
import type { Change } from './findings.ts';

export const ownName = ({ symbol }: Mutant) => symbol.slice(symbol.lastIndexOf('.') + 1);

/** The changes that can be switched on, by site. */
export class Catalogue {
  readonly #bySite = new Map<number, Mutant[]>();
  readonly #targets: Map<string, Target>;
  readonly #names: Set<string>;

  constructor(mutants: Mutant[], targets: Target[]) {
    this.#targets = new Map(targets.map((target) => [target.file, target]));
    this.#names = new Set([...new Set(mutants.map(({ symbol }) => symbol))].flatMap((symbol) => symbol.split('.')));
    for (const mutant of mutants) if (mutant.switch) append(this.#bySite, mutant.switch.site, mutant);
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

  statementOf({ file, statement }: Mutant): string {
    return this.source(file).text.slice(statement.start, statement.end);
  }

  describe({ id, file, start, symbol, description }: Mutant): Change {
    const line = this.source(file)
      .text.slice(0, start)
      .split(/\r\n?|\n/).length;
    return { id, file, line, symbol, description };
  }
}
