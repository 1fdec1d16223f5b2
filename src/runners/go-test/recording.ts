import type { Trace } from '../../model/trace.ts';
import type { Recording, TestRecord } from '../../model/trial.ts';
import type { Transcript } from './output.ts';
import type { TestedPackage } from './packages.ts';
import { lineage, positionOf } from './selection.ts';

/** A test as the runtime knew it. */
interface Entered {
  name: string;
  file: string;
  line: number;
  milliseconds?: number;
  sites: number[];
  trace?: Trace;
}

/** What the runtime has sent. Each line is a word, and then what `runtimes/go` emits with it. */
export interface Events {
  hit: boolean;
  runaway: boolean;
  turns: number;
  /** By the key that their goroutines had. */
  tests: Map<string, Entered>;
  loadSites: number[];
  lines: string[];
}

export function readEvents(text: string): Events {
  const events: Events = {
    hit: false,
    runaway: false,
    turns: 0,
    tests: new Map(),
    loadSites: [],
    lines: text.split('\n'),
  };
  for (const line of events.lines) {
    const [word, key = '', ...rest] = line.split(' ');
    const test = events.tests.get(key);
    if (word === 'hit' || word === 'runaway') events[word] = true;
    else if (word === 'turns') events.turns = Math.max(events.turns, Number(key));
    else if (word === 'reach') (test?.sites ?? events.loadSites).push(Number(rest[0]));
    else if (word === 'test')
      events.tests.set(key, { name: rest[0]!, line: Number(rest[1]), file: rest.slice(2).join(' '), sites: [] });
    else if (word === 'trace' && test) test.trace = JSON.parse(rest.join(' ')) as Trace;
    else if (word === 'end' && test) {
      test.milliseconds = Number(rest[0]) / 1000;
      test.sites = test.sites.concat(rest.slice(1).map(Number));
    }
  }
  return events;
}

export function recordingOf(
  { tests: outcomes }: Transcript,
  events: Events,
  { places, files }: TestedPackage,
): Recording {
  const entered = new Map<string, Entered>();
  // A test runs once for each value of `-cpu`.
  for (const test of events.tests.values())
    entered.set(test.name, { ...test, sites: test.sites.concat(entered.get(test.name)?.sites ?? []) });
  const timeOf = (name: string) => entered.get(name)?.milliseconds ?? outcomes.get(name)!.seconds * 1000;
  const inSubtests = new Map<string | undefined, number>();

  const tests = [...outcomes].map(([name, { state }]): TestRecord => {
    const line = lineage(name).filter((one) => outcomes.has(one));
    // What a test does before its subtests is their set-up.
    const sites = [...new Set(line.flatMap((one) => entered.get(one)?.sites ?? []))];
    const place = line.map((one) => entered.get(one) ?? places.get(one)).find(Boolean);
    inSubtests.set(line[1], (inSubtests.get(line[1]) ?? 0) + timeOf(name));
    return {
      position: positionOf(name),
      file: place?.file ?? files[0]!,
      line: place?.line,
      titles: line
        .map((one, index) => one.slice(line[index + 1] === undefined ? 0 : line[index + 1]!.length + 1))
        .reverse(),
      state: state === 'running' ? 'skipped' : state,
      milliseconds: 0,
      sites,
      trace: entered.get(name)?.trace,
      calls: entered.get(name)?.sites.length ?? 0,
    };
  });
  for (const [index, name] of [...outcomes.keys()].entries())
    tests[index]!.milliseconds = Math.max(0, timeOf(name) - (inSubtests.get(name) ?? 0));
  const unlisted = [...entered.values()].filter(({ name }) => !outcomes.has(name)).flatMap(({ sites }) => sites);
  return { tests, loadSites: [...new Set([...events.loadSites, ...unlisted])], kinds: [], reads: [] };
}
