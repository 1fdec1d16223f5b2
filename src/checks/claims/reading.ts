import { z } from 'zod';
import type { Advisor } from '../../advisor/advisor.ts';
import { consensusOf, type Agreement } from '../../advisor/consensus.ts';
import { isQuoted, sentence, STAND_IN } from '../../advisor/question.ts';
import type { Requirement } from '../requirements/ledger.ts';

const RELATIONS = ['matches', 'weaker', 'contradicts', 'unrelated'] as const;

/** How something that was read from the tests stands to the requirements. */
export interface Comparison<Relation> extends Agreement {
  relation: Relation | 'unsure';
  /** The id of the requirement, and the words of it that decide. */
  requirement?: string | undefined;
  quote?: string | undefined;
  reason: string;
}

/** A business rule that the tests claim to enforce. */
export interface Claim {
  rule: string;
  tests: string[];
  comparison?: Comparison<(typeof RELATIONS)[number]>;
}

/** An implementation that is said to pass the same tests. */
export interface Alternative {
  description: string;
  comparison?: Comparison<'violates' | 'allowed'>;
}

export interface ReverseReading {
  claims: Claim[];
  alternatives: Alternative[];
}

/** The first stage. It takes the tests' text and nothing else, so that it cannot be told what they should mean. */
export function readTests(tests: string, advisor: Advisor): Promise<ReverseReading> {
  return advisor.ask({
    task: 'claims',
    instructions:
      'You see a test file, but neither the code nor its requirements. Under "claims", state in plain words each ' +
      'business rule that its assertions enforce, no more strongly than they do, with the titles of the tests. ' +
      'Under "alternatives", describe implementations that pass every test here, yet behave differently from the ' +
      'obvious one on some input. Name that input.',
    material: { tests },
    answer: z.object({
      claims: z.array(z.object({ rule: sentence, tests: z.array(sentence).max(100) })).max(40),
      alternatives: z.array(z.object({ description: sentence })).max(12),
    }),
    standIn: { claims: [{ rule: STAND_IN, tests: [] }], alternatives: [{ description: STAND_IN }] },
  });
}

export const numbered = (texts: string[]) => texts.map((text, index) => `${index + 1}. ${text}`).join('\n');

const entries = <const Relation extends string>(relations: readonly Relation[], length: number) =>
  z
    .array(
      z.object({
        reason: sentence,
        requirement: z.string().nullish(),
        quote: z.string().nullish(),
        relation: z.enum(relations),
      }),
    )
    .length(length);

type Entry<Relation extends string> = z.output<ReturnType<typeof entries<Relation>>>[number];

/** The second stage: the reading against the requirements, with no sight of tests or code. */
export async function compared(
  { claims, alternatives }: ReverseReading,
  requirements: Requirement[],
  advisor: Advisor,
): Promise<ReverseReading> {
  const isUngrounded = ({ relation, requirement, quote }: Entry<string>) =>
    relation !== 'unrelated' &&
    relation !== 'allowed' &&
    !isQuoted(quote ?? '', requirements.find(({ id }) => id === requirement)?.rule ?? '');
  const samples = await advisor.sample({
    task: 'compare',
    instructions:
      'The claims and alternatives were read from tests by someone who had not seen the requirements. Give one entry ' +
      'for each, in order. A claim "matches" a requirement, is "weaker" than it, "contradicts" it, or is "unrelated" ' +
      'to all. An alternative "violates" a requirement, or is "allowed" by all. Unless it is unrelated or allowed, ' +
      "give the requirement's id, and quote the words of it that decide, exactly.",
    material: {
      requirements: requirements.map(({ id, rule }) => `${id}: ${rule}`).join('\n'),
      claims: numbered(claims.map(({ rule }) => rule)),
      alternatives: numbered(alternatives.map(({ description }) => description)),
    },
    answer: z.object({
      claims: entries(RELATIONS, claims.length),
      alternatives: entries(['violates', 'allowed'], alternatives.length),
    }),
    objection: (answer) =>
      [...answer.claims, ...answer.alternatives].some(isUngrounded)
        ? 'a "quote" is not in the requirement that it is given for'
        : undefined,
    standIn: {
      claims: claims.map(() => ({ reason: STAND_IN, relation: 'unrelated' as const })),
      alternatives: alternatives.map(() => ({ reason: STAND_IN, relation: 'violates' as const })),
    },
  });

  async function settle<Relation extends string>(opinions: Entry<Relation>[]): Promise<Comparison<Relation>> {
    const { answers, unsure, ...agreement } = await consensusOf(advisor, opinions, ({ relation }) => ({
      label: relation,
    }));
    const { relation, requirement, quote, reason } = answers[0];
    const isQuotable = relation !== 'unrelated' && relation !== 'allowed';
    const grounds = isQuotable && { requirement: requirement ?? undefined, quote: quote ?? undefined };
    return { relation: unsure ? 'unsure' : relation, ...grounds, reason, ...agreement };
  }
  return {
    claims: await Promise.all(
      claims.map(async (claim, at) => ({ ...claim, comparison: await settle(samples.map((one) => one.claims[at]!)) })),
    ),
    alternatives: await Promise.all(
      alternatives.map(async (alternative, at) => ({
        ...alternative,
        comparison: await settle(samples.map((one) => one.alternatives[at]!)),
      })),
    ),
  };
}
