import { Unreadable } from '../common/unreadable.ts';
import { clues } from './clues/clues.ts';
import type { Language, Mutated, MutateOptions, Skipped } from '../../model/language.ts';
import type { Mutant, Source } from '../../model/mutant.ts';
import { caseWriter } from './cases/writer.ts';
import { identifier, type Change } from '../common/identity.ts';
import { commentedReasons } from '../common/ignore-comments.ts';
import { commentsOf } from './comments.ts';
import { importFinder } from './imports.ts';
import { applyEdits, type Edit } from '../common/edits.ts';
import { instrument } from './instrument/instrument.ts';
import type { Proposal } from './instrument/sites.ts';
import { refusal } from '../common/limits.ts';
import { OWN_FAMILIES, STRYKER_FAMILIES, type Candidate } from './mutators/candidate.ts';
import { probes } from './mutators/probes.ts';
import { propose } from './mutators/propose.ts';
import { noiseOf } from './noise.ts';
import { outlineOf } from './outline.ts';
import { packageSettings } from './package-settings.ts';
import { parseScripts, templateOf } from './parse.ts';
import { walk, type Tree } from './paths.ts';
import { orderSensitivity } from './shared-state.ts';
import { replacementText } from './splice.ts';
import { lineAt } from '../common/text.ts';
import { testReader } from './tests/reader.ts';

const EXTENSIONS = {
  js: 'javascript',
  mjs: 'javascript',
  cjs: 'javascript',
  jsx: 'javascript',
  ts: 'typescript',
  mts: 'typescript',
  cts: 'typescript',
  tsx: 'typescript',
  vue: 'html',
  svelte: 'html',
};

/** Whether an earlier mutant makes the same program. Mutants of one span are neighbours. */
function repeats(earlier: Proposal[], { start, end, replacement }: Change, { path, family }: Candidate): boolean {
  for (let index = earlier.length - 1; index >= 0; index--) {
    const { mutant, candidate } = earlier[index]!;
    if (mutant.start !== start || mutant.end !== end) {
      const { node: block } = candidate.path;
      const isOnlyStatement = block === path.parent.node && block.type === 'BlockStatement' && block.body.length === 1;
      return (
        isOnlyStatement &&
        mutant.setAside === undefined &&
        (family === 'DeletedStatement' || family === 'CallExpression')
      );
    }
    if (mutant.replacement === replacement) return true;
  }
  return false;
}

function mutantsOf(file: string, tree: Tree, identify: (change: Change) => string, options: MutateOptions): Proposal[] {
  const { text } = tree;
  const commentedReason = commentedReasons(commentsOf(tree));
  const isOrderSensitive = orderSensitivity(tree);
  const setsUpPackage = packageSettings(tree);
  const proposals: Proposal[] = [];
  const { probing } = options;
  const candidates = propose(tree, probing && ((path) => probes(path, tree, probing, file)));
  const wanted = new Set(candidates.filter(({ family, span }) => options.wanted(family, span)));
  const wantedFamilies = new Set(Array.from(wanted, ({ family }) => family));
  for (const candidate of candidates) {
    if (!wantedFamilies.has(candidate.family)) continue;
    const { path, family, description, span, needs } = candidate;
    const { start, end } = span;
    const replacement = replacementText(text, path, span, candidate.pieces);
    const statement = { start: path.statement.start, end: path.statement.end };
    const mutant: Mutant = {
      id: '',
      file,
      start,
      end,
      replacement,
      family,
      description,
      symbol: path.symbol,
      statement,
    };
    // The whole family is named, so that an id does not depend on which of its look-alikes are wanted.
    mutant.id = identify(mutant);
    const isUnchanged = replacement.length === end - start && text.startsWith(replacement, start);
    if (isUnchanged || !wanted.has(candidate) || repeats(proposals, mutant, candidate)) continue;
    const reason = commentedReason(candidate);
    Object.assign(mutant, reason === undefined ? noiseOf(candidate, text) : { setAside: reason });
    if (needs !== undefined) {
      // With no switch the baseline never sees the value, so nothing could tell which of these guesses fits.
      if (path.frozen || mutant.setAside !== undefined) continue;
      mutant.needs = needs;
    }
    if (isOrderSensitive(path)) mutant.orderSensitive = true;
    if (setsUpPackage(path, mutant)) mutant.setsUpPackage = true;
    proposals.push({ candidate, mutant });
  }
  return proposals;
}

function mutateScripts(source: Source, options: MutateOptions, guestPath: string): Mutated {
  const identify = identifier(source.file, source.text);
  let mutants: Mutant[] = [];
  let edits: Edit[] = [];
  let nextNumber = options.firstNumber;
  for (const tree of parseScripts(source).map(walk)) {
    const proposals = mutantsOf(source.file, tree, identify, options);
    const written = instrument(tree, proposals, {
      guestPath,
      firstNumber: nextNumber,
      typeChecked: options.typeChecked ?? false,
    });
    mutants = mutants.concat(proposals.map(({ mutant }) => mutant));
    edits = edits.concat(written.edits);
    nextNumber = written.nextNumber;
  }
  return { mutants, instrumented: applyEdits(source.text, edits), nextNumber };
}

/** JavaScript and TypeScript. Instrumented code loads the switchboard from `guestPath` in a process that has none. */
export function javascript(guestPath: string): Language {
  return {
    extensions: EXTENSIONS,
    families: { stryker: STRYKER_FAMILIES, own: OWN_FAMILIES },
    tests: testReader(guestPath),
    cases: caseWriter,
    charter: async ({ read }) => (await import('./chart/charter.ts')).charter(read),
    clues,
    importFinder,
    outline: outlineOf,
    templateOf,
    mutate(source, options): Mutated | Skipped {
      const { file, text } = source;
      const reason = refusal(file, text);
      if (reason) return { file, reason };
      try {
        return mutateScripts(source, options, guestPath);
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        return { file, ...(error.offset !== undefined && { line: lineAt(text, error.offset) }), reason: error.message };
      }
    },
  };
}
