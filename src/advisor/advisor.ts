import { digestOf } from '../host/digest.ts';
import { Problem } from '../model/problem.ts';
import { promptOf, readAnswer, textOf, type Prompt, type Question } from './question.ts';

export interface Reply {
  text: string;
  inputTokens?: number | undefined;
  outputTokens?: number | undefined;
}

/** A way to reach a model. */
export interface Channel {
  /** For reports. It holds nothing secret. */
  name: string;
  /** Differs between channels whose answers could differ. Only its digest is kept. */
  identity: string;
  /** Calls `spend` before every request, retries included. Rejects with a `Problem`. */
  send(prompt: Prompt, spend: () => void, signal: AbortSignal | undefined): Promise<Reply>;
}

/** Texts that outlast a run, by digest. */
export interface Store {
  get(key: string): string | undefined;
  set(key: string, text: string): void;
}

export interface Usage {
  model: string;
  /** Requests made, retries included. */
  calls: number;
  budget: number;
  /** Answers that came from the cache. */
  cached: number;
  /** Zero where the channel does not count tokens. */
  inputTokens: number;
  outputTokens: number;
}

export interface AdvisorSettings {
  /** Without one, prompts are only collected. */
  channel: Channel | undefined;
  budget: number;
  /** How many times a judgement is asked for. */
  samples: number;
  cache: Store;
  conceal(text: string): string;
  signal?: AbortSignal | undefined;
}

const LONGEST_PROMPT = 200_000;

/** A run's access to a model. It owns the budget, and lets through only answers that are valid. */
export class Advisor {
  readonly usage: Usage;
  readonly samples: number;
  /** Set if nothing is sent: the prompts that would have been. Every answer is then a stand-in. */
  readonly shown: Set<string> | undefined;
  readonly #settings: AdvisorSettings;

  constructor(settings: AdvisorSettings) {
    const { channel, budget, samples } = settings;
    this.#settings = settings;
    this.samples = samples;
    this.shown = channel ? undefined : new Set();
    this.usage = { model: channel?.name ?? 'none', calls: 0, budget, cached: 0, inputTokens: 0, outputTokens: 0 };
  }

  /** Exactly what the model gets for a question. */
  promptFor(question: Question<unknown>): Prompt {
    const { system, user } = promptOf(question);
    if (user.length > LONGEST_PROMPT) {
      throw new Problem(
        'usage',
        `The "${question.task}" prompt would hold ${user.length} characters, and the limit is ${LONGEST_PROMPT}.`,
        'Split the largest file that it holds.',
      );
    }
    return { system, user: this.#settings.conceal(user) };
  }

  /** Each `sample` of one question is a call, and a cached answer, of its own. */
  async ask<Answer>(question: Question<Answer>, sample = 0): Promise<Answer> {
    const { channel, cache } = this.#settings;
    const prompt = this.promptFor(question);
    if (!channel) {
      this.shown!.add(textOf(prompt));
      return question.standIn;
    }
    const key = digestOf(JSON.stringify([channel.identity, prompt, sample]));
    let read = readAnswer(question, cache.get(key) ?? '');
    if ('answer' in read) this.usage.cached += 1;
    else {
      read = readAnswer(question, await this.#send(channel, prompt));
      if ('complaint' in read) {
        const user = `${prompt.user}\n\nAn earlier reply was refused: ${read.complaint}. Reply again.`;
        read = readAnswer(question, await this.#send(channel, { ...prompt, user }));
      }
      if ('complaint' in read) {
        throw new Problem(
          'unjudged',
          `The model twice gave an unusable answer to "${question.task}": ${read.complaint}.`,
          'Try a more capable model. A command must print only the reply. --show-prompt shows what was asked.',
        );
      }
      cache.set(key, JSON.stringify(read.answer));
    }
    return read.answer;
  }

  /** The first is asked alone, so that a wrong key or command fails once. No call is left running on a failure. */
  async sample<Answer>(question: Question<Answer>): Promise<Answer[]> {
    const first = await this.ask(question);
    const rest = Array.from({ length: this.samples - 1 }, (_, index) => this.ask(question, index + 1));
    await Promise.allSettled(rest);
    return [first, ...(await Promise.all(rest))];
  }

  async #send(channel: Channel, prompt: Prompt): Promise<string> {
    const { conceal, signal } = this.#settings;
    try {
      const { text, inputTokens = 0, outputTokens = 0 } = await channel.send(prompt, () => this.#spend(), signal);
      this.usage.inputTokens += inputTokens;
      this.usage.outputTokens += outputTokens;
      return conceal(text);
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof Problem)) throw error;
      const { calls, budget } = this.usage;
      throw new Problem(error.kind, `${conceal(error.message)}\nCalls used: ${calls} of ${budget}.`, error.remedy);
    }
  }

  #spend(): void {
    this.#settings.signal?.throwIfAborted();
    if (this.usage.calls >= this.usage.budget) {
      throw new Problem(
        'unjudged',
        'The budget of model calls is spent.',
        'Raise it with --max-calls. The answers so far are cached, so the next run goes on from here.',
      );
    }
    this.usage.calls += 1;
  }
}
