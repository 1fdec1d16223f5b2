import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '../model/problem.ts';
import type { Channel, Reply } from './advisor.ts';
import type { Prompt } from './question.ts';

export interface Service {
  protocol: 'anthropic' | 'openai';
  model: string;
  url: string;
  key: string | undefined;
  /** The variable that the key comes from. */
  keyName: string;
}

/** What the SDK's errors tell of a request. */
interface Refusal extends Error {
  statusCode?: number;
  responseHeaders?: Record<string, string>;
  responseBody?: string;
  isRetryable?: boolean;
}

const RETRIES = 3;
const LONGEST_WAIT_SECONDS = 60;
/** Anthropic requires a limit. OpenAI-compatible services disagree on its name, so they keep their own. */
const ANTHROPIC_ANSWER_TOKENS = 8192;
/** These come as 429, like a rate limit, but no wait cures them. */
const OUT_OF_CREDIT = /insufficient_quota|credit_balance|spend_limit|billing_/;

/** A redirect would carry the key's header to an address that the user did not give. */
const fetchHere: typeof fetch = (input, init) => fetch(input, { ...init, redirect: 'manual' });

async function clientOf({ protocol, model, url, key }: Service) {
  const settings = { baseURL: url, fetch: fetchHere };
  if (protocol === 'anthropic') {
    const { createAnthropic } = await import('@ai-sdk/anthropic');
    return createAnthropic({ ...settings, apiKey: key ?? 'none' }).languageModel(model);
  }
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  return createOpenAICompatible({ ...settings, name: protocol, apiKey: key }).chatModel(model);
}

async function request(service: Service, { system, user }: Prompt, abortSignal: AbortSignal): Promise<Reply> {
  const client = await clientOf(service);
  const { content, finishReason, usage } = await client.doGenerate({
    prompt: [
      { role: 'system', content: system },
      { role: 'user', content: [{ type: 'text', text: user }] },
    ],
    maxOutputTokens: service.protocol === 'anthropic' ? ANTHROPIC_ANSWER_TOKENS : undefined,
    abortSignal,
  });
  if (finishReason.unified === 'length') {
    throw new Problem(
      'unjudged',
      "The model's answer was cut off at its limit of tokens.",
      'Ask about less at a time, or give the model a larger context.',
    );
  }
  if (finishReason.unified === 'content-filter')
    throw new Problem('unjudged', 'The model declined to answer.', '--show-prompt shows what was asked.');
  const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
  return { text, inputTokens: usage.inputTokens.total, outputTokens: usage.outputTokens.total };
}

/** The seconds that the service asks for, or else a doubling wait with jitter. Nothing if a retry is of no use. */
function waitAfter({ isRetryable, responseHeaders, responseBody = '' }: Refusal, retries: number): number | undefined {
  if (!isRetryable || retries === RETRIES || OUT_OF_CREDIT.test(responseBody)) return undefined;
  const { 'retry-after-ms': milliseconds, 'retry-after': after = '' } = responseHeaders ?? {};
  const asked = [Number(milliseconds) / 1000, Number(after || NaN), (Date.parse(after) - Date.now()) / 1000];
  const seconds = asked.find(Number.isFinite) ?? 2 ** retries * (0.5 + Math.random() / 2);
  return seconds > LONGEST_WAIT_SECONDS ? undefined : Math.max(0, seconds);
}

function remedyFor({ statusCode = 0, responseBody = '' }: Refusal, { keyName }: Service): string {
  if (statusCode === 402 || OUT_OF_CREDIT.test(responseBody)) return "Check the account's credit and spending limit.";
  if (statusCode === 401 || statusCode === 403) return `Set ${keyName} to a key that may use this model.`;
  if (statusCode === 400 || statusCode === 413) return "Check the model's name, and that the prompt fits its context.";
  if (statusCode === 429 || statusCode >= 500) return 'Try again later. The answers so far are cached.';
  return "Check the model's name and the service's address, and that the service is running.";
}

/** Reaches Anthropic's Messages API, or a Chat Completions API such as OpenAI's, Ollama's or llama.cpp's. */
export function serviceChannel(service: Service, seconds: number): Channel {
  const name = `${service.protocol}:${service.model}`;
  return {
    name,
    identity: `${name} ${service.url}`,
    async send(prompt, spend, signal) {
      for (let retries = 0; ; retries++) {
        spend();
        const timeout = AbortSignal.timeout(seconds * 1000);
        try {
          return await request(service, prompt, signal ? AbortSignal.any([signal, timeout]) : timeout);
        } catch (error) {
          if (error instanceof Problem || signal?.aborted) throw error;
          if (timeout.aborted)
            throw new Problem('unjudged', `${name} did not answer within ${seconds} s.`, 'Raise --model-timeout.');
          const refusal = error as Refusal;
          const wait = waitAfter(refusal, retries);
          if (wait === undefined) {
            const status = refusal.statusCode ? ` with status ${refusal.statusCode}` : '';
            const cause = `${name} at ${new URL(service.url).host} failed${status}: ${refusal.message}`;
            throw new Problem('unjudged', cause, remedyFor(refusal, service));
          }
          await sleep(wait * 1000, undefined, { signal });
        }
      }
    },
  };
}
