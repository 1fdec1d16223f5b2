import fs from 'node:fs';
import path from 'node:path';
import type { Lane } from '../../model/runner.ts';
import type { Effect, Observation, Recording, TestRecord, Unit } from '../../model/trial.ts';

interface Told extends Omit<TestRecord, 'file' | 'titles'> {
  /** As the compiler named it. */
  file: string | null;
  /** Where its body begins. */
  line: number;
  class: string | null;
  method: string | null;
  name: string;
  /** Traits or categories. */
  labels: string[];
}

/** What runtimes/dotnet/host/Run.cs says of a trial. */
export interface Answer extends Pick<
  Observation,
  'end' | 'failures' | 'ran' | 'hit' | 'effort' | 'spoiled' | 'traces'
> {
  /** The names of the flags in Effects.cs. */
  effects: string;
  tests: Told[];
  loadSites: number[];
}

/** A test project, as far as a worker must know it. */
export interface Suite extends Unit {
  /** The files that decide what is built for it. */
  inputs: string[];
  /** Those that may declare its tests. */
  declarers: string[];
}

const EFFECTS: Effect[] = ['dependency', 'chance', 'files', 'process', 'shared'];

export function observationOf(
  answer: Answer,
  suite: Suite,
  lane: Lane,
  isRecorded: boolean,
): Omit<Observation, 'milliseconds'> {
  const { tests, loadSites, effects: flags, ...plain } = answer;
  const noted = flags.toLowerCase().split(', ');
  const usesAnything = ['reads', 'process'].some((effect) => noted.includes(effect));
  return {
    ...plain,
    effects: EFFECTS.filter((effect) => noted.includes(effect)),
    inputs: usesAnything ? 'all' : suite.inputs,
    readsOutside: noted.includes('network'),
    recording: isRecorded
      ? recordingOf(
          tests.map((test) => ({ ...test, trace: answer.traces?.[test.position] })),
          loadSites,
          suite,
          lane,
        )
      : undefined,
  };
}

function recordingOf(told: Told[], loadSites: number[], suite: Suite, lane: Lane): Recording {
  const files = new Map<string | null, { file: string; lines: string[] }>();
  const tests = told.map(({ file: named, line, class: owner, method, name, labels, ...rest }): TestRecord => {
    const { file, lines } = files.getOrInsertComputed(named, () => {
      const found = fileNamed(named ?? '', suite);
      return { file: found, lines: fs.readFileSync(path.join(lane.original, found), 'utf8').split('\n') };
    });
    const title = name.startsWith(`${owner}.`) ? name.slice(`${owner}.`.length) : name;
    const className = owner?.replace(/`.*/, '').split('.').at(-1)!.split('+') ?? [];
    return {
      ...rest,
      file,
      line: declarationOf(method, lines, line),
      titles: [...className, ...new Set(labels), title],
    };
  });
  return { tests, loadSites, kinds: [], reads: [] };
}

/** A deterministic build puts another beginning on its paths, so the one with the longest ending in common is taken. */
function fileNamed(named: string, { declarers, files }: Suite): string {
  const steps = named.split(/[/\\]/).reverse();
  const common = (file: string) => [...file.split('/').reverse(), ''].findIndex((step, index) => step !== steps[index]);
  return declarers.reduce((best, file) => (common(file) > common(best) ? file : best), files[0]!);
}

function declarationOf(method: string | null, lines: string[], body: number): number | undefined {
  const heads = new RegExp(`\\b${method?.replace(/[^\p{L}\p{N}_]/gu, '')}\\s*[(<]`, 'u');
  return lines.slice(0, body).findLastIndex((text) => heads.test(text)) + 1 || body || undefined;
}
