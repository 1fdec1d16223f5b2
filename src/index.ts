/** An operation's code is loaded by its first call, so that a script or a test pays only for those that it uses. */
function onDemand<Operation extends (...args: never[]) => Promise<unknown>>(load: () => Promise<Operation>): Operation {
  return (async (...args) => (await load())(...args)) as Operation;
}

export const accept = onDemand(async () => (await import('./app/accept.ts')).accept);
export const audit = onDemand(async () => (await import('./app/audit/audit.ts')).audit);
export const cases = onDemand(async () => (await import('./app/cases/cases.ts')).cases);
export const assertEval = onDemand(async () => (await import('./app/evals/evals.ts')).assertEval);
export const evals = onDemand(async () => (await import('./app/evals/evals.ts')).evals);
export const evaluate = onDemand(async () => (await import('./app/evals/evals.ts')).evaluate);
export const scoreModel = onDemand(async () => (await import('./app/evals/score.ts')).scoreModel);
export const explain = onDemand(async () => (await import('./app/explain.ts')).explain);
export const gate = onDemand(async () => (await import('./app/gate.ts')).gate);
export const init = onDemand(async () => (await import('./app/init/init.ts')).init);
export const claims = onDemand(async () => (await import('./app/reading.ts')).claims);
export const triage = onDemand(async () => (await import('./app/reading.ts')).triage);
export const report = onDemand(async () => (await import('./app/report.ts')).report);
export const releaseCheck = onDemand(async () => (await import('./app/requirements/release-check.ts')).releaseCheck);
export const status = onDemand(async () => (await import('./app/requirements/status.ts')).status);
export const verify = onDemand(async () => (await import('./app/requirements/verify.ts')).verify);
export const run = onDemand(async () => (await import('./app/run.ts')).run);
export const tests = onDemand(async () => (await import('./app/tests.ts')).tests);
export { Problem } from './model/problem.ts';

export type { Acceptance, AcceptOptions } from './app/accept.ts';
export type { Usage } from './advisor/advisor.ts';
export type { ModelOptions } from './app/advice.ts';
export type { Cases, CasesOptions } from './app/cases/cases.ts';
export type { Evals, EvalsOptions, EvaluateOptions } from './app/evals/evals.ts';
export type { Claims, ReadingOptions, Triage } from './app/reading.ts';
export type { EvalDeclaration } from './checks/evals/declaration.ts';
export type { EvalResult, SubjectResult } from './checks/evals/evaluation.ts';
export type { Scores } from './checks/evals/scoring.ts';
export type { CaseTable } from './model/cases.ts';
export type { AuditOptions } from './app/audit/audit.ts';
export type { Config } from './app/config/schema.ts';
export type { Gate, GateOptions } from './app/gate.ts';
export type { Init, InitOptions } from './app/init/init.ts';
export type { Report, ReportOptions } from './app/report.ts';
export type { ProjectOptions } from './app/open.ts';
export type { Release } from './app/requirements/release-check.ts';
export type { LedgerStatus } from './app/requirements/status.ts';
export type { Verification, VerifyOptions } from './app/requirements/verify.ts';
export type { ControlResult, Judgement, LimitResult, State } from './checks/requirements/judgement.ts';
export type { Run, RunOptions } from './app/run.ts';
export type { Tests, TestsOptions } from './app/tests.ts';
export type { CheckedTest, Evidence, Tell, TestPlace, TestVerdict } from './checks/tests/findings.ts';
export type { Outcome, ThresholdResult } from './checks/survivors/outcome.ts';
export type { Tally } from './checks/survivors/score.ts';
export type { Cause, SeparatingInput } from './model/cause.ts';
export type { Judged, Notice, Progress, RunResult, Status, Test } from './model/result.ts';
export type { ExplainedCause } from './reports/cause.ts';
export type { AuditFinding, AuditSummary } from './reports/audit-summary.ts';
export type { Explanation } from './reports/explanation.ts';
export type { Part as ReportPart } from './reports/html/data.ts';
export type { MutationReport } from './reports/mutation-report.ts';
export type { FindingSummary, RunSummary } from './reports/summary.ts';
