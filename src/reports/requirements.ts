import type { Drift } from '../checks/requirements/drift.ts';
import {
  causeInWords,
  type ControlResult,
  type Judgement,
  type LimitResult,
  type State,
} from '../checks/requirements/judgement.ts';
import type { Blocker } from '../checks/requirements/release.ts';
import type { Notice } from '../model/result.ts';
import { notes } from './blocks.ts';
import { breakdown, count, number } from './figures.ts';
import {
  clip,
  diffLines,
  duration,
  firstFew,
  harmless,
  indent,
  messageLines,
  paragraphs,
  place,
  testLine,
  type Display,
} from './text.ts';

interface Ran {
  requirements: Judgement[];
  notices: Notice[];
  milliseconds: number;
}

type Listed = Judgement & { independentCases?: keyof typeof CASES };

const CASES = { current: 'independent cases', stale: 'stale cases', none: '' };

/** The most pressing first. */
export const STATES: State[] = [
  'contradicted',
  'failing',
  'vacuous',
  'incomplete',
  'untested',
  'uncontrolled',
  'stale',
  'verified',
];
const BRIEF = { verified: 3, tests: 3, drift: 15 };

export const REMEDIES: Record<Blocker['kind'], string> = {
  contradicted: 'Correct the code and its test, or the rule if that is what is wrong.',
  failing: 'Get its tests green.',
  vacuous: 'Add a test that this break turns red. Take its expected value from the rule.',
  incomplete: 'Give it a control that applies, builds and leads to a wrong answer.',
  untested: 'Write a test with the id in its title, in square brackets, or in a comment above it.',
  uncontrolled: 'Declare a control in the ledger, or ask a model for one with --suggest.',
  stale: 'Run `redcheck verify` and commit the receipts.',
  'undeclared-control': 'Run `redcheck verify --accept` and review the ledger.',
};

const labelOf = ({ state, proposed }: Judgement) =>
  state === 'verified' && proposed ? 'verified (proposed control)' : state;

function painted(state: State, text: string, { colours }: Display): string {
  const paint = state === 'verified' ? colours.green : STATES.indexOf(state) < 3 ? colours.red : colours.yellow;
  return paint(text);
}

function table(requirements: Listed[], display: Display, withReasons = false): string[] {
  const widest = (texts: string[]) => texts.reduce((most, { length }) => Math.max(most, length), 0);
  const nameOf = ({ id, critical }: Judgement) => (critical ? `${id}*` : id);
  const [ids, labels] = [widest(requirements.map(nameOf)), widest(requirements.map(labelOf))];
  const casesOf = ({ independentCases = 'none' }: Listed) => CASES[independentCases] && `${CASES[independentCases]}  `;
  const cases = widest(requirements.map(casesOf));
  const room = Math.max(30, display.width - ids - labels - cases - 4);
  return requirements.flatMap((judgement) => {
    const { state, rule, reason } = judgement;
    const row = [
      display.colours.cyan(nameOf(judgement).padEnd(ids)),
      painted(state, labelOf(judgement).padEnd(labels), display),
      casesOf(judgement).padEnd(cases) + clip(harmless(rule), room),
    ].join('  ');
    return withReasons && reason ? [row, display.colours.dim(`${' '.repeat(ids)}  ${harmless(reason)}`)] : row;
  });
}

function totals(requirements: Judgement[], { colours }: Display): string {
  const states = requirements.map(({ state }) => state);
  return `${colours.bold(count(requirements.length, 'requirement'))}: ${breakdown(STATES, states)}`;
}

const quote = (message: string | undefined, { colours, width }: Display) =>
  message ? [colours.dim(`  ${clip(messageLines(message).filter(Boolean).slice(0, 3).join(' '), width - 8)}`)] : [];

function controlLines(control: ControlResult, { proposed, suggestedBy, tests }: Judgement, display: Display): string[] {
  const { file, edit, note, outcome, test, message } = control;
  const kind = suggestedBy ? "A model's control" : proposed ? 'Proposed control' : 'Control';
  const heading = `${kind} at ${place({ file, line: edit?.line })}${note ? `  ${harmless(note)}` : ''}`;
  if (!edit) return [`${heading} ${causeInWords(control)}`, ...quote(message, display)];
  const result = {
    caught: test && `red: ${testLine(test)}`,
    unnoticed: 'still green',
    incomplete: `no result, since it ${causeInWords(control)}`,
  }[outcome];
  const diff = diffLines({ removed: [edit.from], added: edit.to ? [edit.to] : [] }, display, 1);
  return [
    heading,
    ...indent([
      ...diff,
      `as written:   green (${count(tests.length, 'test')})`,
      `with control: ${result}`,
      ...quote(message, display),
    ]),
  ];
}

function limitLines({ phrase, outcome, reason, comparison, pinnedBy = [] }: LimitResult): string[] {
  const code = comparison && `${place(comparison)}  ${harmless(comparison.code)}`;
  if (outcome === 'agrees') return [`"${harmless(phrase)}" agrees with ${code}`];
  if (outcome === 'not-checked') return [`"${harmless(phrase)}" is not checked. ${reason}`];
  const pins = firstFew(pinnedBy, BRIEF.tests, (test) => `pinned by:  ${testLine(test)}`);
  return [
    harmless(reason!),
    ...indent([`comparison: ${code}`, ...(pins.length > 0 ? pins : ['No test pins that value.'])]),
  ];
}

export function judgementLines(judgement: Judgement, display: Display, all = false): string[] {
  const { id, rule, state, reason, critical, controls, limits, tests, message } = judgement;
  const heading = `${display.colours.cyan(id)}  ${painted(state, labelOf(judgement), display)}${critical ? '  (critical)' : ''}`;
  const isWhole = all || state === 'verified';
  const shown = controls.filter(
    ({ outcome }) => isWhole || (state === 'vacuous' && outcome === 'unnoticed') || outcome === state,
  );
  const isExplained = state === 'contradicted' || shown.length > 0;
  const body = [
    `"${harmless(rule)}"`,
    ...(reason && !isExplained ? [harmless(reason), ...quote(message, display)] : []),
    ...limits.filter(({ outcome }) => isWhole || outcome !== 'agrees').flatMap(limitLines),
    ...shown.flatMap((control) => controlLines(control, judgement, display)),
    ...(state === 'vacuous' ? firstFew(tests, BRIEF.tests, (test) => `Test: ${testLine(test)}`) : []),
    ...(state === 'verified' ? [] : [REMEDIES[state]]),
  ];
  return [heading, ...indent(body)];
}

/** What is wrong comes first and in full. Verified rules take a line each, unless they are few or `all` is set. */
export function verifyReport({ requirements, notices, milliseconds }: Ran, display: Display, all = false): string {
  const sorted = requirements.toSorted((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state));
  const brief = all || sorted.length <= BRIEF.verified ? [] : sorted.filter(({ state }) => state === 'verified');
  const unchecked = brief.flatMap(({ id, limits }) =>
    limits.filter(({ outcome }) => outcome === 'not-checked').map((limit) => `${id}  ${limitLines(limit)[0]}`),
  );
  const hint =
    brief.length > 0 ? ['* is critical. `redcheck verify ID` or --all shows each control and both of its runs.'] : [];
  return paragraphs([
    ...sorted
      .filter((judgement) => !brief.includes(judgement))
      .map((judgement) => judgementLines(judgement, display, all)),
    [...table(brief, display), ...hint.map(display.colours.dim)],
    unchecked,
    notes(notices, display),
    [`${totals(requirements, display)} (${duration(milliseconds)})`],
  ]);
}

export function statusReport(
  { requirements, drift }: { requirements: Listed[]; drift?: Drift[] },
  display: Display,
  all = false,
): string {
  const driftLine = (found: Drift) =>
    clip(`${found.kind.padEnd(8)}  ${place(found)}  ${harmless(found.label)}`, display.width - 2);
  const driftLines = drift?.length
    ? [
        display.colours.yellow(`Drift: no requirement's tests reach ${count(drift.length, 'place')}.`),
        ...indent(firstFew(drift, all ? Infinity : BRIEF.drift, driftLine)),
      ]
    : [
        drift
          ? 'No drift: every decision, exported function and effect is reached.'
          : 'Drift is known only after `redcheck verify`.',
      ];
  const legend = requirements.some(({ critical }) => critical) ? [display.colours.dim('* is critical.')] : [];
  const isStale = requirements.some(({ state }) => state === 'stale');
  return paragraphs([
    [...table(requirements, display, true), ...legend],
    driftLines,
    [totals(requirements, display), ...(isStale ? [REMEDIES.stale] : [])],
  ]);
}

export function releaseReport(
  { reasons, requirements, notices, milliseconds }: Ran & { reasons: Blocker[] },
  display: Display,
): string {
  const { bold, cyan, dim, green, red } = display.colours;
  const total = count(requirements.length, 'requirement');
  const verdict =
    reasons.length === 0
      ? `${bold(green('READY'))}  ${total} verified in this run`
      : `${bold(red('BLOCKED'))}  by ${number(reasons.length)} of ${total}`;
  const groups = [...STATES, 'undeclared-control' as const].map((kind) => {
    const lines = reasons
      .filter((blocker) => blocker.kind === kind)
      .map(({ id, reason }) => `${cyan(id)}  ${kind}: ${harmless(reason)}`);
    return lines.length === 0 || kind === 'verified' ? [] : [...lines, dim(`  ${REMEDIES[kind]}`)];
  });
  return paragraphs([[`${verdict} (${duration(milliseconds)})`], ...groups, notes(notices, display)]);
}
