import type { Usage } from '../advisor/advisor.ts';
import type { Agreement } from '../advisor/consensus.ts';
import { count } from './figures.ts';
import { harmless, paragraphs, type Display } from './text.ts';

export function usageLine(
  { model, calls, budget, cached, inputTokens, outputTokens }: Usage,
  display: Display,
): string {
  const tokens = inputTokens + outputTokens > 0 ? `, ${count(inputTokens, 'token')} in and ${outputTokens} out` : '';
  const use = `${calls} of ${count(budget, 'call')}, ${count(cached, 'cached answer')}${tokens}`;
  return display.colours.dim(`Model ${harmless(model)}: ${use}.`);
}

export function promptsReport(prompts: string[], { colours }: Display): string {
  if (prompts.length === 0) return 'Nothing would be sent to a model.\n';
  return paragraphs(
    prompts.map((prompt, index) => [
      colours.bold(`--- Prompt ${index + 1} of ${prompts.length} ---`),
      ...prompt.trimEnd().split('\n').map(harmless),
    ]),
  );
}

export function agreementWords({ clusters, entropy }: Agreement): string {
  const total = clusters.reduce((sum, size) => sum + size, 0);
  return `${clusters[0]} of ${total} samples agree, entropy ${entropy.toFixed(2)}`;
}
