import type { Language } from '../../model/language.ts';
import { adopt, treeToMutate } from '../common/proposals.ts';
import { lineAt } from '../common/text.ts';
import { caseWriter } from './cases.ts';
import { importFinder } from './imports.ts';
import { instrument } from './instrument/instrument.ts';
import { probes } from './mutators/probes.ts';
import { OWN_FAMILIES, STRYKER_FAMILIES } from './mutators/proposal.ts';
import { propose } from './mutators/propose.ts';
import { resolveNames } from './names.ts';
import { outline } from './outline.ts';
import { parse } from './parse.ts';
import { tests } from './tests/reader.ts';

/** Go's own convention, which holds anywhere above the package clause. */
const GENERATED = /^\/\/ Code generated .* DO NOT EDIT\.\r?$/m;

export const go: Language = {
  extensions: { go: 'go' },
  compiled: true,
  families: { stryker: STRYKER_FAMILIES, own: OWN_FAMILIES },
  tests,
  outline,
  importFinder,
  cases: caseWriter,
  charter: async (project) => (await import('./chart/charter.ts')).charter(project),
  mutate(source, options) {
    const { file, text } = source;
    if (GENERATED.test(text.split(/^package /m, 1)[0]!)) return { file, reason: 'it is marked as generated' };
    const tree = treeToMutate(source, parse);
    if ('reason' in tree) return tree;
    if (!tree.root.children.some(({ type }) => type === 'package_clause')) {
      return { file, line: lineAt(text, tree.errors[0]?.start ?? 0), reason: 'it cannot be parsed' };
    }
    const names = resolveNames(tree);
    return instrument(
      tree,
      names,
      adopt(file, tree, propose(tree, names, options.probing && probes(file, options.probing)), options),
      options.firstNumber,
    );
  },
};
