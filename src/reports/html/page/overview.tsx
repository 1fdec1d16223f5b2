import type { ComponentChildren } from 'preact';
import { count, number, percent } from '../../figures.ts';
import type { Part, PartName } from '../data.ts';
import { folders, TallyBar } from './folders.tsx';
import { Badge, Bar, Prose, TEST_TONES } from './pieces.tsx';
import { toneOf } from './requirements.tsx';
import { href, type Route } from './route.ts';
import { page } from './store.ts';
import { capitalised, when } from './words.ts';

const LACKS = { partial: 'partial', outdated: 'out of date', missing: 'missing' };
const TONES = ['good', 'warn', 'bad'];
const VERDICT_TONES = { PASS: 'good', FAIL: 'bad', UNJUDGED: 'warn' } as const;

/** Each command's answer in a line, or what it takes to get it. */
export function Overview() {
  const total = folders[0]?.tally;
  const { audit } = page.parts;
  const verdicts = Map.groupBy(page.tests, ({ verdict }) => verdict);
  const states = [...Map.groupBy(page.requirements, ({ state }) => state)].sort(
    ([a], [b]) => TONES.indexOf(toneOf(a)) - TONES.indexOf(toneOf(b)),
  );
  const judged = (verdict: keyof typeof TEST_TONES) => verdicts.get(verdict)?.length ?? 0;
  const verified = page.requirements.filter(({ state }) => state === 'verified').length;
  return (
    <section class="overview" aria-label="Overview">
      <Card name="run" title="Mutants" to={{ view: 'folders' }}>
        {total && (
          <>
            <p>
              <b>{number(total.survived + total.unreached)}</b> of {number(total.judged)} survive, score{' '}
              {percent(total.score)}
            </p>
            <TallyBar tally={total} />
          </>
        )}
      </Card>
      <Card name="tests" title="Tests" to={{ view: 'tests' }}>
        <p>
          <b>{number(judged('proven'))}</b> of {count(page.tests.length, 'test')} proven
        </p>
        <Bar
          shares={(['proven', 'weak', 'hollow', 'unjudged'] as const).map((one) => [judged(one), TEST_TONES[one], one])}
        />
      </Card>
      <Card name="requirements" title="Requirements" to={{ view: 'requirements' }}>
        <p>
          <b>{number(verified)}</b> of {number(page.requirements.length)} verified
        </p>
        <Bar shares={states.map(([state, { length }]) => [length, toneOf(state), state])} />
      </Card>
      <Card
        name="audit"
        title="This change"
        to={{ view: 'findings', q: audit.verdict === 'FAIL' ? 'from:audit' : undefined }}
      >
        <p>
          <b class={VERDICT_TONES[audit.verdict ?? 'PASS']}>{audit.verdict}</b> {audit.headline}
        </p>
      </Card>
      <Notices />
    </section>
  );
}

function Card(props: { name: PartName; title: string; to: Route; children: ComponentChildren }) {
  const { name, state, advice, time, verdict } = page.parts[props.name];
  return (
    <div class={`card ${state}`} data-part={name}>
      <h2>
        {state === 'missing' ? props.title : <a href={href(props.to)}>{props.title}</a>}
        {name !== 'audit' && verdict && verdict !== 'PASS' && <Badge tone={VERDICT_TONES[verdict]}>{verdict}</Badge>}
        {state !== 'current' && <Badge tone={state === 'missing' ? 'plain' : 'warn'}>{LACKS[state]}</Badge>}
        {time !== undefined && <time>{when(time)}</time>}
      </h2>
      {state !== 'missing' && props.children}
      {advice && (
        <p class="advice-text">
          <Prose text={advice} />
        </p>
      )}
    </div>
  );
}

/** Why a run failed or could not be judged, and whatever else the commands had to say. */
function Notices() {
  const { run } = page.parts;
  const all = Object.values(page.parts).flatMap(({ notices }) => notices);
  const texts = new Set([
    ...(run.verdict === 'FAIL' ? [run.headline!] : []),
    ...all.map(({ message, remedy = '' }) => `${message} ${remedy}`),
  ]);
  const [first, ...rest] = [...texts].map((text) => <Prose key={text} text={text} />);
  if (!first) return null;
  return (
    <details class="notices">
      <summary>
        <b>{count(texts.size, 'note')}</b> {first}
      </summary>
      {rest.map((text, index) => (
        <p key={index}>{text}</p>
      ))}
    </details>
  );
}

/** Above a view whose data is not whole or no longer true. */
export function Advice({ part: { state, advice } }: { part: Part }) {
  if (state === 'current') return null;
  return (
    <p class="advice" role="status">
      <b>{capitalised(LACKS[state])}.</b> <Prose text={advice!} />
    </p>
  );
}
