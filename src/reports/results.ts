import type { Outcome } from '../checks/survivors/outcome.ts';
import { auditReport } from './audit.ts';
import type { Bulletin } from './ci/bulletin.ts';
import { auditBulletin, requirementsBulletin, runBulletin, testsBulletin } from './ci/bulletins.ts';
import { gateBulletin, gateReport, type GateSummary } from './gate.ts';
import { releaseReport, verifyReport } from './requirements.ts';
import { terminalReport } from './terminal.ts';
import { testsReport } from './tests.ts';
import type { Display } from './text.ts';

type Body = Omit<Bulletin, 'command'> & { command?: string };

/** What each command that judges something prints under `--json`. */
interface Summaries {
  run: Parameters<typeof runBulletin>[0];
  tests: Parameters<typeof testsBulletin>[0];
  audit: Parameters<typeof auditBulletin>[0];
  verify: Parameters<typeof verifyReport>[0] & { verdict: Outcome };
  'release-check': Parameters<typeof releaseReport>[0];
  gate: GateSummary<Result>;
}

/** The answer of one such command. */
export type Result<Command extends keyof Summaries = keyof Summaries> = {
  [Name in Command]: { command: Name; summary: Summaries[Name] };
}[Command];

const PRESENTERS: {
  [Name in keyof Summaries]: {
    text(summary: Summaries[Name], display: Display): string;
    bulletin(summary: Summaries[Name]): Body;
  };
} = {
  run: { text: terminalReport, bulletin: runBulletin },
  tests: { text: testsReport, bulletin: testsBulletin },
  audit: { text: auditReport, bulletin: auditBulletin },
  verify: { text: verifyReport, bulletin: (summary) => requirementsBulletin(summary.verdict, summary) },
  'release-check': {
    text: releaseReport,
    bulletin: (summary) => requirementsBulletin(summary.reasons.length > 0 ? 'FAIL' : 'PASS', summary),
  },
  gate: {
    text: (summary, display) => gateReport(summary, display, textOf),
    bulletin: (summary) => gateBulletin(summary, bulletinOf),
  },
};

export function isResult(value: { command?: unknown; summary?: unknown }): value is Result {
  return Object.hasOwn(PRESENTERS, String(value.command)) && value.summary instanceof Object;
}

export function textOf<Command extends keyof Summaries>(
  { command, summary }: Result<Command>,
  display: Display,
): string {
  return PRESENTERS[command].text(summary, display);
}

export function bulletinOf<Command extends keyof Summaries>({ command, summary }: Result<Command>): Bulletin {
  return { command, ...PRESENTERS[command].bulletin(summary) };
}
