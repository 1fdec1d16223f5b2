import fs from 'node:fs';
import path from 'node:path';
import { holdTo, MOST_BYTES } from '../../host/limits.ts';
import type { Lane } from '../../model/runner.ts';
import { cutShort, type Failure, type Observation, type Trial } from '../../model/trial.ts';
import type { Launch } from './launcher.ts';
import { failuresIn, readTranscript } from './output.ts';
import type { TestedPackage } from './packages.ts';
import { readEvents, recordingOf } from './recording.ts';
import { atLeast, exactly, lineage, nameAt, positionOf } from './selection.ts';
import { nudgeOrders, tracedFailures, tracesOf } from './traces.ts';

/** What the runs of a package with no mutant on have shown. Every session of a run shares it. */
export interface Knowledge {
  names: Set<string>;
  /** Red tests that end the process, with their failures. They are skipped, so that those after them can run. */
  fatal: Map<string, Failure>;
}

export interface Stage {
  lane: Lane;
  unit: TestedPackage;
  launch(): Launch;
  flags: string[];
  knowledge: Knowledge;
}

const MOST_FATAL_TESTS = 10;

function argumentsFor({ only, excused, exhaustive, record, trace }: Trial, { flags, knowledge }: Stage): string[] {
  const skipped = [
    ...flags.filter((flag) => flag.startsWith('-test.skip=')).map((flag) => flag.slice(11)),
    exactly([...knowledge.fatal.keys()]),
  ];
  // With no `-test.timeout` no timer is pending, so Go ends a deadlock at once.
  return [
    '-test.paniconexit0',
    ...flags,
    ...(record || trace ? ['-test.v=test2json'] : []),
    ...(exhaustive || excused?.length ? [] : ['-test.failfast']),
    ...(only ? [`-test.run=${atLeast(only.map(nameAt))}`] : []),
    ...(knowledge.fatal.size > 0 ? [`-test.skip=${skipped.join('|')}`] : []),
  ];
}

async function execute(trial: Trial, limit: number, stage: Stage) {
  const { parent, start } = stage.launch();
  const { switch: on, record = false, trace = false, usual } = trial;
  const [trialFile, eventsFile] = [path.join(stage.lane.folder, 'go-trial'), path.join(stage.lane.folder, 'go-events')];
  const settings = [
    parent,
    on?.number ?? -1,
    on?.site ?? -1,
    record,
    record || trace,
    usual?.turns ?? -1,
    Math.ceil(usual?.milliseconds ?? 0),
  ];
  // Emptying a file instead would make some file systems wait for the disk.
  for (const file of [trialFile, eventsFile]) fs.rmSync(file, { force: true });
  fs.writeFileSync(trialFile, [settings.join(' '), ...nudgeOrders(trial)].join('\n'));
  const began = performance.now();
  const { started, ended } = start(argumentsFor(trial, stage));
  const release = holdTo(started, { milliseconds: limit, bytes: usual && MOST_BYTES });
  const { code, output } = await ended;
  const milliseconds = performance.now() - began;
  const events = readEvents(fs.readFileSync(eventsFile, { encoding: 'utf8', flag: 'a+' }));
  return { code, output, excess: release(), milliseconds, events };
}

/** Runs a package's test binary once, so that its variables, `init` functions and `TestMain` are fresh. */
export async function runTrial(trial: Trial, limit: number, stage: Stage): Promise<Observation> {
  const { unit, knowledge } = stage;
  const { code, excess, milliseconds, events, output } = await execute(trial, limit, stage);
  if (excess) return cutShort(excess, milliseconds);
  const transcript = readTranscript(output, code !== 0, Boolean(trial.record || trial.trace));
  const found = code === 0 ? [] : failuresIn(transcript, (name) => unit.places.has(name));
  const isBaseline = trial.record && !trial.usual;
  if (isBaseline) for (const name of transcript.tests.keys()) knowledge.names.add(name);
  // A subtest may have a name that no other run gives it.
  const known = (name: string) => lineage(name).find((one) => knowledge.names.has(one)) ?? lineage(name).at(-1)!;
  const failures: Failure[] = found.map(({ name, ...failure }) => ({
    ...failure,
    test: name && positionOf(known(name)),
  }));

  const culprit = transcript.crash === undefined ? undefined : found.at(-1)?.name;
  if (isBaseline && culprit && !knowledge.fatal.has(culprit) && knowledge.fatal.size < MOST_FATAL_TESTS) {
    knowledge.fatal.set(culprit, failures.at(-1)!);
    return runTrial(trial, limit, stage);
  }
  if (code !== 0 && failures.length === 0 && !events.runaway) {
    const message =
      `The tests ended with ${code === null ? 'a signal' : `exit code ${code}`}.\n${output.trim().split('\n').slice(-8).join('\n')}`.trim();
    if (code === null) return cutShort('died', milliseconds, [{ kind: 'crash', message }]);
    failures.push({ kind: 'crash', message });
  }
  if (isBaseline) {
    for (const [name, failure] of knowledge.fatal) {
      transcript.tests.set(name, { state: 'failed', lines: [], seconds: 0 });
      failures.push(failure);
    }
  }
  return {
    end: events.runaway ? 'runaway' : 'finished',
    failures: (trial.trace ? tracedFailures(failures, transcript, events) : failures).filter(
      ({ test }) => test === undefined || !trial.excused?.includes(test),
    ),
    ran: trial.only?.length ?? knowledge.names.size,
    hit: events.hit || !trial.switch,
    milliseconds,
    effort: { calls: 0, turns: events.turns, milliseconds },
    effects: unit.effects,
    inputs: unit.inputs,
    fresh: true,
    traces: trial.trace ? tracesOf(events, failures) : undefined,
    recording: trial.record ? recordingOf(transcript, events, unit) : undefined,
  };
}
