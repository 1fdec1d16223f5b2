import { useMemo, useState } from 'preact/hooks';
import { number, percent } from '../../figures.ts';
import type { PageMutant, PageSource, Tone } from '../data.ts';
import { Annotated } from './annotated.tsx';
import { sharesOf, TallyBar } from './folders.tsx';
import { Icon } from './icon.tsx';
import { useKeys } from './keys.tsx';
import { Badge, Cause, Prose, TestList } from './pieces.tsx';
import { href, type Route } from './route.ts';
import { findingOfMutant, isOpen, page } from './store.ts';
import type { Move, View } from './view.ts';
import { capitalised } from './words.ts';

type Status = PageMutant['status'];

const STATUSES: Record<Status, [label: string, tone: Tone]> = {
  Survived: ['survived', 'bad'],
  NoCoverage: ['unreached', 'warn'],
  Killed: ['killed', 'good'],
  Timeout: ['timed out', 'good'],
  RuntimeError: ['not judged', 'plain'],
  CompileError: ['rejected by the compiler', 'plain'],
  Ignored: ['set aside', 'plain'],
};

/** The element's work grows with characters times mutants, so a very large file has its mutants marked in batches. */
const MOST_WORK = 40_000_000;
const SMALLEST_BATCH = 50;

const survivorsIn = ({ tally }: PageSource) => tally.survived + tally.unreached;

export const sourceView: View = {
  label: 'Source',
  part: 'run',
  rowHeight: 52,
  whenEmpty: 'No source was mutated.',
  rows: page.sources
    .toSorted((a, b) => survivorsIn(b) - survivorsIn(a))
    .map((source) => {
      const { file, mutants } = source;
      const tally = sharesOf([source.tally]);
      const open = survivorsIn(source);
      return {
        id: file,
        kind: open > 0 ? 'with survivors' : 'no survivors',
        tone: open > 0 ? 'bad' : 'good',
        words: () => mutants.map(({ id }) => id),
        brief: () => (
          <>
            <div class="row-figures">
              <span class="path">
                <bdi>{file}</bdi>
              </span>
              <span>{percent(tally.score)}</span>
            </div>
            <TallyBar tally={tally} />
          </>
        ),
        detail: (route, move) => <SourceDetail source={source} route={route} move={move} />,
      };
    }),
};

const byPlace = ({ location: a }: PageMutant, { location: b }: PageMutant) =>
  a.start.line - b.start.line || a.start.column - b.start.column;

function SourceDetail({ source, route, move }: { source: PageSource; route: Route; move: Move }) {
  const { file, text, mutants, isAudited } = source;
  const selected = mutants.find(({ id }) => id === (route.mutant ?? route.q?.trim()));
  const [chosen, setChosen] = useState<Status[]>(
    survivorsIn(source) > 0 ? ['Survived', 'NoCoverage'] : ['Killed', 'Timeout'],
  );
  const isOn = (status: Status) => chosen.includes(status) || status === selected?.status;
  const statuses = (Object.keys(STATUSES) as Status[]).filter(isOn);
  const listed = useMemo(() => mutants.filter(({ status }) => isOn(status)).sort(byPlace), [source, statuses.join()]);
  const index = selected ? listed.indexOf(selected) : -1;
  const size = Math.max(SMALLEST_BATCH, Math.floor(MOST_WORK / text.length));
  const first = Math.floor(Math.max(0, index) / size) * size;
  const marked = useMemo(() => listed.slice(first, first + size), [listed, first]);
  const groups = useMemo(() => Map.groupBy(mutants, ({ status }) => status), [source]);

  const select = (mutant: string | undefined) => move({ id: file, mutant, line: undefined });
  const next = () => select(listed[(index + 1) % listed.length]?.id);
  const previous = () => select(listed.at(Math.max(0, index) - 1)?.id);
  function toggle(status: Status): void {
    setChosen(isOn(status) ? statuses.filter((other) => other !== status) : [...statuses, status]);
    if (status === selected?.status) select(undefined);
  }
  useKeys({ n: next, p: previous });

  return (
    <div class="source">
      <header>
        <h1>{file}</h1>
        <div class="filters" role="group" aria-label="Mutants to mark">
          {(Object.keys(STATUSES) as Status[])
            .filter((status) => groups.has(status))
            .map((status) => (
              <button key={status} aria-pressed={isOn(status)} onClick={() => toggle(status)}>
                <i class={`dot ${STATUSES[status][1]}`} />
                {capitalised(STATUSES[status][0])} <span class="count">{number(groups.get(status)!.length)}</span>
              </button>
            ))}
          <span class="stepper">
            {isAudited && <Badge tone="warn">from the audit: changed lines only</Badge>}
            {marked.length < listed.length && `Marking ${number(first + 1)} to ${number(first + marked.length)}. `}
            {selected && `${number(index + 1)} of ${number(listed.length)}`}
            <button class="tool" aria-label="Previous mutant" title="Previous mutant (p)" onClick={previous}>
              <Icon name="up" />
            </button>
            <button class="tool" aria-label="Next mutant" title="Next mutant (n)" onClick={next}>
              <Icon name="down" />
            </button>
          </span>
        </div>
      </header>
      <Annotated source={source} marked={marked} selected={selected?.id} line={Number(route.line)} onSelect={select} />
      {selected && <MutantDetail mutant={selected} />}
    </div>
  );
}

function MutantDetail({ mutant }: { mutant: PageMutant }) {
  const { id, status, description, mutatorName, statusReason, cause, tests, testCount } = mutant;
  const [label, tone] = STATUSES[status];
  const finding = findingOfMutant.get(id);
  return (
    <section class="mutant" aria-label="Mutant" aria-live="polite">
      <div>
        <div class="badges">
          <Badge tone={tone}>{label}</Badge>
          <span class="place">
            {mutatorName} {id}
          </span>
          {finding && <a href={href({ view: 'findings', id: finding.id })}>Open its finding</a>}
        </div>
        <h2>
          <Prose text={capitalised(description)} />
        </h2>
        {cause && <Cause cause={cause} />}
        {statusReason && <pre class="output">{statusReason}</pre>}
      </div>
      {tests.length > 0 && (
        <div>
          <h3>{status === 'Killed' ? 'Killed by' : 'Run by'}</h3>
          <TestList
            names={tests.map((index) => page.testNames[index]!)}
            total={isOpen(mutant) ? testCount : undefined}
          />
        </div>
      )}
    </section>
  );
}
