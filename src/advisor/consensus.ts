import { z } from 'zod';
import type { Advisor } from './advisor.ts';

/** Above this many nats, a judgement is unsure. Four of five alike give 0.50, and three of five at least 0.67. */
const MOST_ENTROPY = 0.6;

/** What an answer says. Two with one label mean the same, unless their texts fail to entail each other. */
export interface Meaning {
  label: string;
  text?: string | undefined;
}

export interface Agreement {
  /** The sizes of the groups of answers that mean the same, the largest first. */
  clusters: number[];
  /** In nats. */
  entropy: number;
}

export interface Consensus<Answer> extends Agreement {
  /** The answers of the largest cluster. */
  answers: [Answer, ...Answer[]];
  unsure: boolean;
}

/** -sum(p ln p) over the clusters' shares. */
export function entropyOf(sizes: readonly number[]): number {
  const total = sizes.reduce((sum, size) => sum + size, 0);
  return sizes.reduce((sum, size) => sum + (size / total) * Math.log(total / size), 0);
}

const plain = (text = '') => text.toLowerCase().replace(/\s+/g, ' ').replace(/\.$/, '');

async function entailEachOther(advisor: Advisor, context: string, first: string, second: string): Promise<boolean> {
  const { firstEntailsSecond, secondEntailsFirst } = await advisor.ask({
    task: 'entailment',
    instructions:
      'Two statements answer the same question. For each direction, say whether someone who accepts the one ' +
      'must accept the main point of the other. Wording and incidental detail do not matter. Do not judge whether they are true.',
    material: { question: context, first, second },
    answer: z.object({ firstEntailsSecond: z.boolean(), secondEntailsFirst: z.boolean() }),
    standIn: { firstEntailsSecond: true, secondEntailsFirst: true },
  });
  return firstEntailsSecond && secondEntailsFirst;
}

/** Clusters samples of one judgement by meaning. `context` is the question that their texts answer. */
export async function consensusOf<Answer>(
  advisor: Advisor,
  samples: readonly Answer[],
  meaningOf: (answer: Answer) => Meaning,
  { context = '', mostEntropy = MOST_ENTROPY }: { context?: string; mostEntropy?: number | undefined } = {},
): Promise<Consensus<Answer>> {
  const clusters: (Meaning & { wordings: Set<string>; answers: [Answer, ...Answer[]] })[] = [];
  for (const answer of samples) {
    const { label, text } = meaningOf(answer);
    const candidates = clusters.filter((cluster) => cluster.label === label);
    let home = candidates.find(({ wordings }) => wordings.has(plain(text)));
    for (const cluster of candidates) {
      if (!home && (await entailEachOther(advisor, context, cluster.text ?? '', text ?? ''))) home = cluster;
    }
    home?.answers.push(answer);
    home?.wordings.add(plain(text));
    if (!home) clusters.push({ label, text, wordings: new Set([plain(text)]), answers: [answer] });
  }
  clusters.sort((a, b) => b.answers.length - a.answers.length);
  const sizes = clusters.map(({ answers }) => answers.length);
  const entropy = entropyOf(sizes);
  const unsure = entropy > mostEntropy || sizes[0]! * 2 <= samples.length;
  return { answers: clusters[0]!.answers, clusters: sizes, entropy, unsure };
}
