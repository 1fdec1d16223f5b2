import type { Outcome } from '../../checks/survivors/outcome.ts';
import type { Notice } from '../../model/result.ts';
import { harmless } from '../text.ts';

/** Every kind of entry, with its title and what to do about it. */
export const RULES = {
  survivor: [
    'Surviving mutant',
    'The code can be broken like this with no test noticing. Add the missing input or assertion, and take the expected value from the requirement.',
  ],
  unreached: ['Code that no test runs', 'Add a test that gets here, or delete the code if nothing can.'],
  'hollow-test': [
    'Hollow test',
    'No wrong answer turns an assertion of this test red. Assert on what the code returns or does.',
  ],
  'weak-test': [
    'Weak test',
    'The assertions of this test accept a near miss. Assert the exact value that the requirement gives.',
  ],
  tell: [
    'Suspect test',
    'The test shows a sign of having been written from the implementation. Take its expected values from the requirement.',
  ],
  'red-test': [
    'Red test',
    'It fails with no mutant on. Find out which is wrong, the test or the code, before changing either.',
  ],
  weakened: [
    'Weakened test',
    'A break that the tests caught before this change is caught no longer. Restore the check.',
  ],
  'ignore-comment': ['New ignore comment', 'A reviewer allows it with `redcheck audit --approve-exceptions`.'],
  'accepted-survivor': ['Newly accepted survivor', 'A reviewer allows it with `redcheck audit --approve-exceptions`.'],
  'loosened-setting': ['Loosened setting', 'A reviewer allows it with `redcheck audit --approve-exceptions`.'],
  requirement: [
    'Unverified requirement',
    'Its tests were not shown to guard it. `redcheck verify ID` gives the evidence.',
  ],
  unjudged: ['Not judged', 'Nothing could be shown about this code either way. The message gives the reason.'],
} satisfies Record<string, [title: string, help: string]>;

export type Rule = keyof typeof RULES;

/** One thing to look at. Its texts are plain, with no control characters. */
export interface Entry {
  rule: Rule;
  /** An `error` fails the command. */
  level: 'error' | 'warning' | 'note';
  /** Relative to the project. */
  file: string;
  line?: number;
  /** What stays the same about it when its lines move. */
  identity: string;
  message: string;
  details: string[];
}

/** What any command found, in the one shape from which the formats for CI are drawn. */
export interface Bulletin {
  /** Such as `audit` or `gate commit`. */
  command: string;
  verdict: Outcome;
  headline: string;
  /** The most pressing first. */
  entries: Entry[];
  /** Each has its heading as its first row. */
  tables: string[][][];
  notices: Notice[];
}

/** An entry worded as in the terminal, where the first line is the place, two spaces and the message. */
export function entryFrom([heading = '', ...rest]: string[], entry: Omit<Entry, 'message' | 'details'>): Entry {
  const message = heading.slice(heading.indexOf('  ', harmless(entry.file).length) + 2);
  return { ...entry, message, details: rest.map((line) => line.replace(/^ {2}/, '')) };
}

export const titleOf = ({ rule }: Entry) => RULES[rule][0];
