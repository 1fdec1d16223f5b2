import type { Notice } from '../../model/result.ts';
import { count, listed } from '../figures.ts';
import { bulletinOf } from '../results.ts';
import { messageLines } from '../text.ts';
import type { Part, PartName } from './data.ts';
import type { Kept, Material } from './material.ts';

const COMMANDS = { run: 'redcheck', tests: 'redcheck tests', audit: 'redcheck audit' };
const MISSING = {
  run: 'There is no run to show. `redcheck` finds what could break with no test noticing.',
  tests: 'No test has been judged. `redcheck tests` says which ones can fail.',
  audit: 'No change has been audited. `redcheck audit` passes or fails the present one.',
};
const MOST_NAMED = 3;

/** Says of each command whether its answer is there, whole and still true. */
export function partsOf(material: Material): Record<PartName, Part> {
  const { run, tests, audit, shard } = material;
  const lone = `The last run was only shard ${shard?.index} of ${shard?.count}. \`redcheck report FILES\` joins the shards.`;
  return {
    run: shard ? missing('run', lone) : partOf('run', run),
    tests: partOf('tests', tests),
    audit: partOf('audit', audit),
    requirements: requirementsPart(material),
  };
}

const missing = (name: PartName, advice: string): Part => ({ name, state: 'missing', advice, notices: [] });

function named(items: readonly string[]): string {
  const rest = items.length - MOST_NAMED;
  return listed(rest > 1 ? [...items.slice(0, MOST_NAMED), `${rest} more`] : items);
}

const plain = ({ message, remedy }: Notice): Notice => ({ message: messageLines(message).join('\n'), remedy });

function partOf(name: keyof typeof COMMANDS, kept: Kept<'run'> | Kept<'tests'> | Kept<'audit'> | undefined): Part {
  if (!kept) return missing(name, MISSING[name]);
  const { began, only, changed } = kept;
  const { verdict, headline, notices } = bulletinOf(kept);
  const part = { name, time: began, verdict, headline, notices: notices.map(plain) };
  const command = `\`${COMMANDS[name]}\``;
  if (changed.length > 0)
    return { ...part, state: 'outdated', advice: `${named(changed)} changed after it began. ${command} renews it.` };
  if (only.length > 0)
    return {
      ...part,
      state: 'partial',
      advice: `It was limited to ${named(only)}. ${command} covers the whole project.`,
    };
  return { ...part, state: 'current' };
}

/** Receipts carry their own digests, so their age is known exactly. */
function requirementsPart({ ledger }: Material): Part {
  const name = 'requirements';
  if (!ledger)
    return missing(name, 'There is no ledger. List your rules in requirements.yaml, then run `redcheck verify`.');
  if ('message' in ledger)
    return missing(name, [...messageLines(ledger.message), ledger.remedy ?? ''].join(' ').trim());
  const { requirements } = ledger;
  const inState = (wanted: string) => requirements.filter(({ state }) => state === wanted).map(({ id }) => id);
  const times = requirements.flatMap(({ receipt }) => (receipt ? Date.parse(receipt.time) : []));
  const stale = inState('stale');
  const part: Part = {
    name,
    state: 'current',
    time: times.length > 0 ? times.reduce((a, b) => Math.max(a, b)) : undefined,
    headline: `${inState('verified').length} of ${count(requirements.length, 'requirement')} verified`,
    notices: [],
  };
  if (stale.length === 0) return part;
  const lack = `${named(stale)} ${stale.length === 1 ? 'has' : 'have'} no current receipt`;
  return { ...part, state: 'outdated', advice: `${lack}. \`redcheck verify\` writes them.` };
}
