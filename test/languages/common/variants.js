import { applyPatch } from '../../../src/model/mutant.ts';

/** A table with two limits, examples, and texts that could end a comment or a string. */
export const TABLE = {
  id: 'ODD-1.2',
  rule: 'A "box"\n*/ \u0085 of {at least} 2.5 kg \u2028 and under 3,000,000,000 g costs 100%.',
  cases: [
    { limit: 'at least 2.5 kg', value: 2.4, applies: false },
    { limit: 'at least 2.5 kg', value: -3, applies: false },
    { limit: 'under "3,000,000,000" g', value: 3e9, applies: false },
  ],
  examples: [{ why: 'a `box` \uFEFF\\ \u2028', input: { kg: [1, 'a"'] }, expected: null }],
  questions: [],
};

/** The source under each change that its chart offers, and with some code removed, as a control would write it. */
export async function variantsOf(language, source, removed) {
  const { file, text } = source;
  const charter = await language.charter({ read: (name) => (name === file ? text : undefined), list: () => [file] });
  const { decisions, conditions, spellings } = charter.chart(source);
  const start = text.indexOf(removed);
  const patches = [
    ...[...decisions, ...conditions].flatMap(({ forced, negated }) => [forced(true), forced(false), negated]),
    ...decisions.flatMap(({ comparison }) =>
      comparison ? [comparison.shifted, comparison.withConstant(comparison.constants[0] + 1)] : [],
    ),
    { file, start, end: start + removed.length, replacement: '' },
  ];
  return [...new Set(patches.map((patch) => applyPatch(text, spellings(patch).at(-1) ?? patch)))];
}
