import { type CallToolResult, McpServer, type ServerContext } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { once } from 'node:events';
import { z } from 'zod';
import { version } from '../app/version.ts';
import { Problem } from '../model/problem.ts';
import type { Progress } from '../model/result.ts';
import { progressLine } from '../reports/progress.ts';
import { noticeLines } from '../reports/text.ts';
import { type Tool, TOOLS } from './tools.ts';

const INSTRUCTIONS =
  'redcheck breaks the code on purpose, in a scratch copy, and shows which tests notice. Call audit before saying that a change is done. ' +
  'Take expected values from the requirement, never from what the code returns. ' +
  'For a red test, one of these is wrong, the test or the code: say which, and why.';

const COMMON_INPUTS = {
  cwd: z.string().optional().describe("A folder in the project. The default is the server's working folder."),
  json: z.boolean().optional().describe('Answer with the whole result as structured data, not with the brief text.'),
};
const PROGRESS_MILLISECONDS = 1000;

/** Serves the library's operations on the standard streams, until the client leaves or `signal` aborts. */
export async function serve(signal: AbortSignal): Promise<void> {
  // One at a time, since each takes every core.
  let queue: Promise<unknown> = Promise.resolve();
  const connection = serveStdio(() => {
    const server = new McpServer({ name: 'redcheck', version }, { instructions: INSTRUCTIONS });
    for (const [name, tool] of Object.entries(TOOLS)) {
      const inputSchema = z.strictObject({ ...tool.inputs, ...COMMON_INPUTS });
      const annotations = {
        readOnlyHint: tool.readOnly,
        destructiveHint: false,
        openWorldHint: tool.openWorld ?? false,
      };
      server.registerTool(name, { description: tool.description, inputSchema, annotations }, (input, context) => {
        const answered = answer(tool, input, context, queue);
        queue = answered;
        return answered;
      });
    }
    return server;
  });
  await Promise.race([once(process.stdin, 'end'), once(signal, 'abort')]);
  // Closing aborts the calls, which then end their processes and remove their copies.
  await connection.close();
  await queue;
}

/** A failed check is an answer. Only a call that could not be carried out is an error. */
async function answer(
  tool: Tool,
  { json, ...input }: { json?: boolean; cwd?: string },
  { mcpReq }: ServerContext,
  turn: Promise<unknown>,
): Promise<CallToolResult> {
  const progressToken = mcpReq._meta?.progressToken;
  let latest: Progress | undefined;
  let beats = 0;
  // A steady beat, in a queue or a long test too, keeps a client from timing out.
  const beat = setInterval(() => {
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++beats, message: latest && progressLine(latest, 0, false) };
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
  }, PROGRESS_MILLISECONDS);
  try {
    await turn;
    mcpReq.signal.throwIfAborted();
    const { data, text } = await tool.call({
      ...input,
      signal: mcpReq.signal,
      onProgress: (progress) => (latest = progress),
    });
    if (!json) return { content: [{ type: 'text', text }] };
    const serialised = JSON.stringify(data);
    return { content: [{ type: 'text', text: serialised }], structuredContent: JSON.parse(serialised) };
  } catch (error) {
    return {
      isError: true,
      content: [{ type: 'text', text: noticeLines(Problem.from(error), 'redcheck:').join('\n') }],
    };
  } finally {
    clearInterval(beat);
  }
}
