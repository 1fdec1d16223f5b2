import { stripVTControlCharacters } from 'node:util';
import type { Failure } from '../model/trial.ts';

const MESSAGE_KEPT = 400;
const ASSERTION_NAME = /Assert|Expect|TestingLibraryElementError/i;
/** Failures of assertions that their libraries throw as plain errors. */
const ASSERTION_MESSAGE =
  /^(expect[(.]|Snapshot .*mismatched|Obsolete snapshots|expected (any )?number of assertion|promise (resolved|rejected) |Expect test to fail|Property failed|Unable to find)/;
const TIMEOUT_MESSAGE =
  /^(Test|Hook) timed out in \d|Exceeded timeout of \d|^Timeout of \d+ms exceeded|^test timed out after \d/;

/** Says whether an assertion objected, the runner's limit was passed, or the code threw. */
export function describeFailure(error: unknown): Omit<Failure, 'test'> {
  try {
    const details = Object(error) as Record<string, unknown>;
    const name = typeof details.name === 'string' ? details.name : '';
    const text = stripVTControlCharacters(String(details.message ?? error).slice(0, MESSAGE_KEPT * 2)).slice(
      0,
      MESSAGE_KEPT,
    );
    if (TIMEOUT_MESSAGE.test(text)) return { kind: 'timeout', message: text.split('\n')[0]! };
    const asserted =
      ASSERTION_NAME.test(name) ||
      ASSERTION_MESSAGE.test(text) ||
      details.code === 'ERR_ASSERTION' ||
      'matcherResult' in details;
    return { kind: asserted ? 'assertion' : 'crash', message: asserted || !name ? text : `${name}: ${text}` };
  } catch {
    return { kind: 'crash', message: 'It threw a value that cannot be shown.' };
  }
}
