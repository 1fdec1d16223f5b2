import type { Page, PageSource } from '../data.ts';

export const page: Page = JSON.parse(document.getElementById('data')!.textContent);

export const sources = new Map(page.sources.map((source) => [source.file, source]));
export const tests = new Map(page.tests.map((test) => [test.id, test]));
export const requirements = new Map(page.requirements.map((requirement) => [requirement.id, requirement]));
export const testTexts = new Map(page.testTexts);

/** By the id of any of its mutants. */
export const findingOfMutant = new Map(
  page.findings.flatMap((finding) =>
    (finding.gaps ?? []).flatMap((gap) => [gap, ...gap.others].map(({ id }) => [id, finding] as const)),
  ),
);

export const isOpen = ({ status }: PageSource['mutants'][number]) => status === 'Survived' || status === 'NoCoverage';

export const linesOf = (text: string) => text.split(/\r\n|\n|\r/);
