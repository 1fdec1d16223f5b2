import type { Command } from 'commander';
import type { Advised } from '../app/advice.ts';
import { promptsReport, usageLine } from '../reports/advice.ts';
import type { Answer } from './answer.ts';
import { filled, whole } from './options.ts';

/** The options of every command that can ask a model. */
export function withModelOptions(command: Command): Command {
  return command
    .option('--model <name>', 'anthropic:NAME, or openai:NAME for any OpenAI-compatible service')
    .option('--model-url <url>', "the service's base URL, such as http://localhost:11434/v1")
    .option('--model-command <line>', 'pipe each prompt to this program, started in an empty folder', filled)
    .option('--model-timeout <seconds>', 'the time for one call (default: 300)', whole)
    .option('--max-calls <n>', 'the most model calls that the run may make (default: 200)', whole)
    .option('--samples <n>', 'how many times each judgement is asked for (default: 5)', whole)
    .option('--no-cache', 'ignore cached answers')
    .option('--show-prompt', 'print what would be sent to the model, and send nothing');
}

/** Ends an answer with the use of the model, or replaces it by the prompts that were asked for. */
export function advised({ prompts, usage }: Advised, answer: Answer): Answer {
  if (prompts) return { verdict: 'PASS', data: { prompts }, text: (display) => promptsReport(prompts, display) };
  return { ...answer, text: (display) => answer.text(display) + (usage ? `\n${usageLine(usage, display)}\n` : '') };
}
