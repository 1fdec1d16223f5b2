import fs from 'node:fs';
import path from 'node:path';
import { Advisor, type Channel, type Store, type Usage } from '../advisor/advisor.ts';
import { commandChannel } from '../advisor/command.ts';
import { concealer } from '../advisor/secrets.ts';
import { serviceChannel, type Service } from '../advisor/service.ts';
import { Problem } from '../model/problem.ts';
import { isFile } from './files.ts';
import { writeOutput } from './output.ts';

/** Only the caller and the environment choose a model. No file of the project has a say in where a key is sent. */
export interface ModelOptions {
  /** `anthropic:NAME` or `openai:NAME`. The default is `REDCHECK_MODEL`. */
  model?: string;
  /** The service's base URL. The default is `ANTHROPIC_BASE_URL` or `OPENAI_BASE_URL`, or else the provider's own. */
  modelUrl?: string;
  /** A shell command that reads a prompt and prints the reply. The default is `REDCHECK_MODEL_COMMAND`. */
  modelCommand?: string;
  /** Seconds for one call. */
  modelTimeout?: number;
  /** The most calls that the run may make. */
  maxCalls?: number;
  /** How many times each judgement is asked for. */
  samples?: number;
  /** `false` ignores cached answers. */
  cache?: boolean;
  /** Collects the prompts that would be sent. Nothing is sent or written, and the rest of the result means nothing. */
  showPrompt?: boolean;
  signal?: AbortSignal;
}

/** What every result says about its use of a model. */
export interface Advised {
  usage?: Usage;
  /** Under `showPrompt`. */
  prompts?: string[];
}

export const SAMPLES = 5;

const MODEL_REMEDY =
  "Give --model anthropic:NAME, --model openai:NAME or --model-command 'CMD'. --show-prompt shows what would be sent.";

const PROVIDERS = {
  anthropic: { url: 'https://api.anthropic.com/v1', urlName: 'ANTHROPIC_BASE_URL', keyName: 'ANTHROPIC_API_KEY' },
  openai: { url: 'https://api.openai.com/v1', urlName: 'OPENAI_BASE_URL', keyName: 'OPENAI_API_KEY' },
};
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

const misuse = (cause: string, remedy: string) => new Problem('usage', cause, remedy);

function within(name: string, value: number, least: number, most: number): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw misuse(`${name} cannot be ${value}.`, `Give a whole number from ${least} to ${most}.`);
}

function serviceOf(name: string, givenUrl: string | undefined, env: NodeJS.ProcessEnv): Service {
  const [, prefix, model] = /^(anthropic|openai):(\S+)$/i.exec(name.trim()) ?? [];
  if (!prefix || !model) {
    throw misuse(
      `"${name}" does not name a model.`,
      'Write anthropic:NAME, or openai:NAME for any OpenAI-compatible service, with its address in --model-url.',
    );
  }
  const protocol = prefix.toLowerCase() as Service['protocol'];
  const { url: own, urlName, keyName } = PROVIDERS[protocol];
  const address = givenUrl ?? (env[urlName] || own);
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw misuse(
      "The model's address is not a plain http or https URL.",
      `Write it like http://localhost:11434/v1, and put any key in ${keyName}.`,
    );
  }
  const key = env[keyName]?.trim() || undefined;
  if (!key && address === own)
    throw misuse(`${keyName} is not set.`, `Set it, or give another address in --model-url.`);
  if (key && url.protocol === 'http:' && !LOOPBACK.test(url.hostname))
    throw misuse(`${keyName} would travel to ${url.host} unencrypted.`, `Use https, or unset ${keyName}.`);
  const base = url.pathname.replace(/\/+$/, '');
  // Anthropic's own clients take the address without the version.
  const lacksVersion = protocol === 'anthropic' ? !base.endsWith('/v1') : base === '';
  return { protocol, model, key, keyName, url: `${url.origin}${base}${lacksVersion ? '/v1' : ''}` };
}

function channelOf(options: ModelOptions, env: NodeJS.ProcessEnv): Channel | undefined {
  const fromEnvironment = { model: env.REDCHECK_MODEL, modelCommand: env.REDCHECK_MODEL_COMMAND };
  const { model, modelCommand } = options.model || options.modelCommand ? options : fromEnvironment;
  const seconds = within('The time limit of a call', options.modelTimeout ?? 300, 1, 3600);
  if (model && modelCommand) throw misuse('Both a model and a model command are given.', 'Keep one of them.');
  if (model) return serviceChannel(serviceOf(model, options.modelUrl, env), seconds);
  if (options.modelUrl) throw misuse('--model-url needs a model.', 'Add --model openai:NAME or anthropic:NAME.');
  return modelCommand ? commandChannel(modelCommand, env, seconds) : undefined;
}

/** A folder of `.redcheck/`, with a file for each key. */
export function storeIn(project: string, name: string): Store {
  const fileOf = (key: string) => `.redcheck/${name}/${key}.json`;
  return {
    get(key) {
      const file = path.join(project, fileOf(key));
      return isFile(file) ? fs.readFileSync(file, 'utf8') : undefined;
    },
    set: (key, text) => writeOutput(project, fileOf(key), text),
  };
}

/** Nothing if no model is configured. */
export function openAdvisor(project: string, options: ModelOptions): Advisor | undefined {
  const env = { ...process.env };
  const budget = within('The budget of calls', options.maxCalls ?? 200, 0, 100_000);
  const samples = within('The number of samples', options.samples ?? SAMPLES, 2, 20);
  const channel = options.showPrompt ? undefined : channelOf(options, env);
  if (!channel && !options.showPrompt) return undefined;
  const answers = storeIn(project, 'answers');
  const cache = options.cache === false ? { ...answers, get: () => undefined } : answers;
  return new Advisor({ channel, budget, samples, cache, conceal: concealer(env), signal: options.signal });
}

export function requireAdvisor(project: string, options: ModelOptions, work: string): Advisor {
  const advisor = openAdvisor(project, options);
  if (advisor) return advisor;
  throw misuse(`${work} needs a model, and none is configured.`, MODEL_REMEDY);
}

/** Plain data with the environment's secrets blanked out of its texts. */
export function withoutSecrets<Data>(data: Data): Data {
  const conceal = concealer(process.env);
  return JSON.parse(JSON.stringify(data, (_, value: unknown) => (typeof value === 'string' ? conceal(value) : value)));
}

export function adviceOf(advisor: Advisor | undefined): Advised {
  if (!advisor) return {};
  return advisor.shown ? { prompts: [...advisor.shown] } : { usage: advisor.usage };
}
