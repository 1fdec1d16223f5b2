import { tools } from './tools.js';

const STATUSES = ['Killed', 'Timeout', 'Survived', 'NoCoverage'];

function table(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => `${row[column]}`.length)));
  const pad = (cell, column) => (column === 0 ? cell.padEnd(widths[0]) : `${cell}`.padStart(widths[column]));
  return rows.map((row) => row.map(pad).join('  '));
}

function costRow({ tool, version, seconds, peakBytes, mutants, statuses }) {
  const cost = [`${tool} ${version}`, `${seconds.toFixed(1)} s`, `${Math.round(peakBytes / 2 ** 20)} MiB`];
  if (!statuses) return [...cost, ...Array(STATUSES.length + 2).fill('-')];
  const counts = STATUSES.map((status) => statuses[status] ?? 0);
  return [...cost, mutants, ...counts, counts.reduce((rest, count) => rest - count, mutants)];
}

function ratios(runs) {
  const peers = runs.filter(({ tool }) => tools[tool].peer);
  return runs
    .filter((run) => !peers.includes(run))
    .flatMap((ours) =>
      peers.map((peer) => {
        const speed = (peer.seconds / ours.seconds).toFixed(1);
        const memory = (ours.peakBytes / peer.peakBytes).toFixed(2);
        return `${ours.tool} against ${peer.tool}: ${speed} times the speed, ${memory} times the memory`;
      }),
    );
}

function comparisonLines({ left, right, matched, differences, onlyLeft, onlyRight }) {
  const opposed = differences.filter((difference) => difference.opposed).length;
  return [
    '',
    `${left} and ${right}: ${matched} mutants in common, ${onlyLeft.length} only in ${left}, ${onlyRight.length} only in ${right}`,
    `${differences.length} verdicts differ, ${opposed} of them (!) on whether the tests notice`,
    ...differences.map((difference) => {
      const { line, column } = difference.location.start;
      const change = difference.replacement.replace(/\s+/g, ' ').slice(0, 60);
      const verdicts = `${left} ${difference.left}, ${right} ${difference.right}`;
      return `${difference.opposed ? '!' : ' '} ${difference.file}:${line}:${column}  ${verdicts}  ${change}`;
    }),
  ];
}

export function formatResult({ name, runner, mutate, runs, comparisons }) {
  const finished = runs.filter(({ failure }) => !failure);
  return [
    `${name} (${runner}): ${mutate.length > 3 ? `${mutate.length} files` : mutate.join(', ')}`,
    ...table([['Tool', 'Wall time', 'Peak memory', 'Mutants', ...STATUSES, 'Other'], ...finished.map(costRow)]),
    ...runs.filter(({ failure }) => failure).map(({ tool, failure, log }) => `${tool} ${failure}; see ${log}`),
    ...ratios(finished),
    ...comparisons.flatMap(comparisonLines),
  ].join('\n');
}
