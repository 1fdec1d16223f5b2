import type { Failure } from '../../model/trial.ts';
import { lineage } from './selection.ts';

export interface Outcome {
  state: 'passed' | 'failed' | 'skipped' | 'running';
  /** What it printed, without the indentation. */
  lines: string[];
  seconds: number;
}

/** What a test binary has printed. */
export interface Transcript {
  /** By name, in the order in which they are first named. Only a verbose run names those that pass. */
  tests: Map<string, Outcome>;
  /** From the line at which a panic or a fatal error begins. */
  crash?: string | undefined;
  /** The test that was last said to have failed. */
  last?: string;
}

const STATES = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' } as const;
/** A verbose run puts U+0016 before each of its own lines, which sets them apart from what the tests print. */
// oxlint-disable-next-line no-control-regex
const MARKED = /\x16\s*(?:--- (PASS|FAIL|SKIP): (\S+) \(([\d.]+)s\)|=== (?:RUN|CONT|NAME) +(\S*)$|)/;
const PLAIN = /--- (FAIL): (\S+) \(([\d.]+)s\)$/;
const CRASH = /^(panic|fatal error): /gm;
const LAST_WORD = /^\W?(PASS|FAIL)\r?$/m;
const MOST_STACK = 40_000;
const MOST_LINES = 12;

export function readTranscript(output: string, hasFailed: boolean, isVerbose: boolean): Transcript {
  // A test may print what looks like a crash and go on, and then the run still comes to its last word.
  const crash = hasFailed ? [...output.matchAll(CRASH)].at(-1)?.index : undefined;
  const start = crash === undefined || LAST_WORD.test(output.slice(crash)) ? output.length : crash;
  const transcript: Transcript = { tests: new Map(), crash: output.slice(start, start + MOST_STACK) || undefined };
  let current: Outcome | undefined;
  for (const line of output.slice(0, start).split(/\r?\n/)) {
    const [whole, state, ended, seconds, started] = (isVerbose ? MARKED : PLAIN).exec(line) ?? [];
    const name = ended ?? started;
    if (name) {
      current = transcript.tests.getOrInsert(name, { state: 'running', lines: [], seconds: 0 });
      if (state) Object.assign(current, { state: STATES[state as keyof typeof STATES], seconds: Number(seconds) });
      if (state === 'FAIL') transcript.last = name;
    } else if (
      whole === undefined &&
      !LAST_WORD.test(line) &&
      line.trim() &&
      current &&
      current.lines.length < MOST_LINES
    ) {
      current.lines.push(line.trim());
    }
  }
  return transcript;
}

const isUnder = (name: string, parent: string) => name.startsWith(`${parent}/`);

/** The failures that no subtest's explains, by the names of their tests. `declares` tells the package's functions. */
export function failuresIn(
  transcript: Transcript,
  declares: (name: string) => boolean,
): (Omit<Failure, 'test'> & { name?: string })[] {
  const { tests, crash, last } = transcript;
  const failed = [...tests.keys()].filter(
    (name) => tests.get(name)!.state === 'failed' && declares(name.split('/')[0]!),
  );
  const parents = new Set(failed.flatMap((name) => lineage(name).slice(1)));
  const leaves = failed.filter((name) => !parents.has(name));
  const headline = crash?.split('\n\n')[0]!.replaceAll(/ \[recovered[^\]]*\](\n\s*panic: .*)?|\n\[signal .*/g, '');
  // `testing` names the test whose own goroutine panics. Otherwise only the stack can tell.
  const panicked =
    headline !== undefined && crash!.includes(' [recovered')
      ? leaves.findLast((name) => name === last || isUnder(name, last!))
      : undefined;
  const failures = leaves.map((name) => {
    const { lines } = tests.get(name)!;
    const isCrash = name === panicked && !lines.some((line) => /^\S+\.go:\d+: /.test(line));
    return isCrash
      ? ({ name, kind: 'crash', message: headline! } as const)
      : ({ name, kind: 'assertion', message: lines.join('\n') || 'It failed.' } as const);
  });
  if (headline === undefined || panicked) return failures;
  const name = Array.from(crash!.matchAll(/\.((?:Test|Example|Fuzz)[^\s.(]*)/g), ([, found]) => found!).find(declares);
  return [
    ...failures,
    { name, kind: crash!.includes('all goroutines are asleep') ? 'timeout' : 'crash', message: headline },
  ];
}
