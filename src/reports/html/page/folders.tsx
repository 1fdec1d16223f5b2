import type { Tally } from '../../../checks/survivors/score.ts';
import { count, number, percent } from '../../figures.ts';
import { Badge, Bar, Heading, Place, Section } from './pieces.tsx';
import { href } from './route.ts';
import { page } from './store.ts';
import type { View } from './view.ts';

/** `score` is the share that is proven: the tests notice when it breaks. */
interface Shares {
  caught: number;
  survived: number;
  unreached: number;
  judged: number;
  reached: number | null;
  score: number | null;
}

interface Folder {
  path: string;
  tally: Shares;
  files: { file: string; tally: Shares }[];
}

const TOP = '.';
const MOST_FILES = 100;
const PLOT = { size: 300, left: 44, top: 14, right: 18, bottom: 42 };

export function sharesOf(tallies: Tally[]): Shares {
  const sum = (amount: (tally: Tally) => number) => tallies.reduce((total, tally) => total + amount(tally), 0);
  const [caught, survived, unreached] = [
    sum((one) => one.killed + one.timedOut),
    sum((one) => one.survived),
    sum((one) => one.unreached),
  ];
  const judged = caught + survived + unreached;
  const share = (amount: number) => (judged === 0 ? null : (100 * amount) / judged);
  return {
    caught,
    survived,
    unreached,
    judged,
    reached: page.knowsReach ? share(caught + survived) : null,
    score: share(caught),
  };
}

function foldersAbove(file: string): string[] {
  const names = file.split('/').slice(0, -1);
  return [TOP, ...names.map((_, index) => names.slice(0, index + 1).join('/'))];
}

const members = Map.groupBy(
  page.tallies.flatMap((tally) => foldersAbove(tally.file).map((path) => ({ path, tally }))),
  ({ path }) => path,
);
const keyOf = ({ path }: Folder) => (path === TOP ? '' : path.replaceAll('/', '\0'));

/** The whole project, then each folder before those inside it. */
export const folders: Folder[] = Array.from(members, ([path, inside]) => ({
  path,
  tally: sharesOf(inside.map(({ tally }) => tally)),
  files: inside.map(({ tally }) => ({ file: tally.file, tally: sharesOf([tally]) })),
})).sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));

const nameOf = (path: string) => (path === TOP ? page.project : `${path}/`);
const GAP = page.knowsReach ? 'reached, not proven' : 'not proven';

export function TallyBar({ tally: { caught, survived, unreached } }: { tally: Shares }) {
  return (
    <Bar
      shares={[
        [caught, 'good', 'proven'],
        [survived, 'bad', GAP],
        [unreached, 'plain', 'not reached'],
      ]}
    />
  );
}

export const foldersView: View = {
  label: 'Folders',
  part: 'run',
  rowHeight: 56,
  whenEmpty: 'No mutant got a verdict.',
  legend: (
    <div class="filters legend">
      <span>
        <i class="dot good" /> Proven
      </span>
      <span>
        <i class="dot bad" /> Reached, not proven
      </span>
      <span>
        <i class="dot plain" /> Not reached
      </span>
    </div>
  ),
  rows: folders.map((folder) => {
    const { path, tally } = folder;
    return {
      id: path,
      kind: 'folder',
      tone: 'plain',
      words: () => [nameOf(path)],
      brief: () => (
        <>
          <div class="row-figures">
            <span class="path">
              <bdi>{nameOf(path)}</bdi>
            </span>
            <span>{percent(tally.reached)} reached</span>
            <b>{percent(tally.score)} proven</b>
          </div>
          <TallyBar tally={tally} />
        </>
      ),
      detail: () => <FolderDetail folder={folder} />,
    };
  }),
};

function FolderDetail({ folder: { path, tally, files } }: { folder: Folder }) {
  const open = ({ survived, unreached }: Shares) => survived + unreached;
  const worst = files.toSorted((a, b) => open(b.tally) - open(a.tally));
  return (
    <>
      <Heading
        badges={<Badge tone="plain">{`${count(files.length, 'file')}, ${count(tally.judged, 'mutant')}`}</Badge>}
      >
        {nameOf(path)}
      </Heading>
      <div class="picture">
        {page.knowsReach && <Plot files={worst} />}
        <dl class="figures">
          <dt>{percent(tally.reached)} reached</dt>
          <dd>
            {page.knowsReach
              ? `A test runs the code of ${count(tally.caught + tally.survived, 'mutant')}. This is all that coverage can tell.`
              : 'The tests run as a plain command, which does not tell what they reach.'}
          </dd>
          <dt class="good">{percent(tally.score)} proven</dt>
          <dd>A test goes red or hangs for {count(tally.caught, 'mutant')}.</dd>
          <dt class="bad">{number(tally.survived)} in between</dt>
          <dd>
            The tests run these and notice nothing. Each circle is a file: the further below the line, the more its
            coverage overstates.
          </dd>
        </dl>
      </div>
      <Section title="Files, by survivors">
        <table class="files">
          <thead>
            <tr>
              <th>File</th>
              <th />
              <th>Survivors</th>
              <th>Reached</th>
              <th>Proven</th>
            </tr>
          </thead>
          <tbody>
            {worst.slice(0, MOST_FILES).map(({ file, tally: own }) => (
              <tr key={file}>
                <td>
                  <Place file={file} isOrigin />
                </td>
                <td>
                  <TallyBar tally={own} />
                </td>
                <td>{number(open(own))}</td>
                <td>{percent(own.reached)}</td>
                <td>{percent(own.score)}</td>
              </tr>
            ))}
          </tbody>
        </table>
        {worst.length > MOST_FILES && (
          <p>
            <a href={href({ view: 'source', q: path === TOP ? undefined : `${path}/` })}>
              All {count(worst.length, 'file')}
            </a>
          </p>
        )}
      </Section>
    </>
  );
}

/** A file that is proven as far as it is reached lies on the diagonal. */
function Plot({ files }: { files: Folder['files'] }) {
  const { size, left, top, right, bottom } = PLOT;
  const judged = files.filter(({ tally }) => tally.judged > 0).sort((a, b) => b.tally.judged - a.tally.judged);
  // The axes start near the worst file, or the files of a well-tested folder would crowd one corner.
  const worst = judged.reduce((least, { tally }) => Math.min(least, tally.score!), 80);
  const origin = 20 * Math.floor(worst / 20);
  const x = (share: number) => ((share - origin) * size) / (100 - origin);
  const y = (share: number) => size - x(share);
  const ticks = [0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100].filter(
    (tick) => tick >= origin && (origin >= 60 || tick % 20 === 0),
  );
  const widest = Math.max(4, 14 - Math.log2(judged.length));
  return (
    <svg
      class="plot"
      viewBox={`${-left} ${-top} ${size + left + right} ${size + top + bottom}`}
      role="img"
      aria-label="Reached against proven, for each file"
    >
      <path class="below" d={`M0 ${size}H${size}V0Z`} />
      {ticks.map((tick) => (
        <g key={tick}>
          <path class="grid" d={`M${x(tick)} 0V${size}M0 ${y(tick)}H${size}`} />
          <text x={x(tick)} y={size + 18} text-anchor="middle">
            {tick}
          </text>
          <text x={-8} y={y(tick) + 4} text-anchor="end">
            {tick}
          </text>
        </g>
      ))}
      <path class="diagonal" d={`M0 ${size}L${size} 0`} />
      <text x={size / 2} y={size + 37} text-anchor="middle">
        Reached, %
      </text>
      <text transform={`translate(-33 ${size / 2}) rotate(-90)`} text-anchor="middle">
        Proven, %
      </text>
      {judged.map(({ file, tally }) => (
        <a key={file} href={href({ view: 'source', id: file })} tabIndex={-1}>
          <circle
            class={tally.survived > 0 ? 'bad' : tally.unreached > 0 ? 'plain' : 'good'}
            cx={x(tally.reached!)}
            cy={y(tally.score!)}
            r={2 + widest * Math.sqrt(tally.judged / judged[0]!.tally.judged)}
          >
            <title>{`${file}\n${percent(tally.reached)} reached, ${percent(tally.score)} proven`}</title>
          </circle>
        </a>
      ))}
    </svg>
  );
}
