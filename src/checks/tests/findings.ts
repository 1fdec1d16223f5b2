import type { Notice } from '../../model/result.ts';

export type TestVerdict = 'proven' | 'weak' | 'hollow' | 'unjudged';

export interface Place {
  file: string;
  line?: number;
}

/** A change to the sources. */
export interface Change extends Place {
  id: string;
  /** The enclosing function or declaration. */
  symbol: string;
  /** A clause such as "the division can be deleted". */
  description: string;
}

export interface Evidence {
  /** One or two sentences that a reader can check. For an unjudged test, the reason. */
  summary: string;
  /** For a proven test, a change that turns it red. Otherwise one through which it stays green. */
  change?: Change;
  /** The assertion that went red, or that let the wrong answer by. */
  assertion?: Place & { text: string };
  /** Wrong values that the test saw and accepted. */
  accepted?: { expression: string; values: string[] };
  /** How many changes the test was run against. */
  tried: number;
}

/** A sign that a test was written from the implementation, or checks nothing. Its place is where to look. */
export interface Tell extends Place {
  kind:
    | 'mirror'
    | 'pinned-boundary'
    | 'no-assertion'
    | 'unrun-assertion'
    | 'self-mock'
    | 'deaf-fake'
    | 'implementation-name';
  message: string;
  remedy: string;
  /** For a `mirror`: another test goes red when the constant changes. */
  pinnedElsewhere?: boolean;
}

/** What a test is chosen by. */
export interface TestPlace extends Place {
  /** The last line of its body, where that is known. */
  endLine?: number;
  /** Its own title. */
  name: string;
  /** The titles of its suites, then its own. */
  titles: string[];
}

export interface CheckedTest extends TestPlace {
  /** As in the results of a run. */
  id: string;
  verdict: TestVerdict;
  evidence: Evidence;
  tells: Tell[];
  /** It is red or flaky with no mutant on. */
  red?: boolean;
}

export interface TestsResult {
  /** By file and line. */
  tests: CheckedTest[];
  /** Test files that fail to load, or fail outside any test, with no mutant on. */
  brokenFiles: { file: string; message: string }[];
  notices: Notice[];
  milliseconds: number;
}
