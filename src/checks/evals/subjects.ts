import { digestOf } from '../../host/digest.ts';
import type { Json } from '../../model/cases.ts';
import type { CheckedTest } from '../tests/findings.ts';
import { kindOf, type Eval } from './declaration.ts';
import { callsIn, faultIn } from './traces.ts';

/** One thing that an eval judges. */
export interface Subject {
  name: string;
  /** What the model is shown. */
  material: Record<string, string | undefined>;
  /** What a promoted verdict is tied to. */
  value: Json;
  /** What is known with no model. */
  settled?: { verdict: 'fail' | 'unjudged'; reason: string } | undefined;
}

/** A test's own code, and the rest of its file without the other tests. */
export interface TestText {
  code: string;
  surroundings?: string;
}

const shown = (value: Json) => (typeof value === 'string' ? value : JSON.stringify(value, null, 2));

export function outputSubject(name: string, output: Json, input?: Json): Subject {
  return {
    name,
    material: { input: input === undefined ? input : shown(input), output: shown(output) },
    value: output,
  };
}

export function traceSubject(name: string, trace: Json | undefined, declared: Eval): Subject {
  const calls = trace === undefined ? trace : callsIn(trace);
  if (!calls) {
    const reason = 'It is not a JSON list of tool calls, or of messages that hold them.';
    return { name, material: {}, value: null, settled: { verdict: 'unjudged', reason } };
  }
  const reason = faultIn(calls, declared);
  const settled = reason ? ({ verdict: 'fail', reason } as const) : undefined;
  return { name, material: { trace: shown(trace!) }, value: calls, settled };
}

export function testSubject({ file, titles, verdict, evidence, tells }: CheckedTest, text: TestText): Subject {
  const findings = [`The test is ${verdict}. ${evidence.summary}`, ...tells.map(({ message }) => message)];
  const settled = {
    hollow: { verdict: 'fail', reason: findings[0]! } as const,
    unjudged: { verdict: 'unjudged', reason: evidence.summary } as const,
    weak: undefined,
    proven: undefined,
  }[verdict];
  return {
    name: [file, ...titles].join(' > '),
    material: {
      title: titles.join(' > '),
      test: text.code,
      'the rest of its file': text.surroundings,
      'mutation evidence': findings.join('\n'),
    },
    value: `${verdict} ${digestOf(text.code.replace(/\s+/g, ' ')).slice(0, 16)}`,
    settled,
  };
}

/** An example whose right verdict is known. Nothing in what the judge sees says so. */
export function exampleSubject(name: string, example: NonNullable<Eval['knownBad']>, declared: Eval): Subject {
  const kind = kindOf(declared);
  if (kind === 'trace') return traceSubject(name, example.trace, declared);
  if (kind === 'output') return outputSubject(name, example.output!, example.input);
  return { name, material: { test: example.test }, value: null };
}
