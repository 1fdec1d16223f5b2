import { number } from '../../figures.ts';
import type { FindingSummary } from '../../summary.ts';
import { pageCause } from '../cause.ts';
import type { PageFinding } from '../data.ts';
import { change, Code, excerpt, mutation } from './code.tsx';
import { Badge, Brief, Cause, Command, Heading, Next, Place, Prose, Section, TestList } from './pieces.tsx';
import { RequirementBody } from './requirements.tsx';
import { findingOfMutant, page, requirements, sources, tests } from './store.ts';
import { TestBody } from './tests.tsx';
import type { View } from './view.ts';
import { capitalised, placeName } from './words.ts';

const MOST_LISTED = 12;
const CAUSES = {
  'same-result': 'an input is missing',
  unchecked: 'an assertion is missing',
  unreached: '',
  unknown: '',
};

const worded = (text: string, { isProse }: PageFinding) => (isProse ? <Prose text={capitalised(text)} /> : text);
const failsAudit = ({ part, tone }: PageFinding) => part === 'audit' && tone !== 'plain';

export const findingsView: View = {
  label: 'Fix first',
  rowHeight: 62,
  whenEmpty: 'Nothing to fix in what has been checked.',
  resolve: (id) => findingOfMutant.get(id)?.id,
  rows: page.findings.map((finding) => {
    const { id, kind, tone, title, part, gaps = [] } = finding;
    const gapWords = ({ symbol, diff, others }: FindingSummary) => [
      symbol,
      ...diff.removed,
      ...others.map((other) => other.id),
    ];
    return {
      id,
      kind,
      tone,
      words: () => [title, placeName(finding), `from:${part}`, ...gaps.flatMap(gapWords)],
      brief: () => (
        <Brief
          tone={tone}
          kind={failsAudit(finding) ? `${kind} · fails the audit` : kind}
          title={worded(finding.brief ?? title, finding)}
          note={finding.brief && gaps[0]?.symbol ? `${placeName(finding)} in ${gaps[0].symbol}` : placeName(finding)}
        />
      ),
      detail: () => <FindingDetail finding={finding} />,
    };
  }),
};

function FindingDetail({ finding }: { finding: PageFinding }) {
  const { id, kind, tone, part, file, line, gaps = [], evidence = [], output, next } = finding;
  const test = tests.get(finding.test ?? '');
  const requirement = requirements.get(finding.requirement ?? '');
  const gap = gaps.find((one) => one.id === id);
  const cause = gap?.cause && CAUSES[gap.cause.kind];
  const state = part && page.parts[part].state;
  const badges = (
    <>
      <Badge tone={tone}>{kind}</Badge>
      {cause && <Badge tone="plain">{cause}</Badge>}
      {failsAudit(finding) && <Badge tone="plain">fails the audit</Badge>}
      {state === 'outdated' && part !== 'requirements' && <Badge tone="warn">may be out of date</Badge>}
      {file && <Place file={file} line={line} mutant={gap?.id} isOrigin />}
    </>
  );
  return (
    <>
      <Heading badges={badges}>{worded(finding.title, finding)}</Heading>
      {evidence.map((sentence, index) => (
        <p key={index}>
          <Prose text={sentence} />
        </p>
      ))}
      {output && <pre class="output">{output}</pre>}
      {gap ? (
        <GapBody gap={gap} />
      ) : (
        gaps.slice(0, MOST_LISTED).map((lost) => <GapCode key={lost.id} gap={lost} isCaptioned />)
      )}
      {test && <TestBody test={test} />}
      {requirement && <RequirementBody requirement={requirement} />}
      <Next text={next} />
    </>
  );
}

function GapCode({ gap, isCaptioned }: { gap: FindingSummary; isCaptioned?: boolean }) {
  const { id, kind, file, line, lines, diff } = gap;
  const source = sources.get(file);
  const mutant = source?.mutants.find((one) => one.id === id);
  // The page may hold another version of the file than the one in which this was found.
  const shown =
    mutant?.location.start.line !== line
      ? change(diff.removed, diff.added)
      : kind === 'survived'
        ? mutation(source!.text, mutant)
        : excerpt(source!.text, ...lines);
  const caption = isCaptioned && (
    <>
      <Place file={file} line={line} mutant={id} /> <Prose text={gap.description} />
    </>
  );
  return <Code file={file} lines={shown} caption={caption} />;
}

function GapBody({ gap }: { gap: FindingSummary }) {
  const { id, kind, cause, others, tests: ranBy, testCount, loadTime } = gap;
  const unwatched = cause?.kind === 'unchecked' ? cause.tests : [];
  return (
    <>
      <GapCode gap={gap} />
      {cause && <Cause cause={pageCause(cause)} />}
      {kind === 'survived' && others.length > 0 && (
        <Section title="Also survive here">
          <ul class="items">
            {others.slice(0, MOST_LISTED).map((other) => (
              <li key={other.id}>
                <span>
                  <Prose text={capitalised(other.description)} />
                </span>
                <Place file={other.file} line={other.line} mutant={other.id} />
              </li>
            ))}
            {others.length > MOST_LISTED && <li class="quiet">and {number(others.length - MOST_LISTED)} more</li>}
          </ul>
        </Section>
      )}
      {unwatched.length > 0 ? (
        <Section title="The change goes by in">
          <TestList names={unwatched.slice(0, MOST_LISTED)} total={unwatched.length} />
        </Section>
      ) : (
        (testCount > 0 || loadTime) && (
          <Section title="Run by">
            {testCount > 0 ? <TestList names={ranBy} total={testCount} /> : <p>Imports or hooks, outside any test.</p>}
          </Section>
        )
      )}
      <Section title="Replay it as a real patch">
        <Command line={`redcheck explain ${id}`} />
      </Section>
    </>
  );
}
