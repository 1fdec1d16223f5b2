import { hash } from 'node:crypto';
import { parseSync } from 'oxc-parser';

const SPELLING = new Set(['start', 'end', 'raw']);
const OUTCOMES = { Killed: 'detected', Timeout: 'detected', Survived: 'undetected', NoCoverage: 'undetected' };

/** Each tool prints a replacement in its own way, so expressions are compared by their syntax trees. */
function meaningOf(replacement) {
  const { program, errors } = parseSync('replacement.tsx', `async function* f() { (${replacement}\n) }`, {
    preserveParens: false,
  });
  if (errors.length > 0) return replacement.replace(/\s+/g, '').replaceAll("'", '"').replace(/;$/, '');
  return JSON.stringify(program.body, (key, value) => {
    if (SPELLING.has(key)) return undefined;
    return typeof value === 'bigint' ? `${value}n` : value;
  });
}

function identityOf({ file, location: { start, end }, replacement, digest }) {
  if (digest) return [file, digest].join('\0');
  return [file, start.line, start.column, end.line, end.column, meaningOf(replacement)].join('\0');
}

/** The ways in which the tools write a deleted statement or block of C#. */
const DELETED = /^(;|\{\s*(return default;)?\s*\})$/;

/** A peer may change an operator where redcheck changes its expression, so Go and C# are compared by the file that results. */
function digestOfChanged(source, { start, end }, replacement) {
  const lines = source.split('\n');
  const before = [...lines.slice(0, start.line - 1), lines[start.line - 1].slice(0, start.column - 1)];
  const after = [lines[end.line - 1].slice(end.column - 1), ...lines.slice(end.line)];
  const changed = [...before, replacement.replace(DELETED, '{}'), ...after].join('');
  return hash('sha256', changed.replace(/[\s()]/g, ''));
}

/** Lists the mutants of a report that follows mutation-testing-report-schema. */
export function mutantsOf(report) {
  return Object.entries(report.files).flatMap(([file, { mutants, source }]) =>
    mutants.map(({ mutatorName, location, replacement = '', status }) => ({
      file,
      mutatorName,
      location,
      replacement,
      status,
      ...(/\.(go|cs)$/.test(file) && { digest: digestOfChanged(source, location, replacement) }),
    })),
  );
}

/**
 * Pairs two tools' mutants by file, location and replacement. A difference is `opposed` when one tool
 * detected the mutant and the other did not; the rest are such as Killed against Timeout, or no verdict.
 */
export function compareVerdicts(left, right) {
  const waiting = new Map();
  for (const mutant of right) {
    const identity = identityOf(mutant);
    waiting.set(identity, [...(waiting.get(identity) ?? []), mutant]);
  }
  const onlyLeft = [];
  const differences = [];
  for (const mutant of left) {
    const twin = waiting.get(identityOf(mutant))?.shift();
    if (!twin) onlyLeft.push(mutant);
    else if (twin.status !== mutant.status) {
      const { status, ...change } = mutant;
      const [ours, theirs] = [OUTCOMES[status], OUTCOMES[twin.status]];
      const opposed = ours !== undefined && theirs !== undefined && ours !== theirs;
      differences.push({ ...change, left: status, right: twin.status, opposed });
    }
  }
  return {
    matched: left.length - onlyLeft.length,
    differences: differences.toSorted((a, b) => b.opposed - a.opposed),
    onlyLeft,
    onlyRight: [...waiting.values()].flat(),
  };
}
