import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { littleProject } from '../app/little-project.js';

export const KEY = 'made-up-key-0123456789';

// Whatever the machine has configured, these tests reach only the models that they start.
for (const name of Object.keys(process.env))
  if (/^(REDCHECK_MODEL|ANTHROPIC_|OPENAI_)/.test(name)) delete process.env[name];

const taskOf = (prompt) => /^Task: (\w+)/.exec(prompt)[1];

/**
 * A program for `--model-command`. `answers` gives the reply to each task, as a value or as a self-contained function
 * of the prompt. `calls()` lists what it was given.
 */
export function scriptedModel(answers) {
  const entries = Object.entries(answers).map(
    ([task, answer]) => `${task}: ${typeof answer === 'function' ? answer : `() => (${JSON.stringify(answer)})`}`,
  );
  const folder = littleProject({
    'calls.jsonl': '',
    'model.cjs': `
      const fs = require('node:fs');
      const prompt = fs.readFileSync(0, 'utf8');
      const task = (${taskOf})(prompt);
      const seen = { task, prompt, cwd: process.cwd(), files: fs.readdirSync('.'), env: process.env };
      fs.appendFileSync(__dirname + '/calls.jsonl', JSON.stringify(seen) + '\\n');
      console.log(JSON.stringify({ ${entries.join()} }[task](prompt)));`,
  });
  return {
    command: `"${process.execPath}" "${path.join(folder, 'model.cjs')}"`,
    calls: () => fs.readFileSync(path.join(folder, 'calls.jsonl'), 'utf8').split('\n').filter(Boolean).map(JSON.parse),
  };
}

const PROTOCOLS = {
  anthropic: {
    route: '/v1/messages',
    isAllowed: (headers, body) => headers['x-api-key'] === KEY && headers['anthropic-version'] && body.max_tokens > 0,
    promptOf: ({ system, messages }) => `${system[0].text}\n\n${messages[0].content[0].text}`,
    error: (type, message) => ({ type: 'error', error: { type, message } }),
    reply: (reply, stop) => ({
      id: 'msg_1',
      type: 'message',
      role: 'assistant',
      model: 'small',
      content: [{ type: 'text', text: reply }],
      stop_reason: { end: 'end_turn', length: 'max_tokens', refusal: 'refusal' }[stop],
      stop_sequence: null,
      usage: { input_tokens: 100, output_tokens: 7 },
    }),
  },
  openai: {
    route: '/v1/chat/completions',
    // OpenAI's reasoning models refuse both of these fields.
    isAllowed: (headers, body) =>
      headers.authorization === `Bearer ${KEY}` && !('max_tokens' in body) && !('temperature' in body),
    promptOf: ({ messages }) => messages.map(({ content }) => content).join('\n\n'),
    error: (code, message) => ({ error: { message, type: code, param: null, code } }),
    reply: (content, stop) => ({
      id: 'chatcmpl-1',
      object: 'chat.completion',
      created: 1,
      model: 'small',
      choices: [
        {
          index: 0,
          message: { role: 'assistant', content },
          finish_reason: { end: 'stop', length: 'length', refusal: 'content_filter' }[stop],
        },
      ],
      usage: { prompt_tokens: 100, completion_tokens: 7, total_tokens: 107 },
    }),
  },
};

/**
 * A service on a loopback port. `respond` is given the request and its number, and returns `{ answer }`,
 * `{ text, stop }`, `{ status, error, message, headers }`, `{ raw }`, or nothing to leave it unanswered.
 */
export async function loopbackModel(protocol, respond) {
  const { route, isAllowed, promptOf, error, reply } = PROTOCOLS[protocol];
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const body = JSON.parse(await text(request));
    const prompt = promptOf(body);
    const seen = { task: taskOf(prompt), prompt, time: performance.now() };
    requests.push(seen);
    const isValid = request.url === route && body.model === 'small' && isAllowed(request.headers, body);
    const plan = isValid ? respond(seen, requests.length - 1) : { status: 400, error: 'invalid_request_error' };
    if (!plan) return;
    response.writeHead(plan.status ?? 200, { 'content-type': 'application/json', ...plan.headers });
    const content = plan.status
      ? error(plan.error, plan.message ?? plan.error)
      : reply(plan.text ?? JSON.stringify(plan.answer), plan.stop ?? 'end');
    response.end(plan.raw ?? JSON.stringify(content));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv(`${protocol.toUpperCase()}_API_KEY`, KEY);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
  });
  const options = { model: `${protocol}:small`, modelUrl: `http://127.0.0.1:${server.address().port}/v1` };
  return { requests, options, flags: ['--model', options.model, '--model-url', options.modelUrl] };
}

/** The same answers through each way of reaching a model. Each gives `{ flags, calls() }`. */
export const CHANNELS = {
  async command(answers) {
    const { command, calls } = scriptedModel(answers);
    return { flags: ['--model-command', command], calls };
  },
  ...Object.fromEntries(
    Object.keys(PROTOCOLS).map((protocol) => [
      protocol,
      async (answers) => {
        const { flags, requests } = await loopbackModel(protocol, ({ task, prompt }) => ({
          answer: typeof answers[task] === 'function' ? answers[task](prompt) : answers[task],
        }));
        return { flags, calls: () => requests };
      },
    ]),
  ),
};

/** The text of every file under a folder. */
export function everythingIn(folder) {
  return fs
    .readdirSync(folder, { recursive: true })
    .sort()
    .filter((file) => fs.statSync(path.join(folder, file)).isFile())
    .map((file) => `${file}\n${fs.readFileSync(path.join(folder, file), 'utf8')}`)
    .join('\n');
}
