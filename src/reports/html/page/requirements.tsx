import type { Drift } from '../../../checks/requirements/drift.ts';
import type { LimitResult, State } from '../../../checks/requirements/judgement.ts';
import { count, number } from '../../figures.ts';
import type { PageReceipt, PageRequirement, Tone } from '../data.ts';
import { change, Code } from './code.tsx';
import { Badge, Brief, Command, Heading, Next, Place, Prose, Section, TestList } from './pieces.tsx';
import { linesOf, page } from './store.ts';
import type { Row, View } from './view.ts';
import { when } from './words.ts';

const MOST_DRIFT = 500;

export function toneOf(state: State): Tone {
  return state === 'verified' ? 'good' : ['contradicted', 'failing', 'vacuous'].includes(state) ? 'bad' : 'warn';
}

function requirementRow(requirement: PageRequirement): Row {
  const { id, state, rule, critical, tests, controls } = requirement;
  const tone = toneOf(state);
  const badges = () => (
    <>
      <Badge tone={tone}>{state}</Badge>
      {critical && <Badge tone="plain">critical</Badge>}
      <span class="place">{id}</span>
    </>
  );
  return {
    id,
    kind: state,
    tone,
    words: () => [rule, critical ? 'critical' : '', ...[...tests, ...controls].map(({ file }) => file)],
    brief: () => <Brief tone={tone} kind={critical ? `${state} · critical` : state} title={rule} note={id} />,
    detail: () => (
      <>
        <Heading badges={badges()}>{rule}</Heading>
        <RequirementBody requirement={requirement} />
      </>
    ),
  };
}

function driftRow(drift: Drift[]): Row {
  const title = `${count(drift.length, 'place')} that no requirement's tests reach`;
  return {
    id: '(drift)',
    kind: 'drift',
    isAside: true,
    tone: 'plain',
    words: () => [title],
    brief: () => <Brief tone="plain" kind="drift" title={title} note="" />,
    detail: () => (
      <>
        <Heading badges={<Badge tone="plain">drift</Badge>}>{title}</Heading>
        <p>Each is behaviour that no rule asks for, or whose rule is not in the ledger.</p>
        <ul class="items">
          {drift.slice(0, MOST_DRIFT).map((place, index) => (
            <li key={index}>
              <code>{place.label}</code>
              <Badge tone="plain">{place.kind}</Badge>
              <Place {...place} />
            </li>
          ))}
          {drift.length > MOST_DRIFT && (
            <li class="quiet">
              <Prose text={`and ${number(drift.length - MOST_DRIFT)} more, which \`redcheck status --all\` lists`} />
            </li>
          )}
        </ul>
      </>
    ),
  };
}

export const requirementsView: View = {
  label: 'Requirements',
  part: 'requirements',
  rowHeight: 62,
  whenEmpty: 'The ledger is empty.',
  rows: [...page.requirements.map(requirementRow), ...(page.drift?.length ? [driftRow(page.drift)] : [])],
};

export function RequirementBody({ requirement }: { requirement: PageRequirement }) {
  const { id, state, reason, next, limits, controls, tests, receipt, proposed, suggestedBy } = requirement;
  const origin = suggestedBy
    ? `Controls proposed by ${suggestedBy}`
    : proposed
      ? 'Controls proposed by redcheck'
      : 'Controls';
  return (
    <>
      {reason && (
        <p>
          <Prose text={reason} />
        </p>
      )}
      <Next text={next} />
      {limits.length > 0 && (
        <Section title="Limits in the rule">
          {limits.map((limit, index) => (
            <Limit key={index} limit={limit} />
          ))}
        </Section>
      )}
      {controls.length > 0 && (
        <Section title={origin}>
          {controls.map((control, index) => (
            <Control key={index} control={control} />
          ))}
        </Section>
      )}
      {tests.length > 0 && (
        <Section title="Tests">
          <TestList names={tests} />
        </Section>
      )}
      <Section title="Receipt">
        {receipt && <Receipt receipt={receipt} isStale={state === 'stale'} />}
        <Command line={`redcheck verify ${id}`} />
      </Section>
    </>
  );
}

function Limit({ limit: { phrase, outcome, reason, comparison, pinnedBy = [] } }: { limit: LimitResult }) {
  const tone = ({ agrees: 'good', contradicted: 'bad', 'not-checked': 'plain' } as const)[outcome];
  const caption = (
    <>
      <Badge tone={tone}>{outcome.replace('-', ' ')}</Badge> “{phrase}”{' '}
      {comparison && <Place {...comparison} isOrigin />}
    </>
  );
  if (!comparison) {
    return (
      <p>
        {caption} {reason}
      </p>
    );
  }
  return (
    <>
      <Code file={comparison.file} caption={caption} lines={[{ text: comparison.code, number: comparison.line }]} />
      {pinnedBy.length > 0 && <p class="quiet">These tests pin the code's value against the rule's:</p>}
      {pinnedBy.length > 0 && <TestList names={pinnedBy} />}
    </>
  );
}

function Control({ control }: { control: PageRequirement['controls'][number] }) {
  const { file, edit, note, outcome, because, test } = control;
  const tone = ({ caught: 'good', unnoticed: 'bad', incomplete: 'warn' } as const)[outcome];
  const result = { caught: `Red: ${test?.name}`, unnoticed: 'Its tests stay green', incomplete: `It ${because}` }[
    outcome
  ];
  const caption = (
    <>
      <Badge tone={tone}>{outcome}</Badge>
      <span>
        {note} {result}
      </span>
      <Place file={file} line={edit?.line} isOrigin />
    </>
  );
  const lines = edit
    ? change(linesOf(edit.from), edit.to ? linesOf(edit.to) : [], edit.line)
    : [{ text: control.find }];
  return <Code file={file} caption={caption} lines={lines} />;
}

function Receipt({ receipt, isStale }: { receipt: PageReceipt; isStale: boolean }) {
  const { file, time, version, digest, inputs, state } = receipt;
  return (
    <dl class="facts">
      <dt>Recorded</dt>
      <dd>
        {state} on {when(time)} by redcheck {version}
        {isStale && '. It no longer holds.'}
      </dd>
      <dt>Rests on</dt>
      <dd>{inputs === 'all' ? 'every file of the project' : count(inputs, 'file')}</dd>
      <dt>File</dt>
      <dd class="place">{file}</dd>
      <dt>Digest</dt>
      <dd class="place">{digest}</dd>
    </dl>
  );
}
