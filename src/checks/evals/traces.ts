import { isDeepStrictEqual } from 'node:util';
import type { Json } from '../../model/cases.ts';
import type { Eval, ExpectedCall } from './declaration.ts';

export type Call = { tool: string; args: Json };

const HOLDERS = ['messages', 'message', 'choices', 'content', 'tool_calls', 'toolCalls', 'calls', 'steps'];
const DEEPEST = 20;

const isRecord = (value: Json | undefined): value is Record<string, Json> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The value of a JSON or JSON Lines text, or nothing if it is neither. */
export function parseJson(text: string): Json | undefined {
  for (const candidate of [
    text,
    `[${text
      .trim()
      .split(/\s*\n\s*/)
      .join()}]`,
  ]) {
    try {
      return JSON.parse(candidate) as Json;
    } catch {
      continue;
    }
  }
  return undefined;
}

function callOf(item: Record<string, Json>): Call | undefined {
  const holder = [item.function, item.function_call].find(isRecord) ?? item;
  const given = holder.args ?? holder.arguments ?? holder.input;
  const tool = holder.tool ?? holder.toolName ?? (holder.role === undefined ? holder.name : undefined);
  if (
    typeof tool !== 'string' ||
    (given === undefined && holder.tool === undefined && HOLDERS.some((key) => key in holder))
  )
    return undefined;
  return { tool, args: (typeof given === 'string' ? (parseJson(given || '{}') ?? given) : given) ?? {} };
}

/**
 * The tool calls of a plain list, or of messages in Anthropic's, OpenAI's or the AI SDK's form.
 * Nothing if a part is not understood: a call could hide there, and `never` would pass unseen.
 */
export function callsIn(trace: Json, depth = 0): Call[] | undefined {
  const within = (parts: Json[]) => {
    const found = parts.map((part) => callsIn(part, depth + 1));
    return found.includes(undefined) ? undefined : (found as Call[][]).flat();
  };
  if (depth > DEEPEST) return undefined;
  if (Array.isArray(trace)) return within(trace);
  if (!isRecord(trace)) return undefined;
  if (trace.role === 'tool' || /result|output$|text$|thinking$|^(reasoning|image|document|file)/.test(`${trace.type}`))
    return [];
  const call = callOf(trace);
  if (call) return [call];
  const parts = HOLDERS.flatMap((key) => (trace[key] && typeof trace[key] === 'object' ? [trace[key]] : []));
  const isPlainMessage = 'role' in trace && 'content' in trace;
  return parts.length > 0 || isPlainMessage ? within(parts) : undefined;
}

/** Keys that the expectation leaves out may hold anything. */
function fits(actual: Json | undefined, expected: Json): boolean {
  if (!isRecord(expected)) return isDeepStrictEqual(actual, expected);
  return isRecord(actual) && Object.entries(expected).every(([key, value]) => fits(actual[key], value));
}

function mismatch(call: Call | undefined, expected: ExpectedCall | undefined): string | undefined {
  if (!expected) return call && `${call.tool} is called after the last call that was expected.`;
  if (!call) return `The expected call of ${expected.tool} is missing.`;
  if (call.tool !== expected.tool) return `${call.tool} is called where ${expected.tool} was expected.`;
  if (!expected.args || fits(call.args, expected.args)) return undefined;
  return `${call.tool} is called with ${JSON.stringify(call.args)}, not ${JSON.stringify(expected.args)}.`;
}

/** The listed tools must be called just as listed. Others may come between them, unless `exact` is set. */
export function faultIn(made: Call[], { calls = [], never = [], exact }: Eval): string | undefined {
  const forbidden = made.find(({ tool }) => never.includes(tool));
  if (forbidden) return `${forbidden.tool} is called, which it never may be.`;
  const relevant = made.filter((call) => exact || calls.some(({ tool }) => tool === call.tool));
  return Array.from({ length: calls.length + 1 }, (_, index) => mismatch(relevant[index], calls[index])).find(Boolean);
}
