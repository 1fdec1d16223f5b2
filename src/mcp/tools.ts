import { z } from 'zod';
import * as redcheck from '../index.ts';
import type { Progress } from '../model/result.ts';
import { casesReport } from '../reports/cases.ts';
import { evalsReport } from '../reports/evals.ts';
import { explanationReport } from '../reports/explanation.ts';
import { writtenReport } from '../reports/html/written.ts';
import { claimsReport, triageReport } from '../reports/reading.ts';
import { statusReport } from '../reports/requirements.ts';
import { type Result, textOf } from '../reports/results.ts';
import { PLAIN } from '../reports/text.ts';

/** What every call is given besides its own arguments. */
export interface Call {
  cwd?: string;
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

export interface Tool {
  description: string;
  inputs: z.ZodRawShape;
  /** It writes nothing outside `.redcheck/`. */
  readOnly: boolean;
  /** It may send text to the model that the server's environment names. */
  openWorld?: boolean;
  call(input: Call): Promise<{ data: object; text: string }>;
}

function tool<Shape extends z.ZodRawShape>(
  description: string,
  inputs: Shape,
  call: (input: z.infer<z.ZodObject<Shape>> & Call) => ReturnType<Tool['call']>,
): Tool {
  return { description, inputs, readOnly: true, call: call as Tool['call'] };
}

const asksModel = (plain: Tool): Tool => ({ ...plain, openWorld: true });
const told = (result: Result) => ({ data: result.summary, text: textOf(result, PLAIN) });
const words = (description: string) => z.array(z.string()).optional().describe(description);
const since = z.string().optional().describe('The commit to compare with. The default is the default branch.');

/** No tool takes a command to run, a threshold or an approval: the author of a change gets no vote on how it is judged. */
export const TOOLS: Record<string, Tool> = {
  audit: tool(
    'Pass or fail the present change, uncommitted and untracked files included. Call it before saying that work is done.',
    { since },
    async (input) => told({ command: 'audit', summary: await redcheck.audit(input) }),
  ),
  run: tool(
    'Mutate source code and list what could break with no test noticing, each with the next step. Name paths in a large project.',
    { paths: words('Source files, folders, globs or file:10-40. The default is all product code.') },
    async (input) => {
      const { result: _, ...summary } = await redcheck.run(input);
      return told({ command: 'run', summary });
    },
  ),
  tests: tool(
    'Say for each test whether it can fail: proven, weak or hollow, with the evidence.',
    {
      paths: words('Test files, folders, globs or file:10-40.'),
      titles: words('Only tests whose title holds one of these.'),
    },
    async (input) => told({ command: 'tests', summary: await redcheck.tests(input) }),
  ),
  explain: tool(
    'Show one mutant in full, and replay it as a real patch against the tests as they are now.',
    { id: z.string().describe('The id that a finding shows in brackets.') },
    async ({ id, ...input }) => {
      const data = await redcheck.explain(id, input);
      return { data, text: explanationReport(data, PLAIN) };
    },
  ),
  gate: tool(
    "Run a tier's checks, the cheapest first, up to the first failure. The commit tier is build, lint, tests, coverage and audit.",
    { tier: z.string().describe('commit, integration, scheduled, release, or a tier from the configuration.'), since },
    async ({ tier, ...input }) => told({ command: 'gate', summary: await redcheck.gate(tier, input) }),
  ),
  verify: {
    ...tool(
      "Show that each requirement's tests notice when it is broken, and write the receipts.",
      { ids: words('Requirements of the ledger. The default is all.') },
      async (input) => told({ command: 'verify', summary: await redcheck.verify(input) }),
    ),
    readOnly: false,
  },
  status: tool('List the requirements with their states, from the receipts. It runs no test.', {}, async (input) => {
    const data = await redcheck.status(input);
    return { data, text: statusReport(data, PLAIN) };
  }),
  release_check: tool("Run every requirement's controls again, and answer READY or BLOCKED.", {}, async (input) =>
    told({ command: 'release-check', summary: await redcheck.releaseCheck(input) }),
  ),
  cases: asksModel({
    ...tool(
      'Draw up test cases from a requirement alone, and write them as a table. Use them for expected values.',
      {
        id: z.string().describe('A requirement of the ledger.'),
        emit: z.boolean().optional().describe('Also write a table-driven test.'),
      },
      async ({ id, ...input }) => {
        const data = await redcheck.cases(id, input);
        return { data, text: casesReport(data.tables, PLAIN) };
      },
    ),
    readOnly: false,
  }),
  claims: asksModel(
    tool(
      'Say what a test file claims, and which wrong implementations really pass it. The server must have a model.',
      { file: z.string().describe('A test file.') },
      async ({ file, ...input }) => {
        const data = await redcheck.claims(file, input);
        return { data, text: claimsReport(data, PLAIN) };
      },
    ),
  ),
  triage: asksModel(
    tool(
      'Say for a red test whether the test, the code or the wording is wrong. Call it before changing a red test.',
      { test: z.string().optional().describe('A test file or part of a title. The default is every red test.') },
      async ({ test, ...input }) => {
        const data = await redcheck.triage(test, input);
        return { data, text: triageReport(data, PLAIN) };
      },
    ),
  ),
  eval: asksModel(
    tool(
      'Judge tests, outputs and tool-call traces against the rubrics of evals.yaml.',
      { ids: words('Evals of the file. The default is all.') },
      async (input) => {
        const data = await redcheck.evals(input);
        return { data, text: evalsReport(data, PLAIN) };
      },
    ),
  ),
  report: tool(
    'Write all that the other tools found as one HTML page for a person to open, or give the last result as Markdown, for a pull request, or as SARIF.',
    { format: z.enum(['html', 'markdown', 'sarif']).optional().describe('The default is html.') },
    async (input) => {
      const { document, ...data } = await redcheck.report(input);
      if (data.output === undefined) return { data: { ...data, document }, text: document };
      return { data, text: writtenReport(data.output, data.parts, PLAIN) };
    },
  ),
};
