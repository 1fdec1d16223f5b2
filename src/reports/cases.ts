import type { CaseTable } from '../model/cases.ts';
import { clip, harmless, indent, paragraphs, type Display } from './text.ts';

type Shown = CaseTable & { file?: string; kept: boolean; test?: { file: string; kept: boolean } };

function closingLines({ file, kept, test, model }: Shown): string[] {
  if (!file) return [model ? 'The wording settles no case.' : 'The rule states no plain limit. A model can add cases.'];
  const lines = [kept ? `Kept ${file}. --force draws it anew.` : `Wrote ${file}. Review it against the rule.`];
  if (test?.kept) lines.push(`Kept ${test.file}. Delete it to write it anew from the table.`);
  else if (test) lines.push(`Wrote ${test.file}. Fill in the call at its top.`);
  return lines;
}

export function casesReport(tables: Shown[], { colours, width }: Display): string {
  return paragraphs(
    tables.map((table) => {
      const { id, rule, cases, examples, questions } = table;
      const room = Math.max(0, ...cases.map(({ value }) => `${value}`.length));
      const rows = [
        ...cases.map(
          ({ value, applies, limit }) => `${`${value}`.padStart(room)}  ${applies ? 'is' : 'is not'} ${limit}`,
        ),
        ...examples.map(
          ({ input, expected, why }) => `${JSON.stringify(input)} gives ${JSON.stringify(expected)}: ${why}`,
        ),
      ];
      return [
        `${colours.bold(harmless(id))}  ${clip(harmless(rule), 2 * width)}`,
        ...indent(rows.map(harmless)),
        ...indent(questions.map((question) => `${colours.yellow('Open:')} ${harmless(question)}`)),
        ...indent(closingLines(table).map((line) => colours.dim(harmless(line)))),
      ];
    }),
  );
}
