import type { Language, Mutated, MutateOptions, Skipped } from '../../model/language.ts';
import type { Source } from '../../model/mutant.ts';
import { adopt, treeToMutate } from '../common/proposals.ts';
import { lineAt } from '../common/text.ts';
import { caseWriter } from './cases.ts';
import { instrument } from './instrument/instrument.ts';
import { OWN_FAMILIES, STRYKER_FAMILIES } from './mutators/change.ts';
import { probes } from './mutators/probes.ts';
import { mutableNodes, propose } from './mutators/propose.ts';
import { noiseOf } from './noise.ts';
import { outline } from './outline.ts';
import { parse } from './parse.ts';
import { importFinder } from './projects.ts';
import { orderSensitivity } from './shared-state.ts';
import { statementOf, symbolOf } from './syntax.ts';
import { tests } from './tests/reader.ts';
import { warnsOfMember } from './warnings.ts';

const GENERATED_NAME = /\.(?:g|g\.i|designer|generated|AssemblyInfo)\.cs$|(?:^|\/)obj\//i;
const STRYKER_NAMES: Partial<Record<string, string | undefined>> = { ...STRYKER_FAMILIES, ...OWN_FAMILIES };

function mutate(source: Source, options: MutateOptions): Mutated | Skipped {
  const { file } = source;
  if (GENERATED_NAME.test(file)) return { file, reason: 'its name marks it as generated' };
  const tree = treeToMutate(source, parse);
  if ('reason' in tree) return tree;
  if (tree.nodes.some(({ type }) => type === 'preproc_line'))
    return { file, reason: 'its `#line` marks it as generated' };
  const code = mutableNodes(tree);
  const isOrderSensitive = orderSensitivity(tree);
  const changes = propose(tree, code, options.probing && probes(file, options.probing)).filter(
    (change) => !options.warningsAreErrors || !warnsOfMember(tree, change),
  );
  const proposals = changes.map((change) => {
    const { node, family, description, replacement } = change;
    const draft = {
      start: node.start,
      end: node.end,
      replacement,
      family,
      description,
      symbol: symbolOf(tree, node),
      statement: statementOf(node),
      ...noiseOf(tree, change),
      ...(isOrderSensitive(node) && { orderSensitive: true }),
    };
    return { change, draft, alias: STRYKER_NAMES[family] };
  });
  const [error] = tree.errors;
  if (error && proposals.length === 0)
    return { file, line: lineAt(source.text, error.start), reason: 'its syntax could not be read' };
  const adopted = adopt(file, tree, proposals, options);
  return { mutants: adopted.map(({ mutant }) => mutant), ...instrument(tree, code, adopted, options) };
}

export const csharp: Language = {
  extensions: { cs: 'csharp' },
  compiled: true,
  families: { stryker: Object.keys(STRYKER_FAMILIES), own: Object.keys(OWN_FAMILIES) },
  outline,
  importFinder,
  cases: caseWriter,
  charter: async (project) => (await import('./chart/charter.ts')).charter(project),
  mutate,
  tests,
};
