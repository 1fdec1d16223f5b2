import type { Cause } from '../model/cause.ts';
import type { TestName } from '../model/result.ts';
import { count, listed } from './figures.ts';
import { firstFew, harmless, indent, testLine } from './text.ts';

/** A cause as every report gives it: the data, and the same in words. */
export type ExplainedCause = Cause<TestName> & { why: string; next: string };

const FROM_REQUIREMENT = 'from the requirement';

function whySame({ calls, callCount, sampled }: Cause & { kind: 'same-result' }): string {
  const tests = sampled ? 'the sampled tests' : 'the tests';
  if (calls.length === 0) return `It changes no result in ${tests}.`;
  const more = callCount - calls.length;
  const passed = listed([...calls, ...(more > 0 ? [count(more, 'more call')] : [])]);
  return `The result is the same either way for all that ${tests} try: ${passed}.`;
}

function nextForSame({ search, input }: Cause & { kind: 'same-result' }): string {
  if (input?.neighbours) {
    const cases = `Add the boundary ${input.call} and its neighbours ${listed(input.neighbours)}.`;
    return `${cases} Take their expected values ${FROM_REQUIREMENT}.`;
  }
  if (input) return `Add a case such as ${input.call}. Take its expected value ${FROM_REQUIREMENT}.`;
  return search === 'exhausted'
    ? 'No nearby input tells the two apart, so the mutant may be equivalent. If it is not, add a case in which it matters.'
    : 'Add a case in which the change matters; if there is none, the mutant is equivalent. No input was searched for, since no call was shown to be safe to make again.';
}

function words(cause: Cause): { why: string; next: string } {
  switch (cause.kind) {
    case 'unreached':
      return { why: 'No test runs it.', next: 'Add a test that gets here, or delete the code if nothing can.' };
    case 'same-result':
      return { why: whySame(cause), next: nextForSame(cause) };
    case 'unchecked': {
      const what = cause.changes === 'value' ? 'a value' : 'a call or stored state';
      const where = cause.tests.length > 0 ? '' : ', outside any test,';
      return {
        why: `It changes ${what}${where} that no assertion looks at.`,
        next:
          cause.changes === 'value'
            ? `Assert on that value. Take what to expect ${FROM_REQUIREMENT}.`
            : `Assert on that effect, with a fake that records or through a later call. Take what to expect ${FROM_REQUIREMENT}.`,
      };
    }
    case 'unknown':
      if (cause.occasion) {
        return {
          why: `It makes a difference only when ${cause.occasion}.`,
          next: `Add such a case, or assert on the outcome of one that is there. Take what to expect ${FROM_REQUIREMENT}.`,
        };
      }
      // Under a plain command, or for a constant, nobody has seen whether a test runs it.
      return {
        why: 'What it changes was not traced.',
        next: 'Check that a test gets here with an input on which the change matters, and asserts on the outcome.',
      };
  }
}

/** `nameOf` turns a test's id into its name. */
export function explainCause(cause: Cause, nameOf: (id: string) => TestName | undefined): ExplainedCause {
  const named = cause.kind === 'unchecked' ? { ...cause, tests: cause.tests.flatMap((id) => nameOf(id) ?? []) } : cause;
  return { ...named, ...words(cause) };
}

/** Why a mutant survived and what to do next, for a terminal. No line is cut, so that a call can be copied. */
export function causeLines(cause: ExplainedCause, mostTests: number): string[] {
  const tests = cause.kind === 'unchecked' ? firstFew(cause.tests, mostTests, testLine) : [];
  const why = harmless(cause.why);
  return [tests.length > 0 ? `${why} The change goes by in:` : why, ...indent(tests), harmless(cause.next)];
}
