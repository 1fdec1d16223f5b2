export { explain } from './app/explain.ts';
export { run } from './app/run.ts';
export { tests } from './app/tests.ts';
export { Problem } from './model/problem.ts';

export type { Config } from './app/config/schema.ts';
export type { ProjectOptions } from './app/open.ts';
export type { Run, RunOptions } from './app/run.ts';
export type { Tests, TestsOptions } from './app/tests.ts';
export type { CheckedTest, Evidence, Tell, TestPlace, TestVerdict } from './checks/tests/findings.ts';
export type { Outcome, ThresholdResult } from './checks/survivors/outcome.ts';
export type { Tally } from './checks/survivors/score.ts';
export type { Judged, Notice, Progress, RunResult, Status, Test } from './model/result.ts';
export type { Explanation } from './reports/explanation.ts';
export type { MutationReport } from './reports/mutation-report.ts';
export type { FindingSummary, RunSummary } from './reports/summary.ts';
