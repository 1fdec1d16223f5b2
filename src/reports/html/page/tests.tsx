import { Fragment } from 'preact';
import { count } from '../../figures.ts';
import type { PageTest } from '../data.ts';
import { Code, passage } from './code.tsx';
import { Badge, Brief, Heading, Next, Place, Prose, Section, TEST_TONES } from './pieces.tsx';
import { href } from './route.ts';
import { page, testTexts } from './store.ts';
import type { View } from './view.ts';
import { capitalised, placeName } from './words.ts';

const ORDER = ['hollow', 'weak', 'unjudged', 'proven'];

export const testsView: View = {
  label: 'Tests',
  part: 'tests',
  rowHeight: 62,
  whenEmpty: 'No test was judged.',
  rows: page.tests
    .toSorted((a, b) => ORDER.indexOf(a.verdict) - ORDER.indexOf(b.verdict) || b.tells.length - a.tells.length)
    .map((test) => {
      const { id, name, verdict, titles, tells } = test;
      const suites = titles.slice(0, -1).join(' › ');
      const tone = TEST_TONES[verdict];
      const kinds = [...new Set(tells.map(({ kind }) => kind))];
      const badges = () => (
        <>
          <Badge tone={tone}>{verdict}</Badge>
          <Place {...test} />
          {suites && <span class="place">{suites}</span>}
        </>
      );
      return {
        id,
        kind: verdict,
        tone,
        words: () => [placeName(test), ...kinds],
        brief: () => (
          <Brief
            tone={tone}
            kind={[verdict, ...kinds].join(' · ')}
            title={name}
            note={suites ? `${placeName(test)} in ${suites}` : placeName(test)}
          />
        ),
        detail: () => (
          <>
            <Heading badges={badges()}>{name}</Heading>
            <TestBody test={test} />
          </>
        ),
      };
    }),
};

export function TestBody({ test }: { test: PageTest }) {
  const { file, line, endLine, titles, verdict, evidence, tells } = test;
  const { change, assertion, accepted, tried } = evidence;
  const text = testTexts.get(file);
  const name = titles.join(' > ');
  const guarded = page.requirements.filter((one) =>
    one.tests.some((other) => other.file === file && other.name === name),
  );
  const noted = assertion?.file === file ? assertion.line : undefined;
  return (
    <>
      {text !== undefined && line !== undefined && (
        <Code file={file} lines={passage(text, line, endLine ?? line, noted)} />
      )}
      <p class="keep-lines">
        <Prose text={evidence.summary} />
      </p>
      {tells.length === 0 && <Next text={test.next} />}
      {tells.map((tell, index) => (
        <aside key={index} class="tell">
          <div class="badges">
            <Badge tone="warn">
              <code>{tell.kind}</code>
            </Badge>
            <Place {...tell} />
          </div>
          <p>
            <Prose text={tell.message} />
          </p>
          <p>
            <b>
              <Prose text={tell.remedy} />
            </b>
          </p>
        </aside>
      ))}
      {(change || assertion || tried > 0) && (
        <Section title="Evidence">
          <dl class="facts">
            {change && (
              <>
                <dt>{verdict === 'proven' ? 'Change it catches' : 'Change it misses'}</dt>
                <dd>
                  <Prose text={capitalised(change.description)} />{' '}
                  <Place file={change.file} line={change.line} mutant={change.id} isOrigin />
                </dd>
              </>
            )}
            {assertion && (
              <>
                <dt>Assertion</dt>
                <dd>
                  <code>{assertion.text}</code> <Place {...assertion} />
                </dd>
              </>
            )}
            {accepted && (
              <>
                <dt>Accepted</dt>
                <dd>
                  {accepted.values.map((value) => (
                    <Fragment key={value}>
                      <code>{value}</code>{' '}
                    </Fragment>
                  ))}
                  for <code>{accepted.expression}</code>
                </dd>
              </>
            )}
            <dt>Tried against</dt>
            <dd>{count(tried, 'change')}</dd>
          </dl>
        </Section>
      )}
      {guarded.length > 0 && (
        <Section title="Stands for">
          <ul class="items">
            {guarded.map(({ id, rule }) => (
              <li key={id}>
                <a href={href({ view: 'requirements', id })}>{rule}</a>
                <span class="place">{id}</span>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}
