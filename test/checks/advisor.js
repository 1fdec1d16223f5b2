import { Advisor } from '../../src/advisor/advisor.ts';

/**
 * An advisor whose model answers each task from a script: with a value, with the values of a list in turn, or with
 * what a function makes of the material. `asked` gives the prompts of a task. With no script, prompts are only shown.
 */
export function scripted(script, { samples = 2, cache = new Map(), name = 'scripted' } = {}) {
  const prompts = [];
  const asked = (wanted) => prompts.filter(({ task }) => task === wanted);
  async function send({ system, user }) {
    const [, task, instructions] = /^Task: (\w*)\n\n([^]*)\n\nEverything between/.exec(system);
    const parts = user.matchAll(/<data-\w+ title="(.*)">\n([^]*?)\n<\/data-/g);
    const material = Object.fromEntries(Array.from(parts, ([, title, text]) => [title, text]));
    const answers = [script[task]].flat();
    const answer = answers[asked(task).length % answers.length];
    prompts.push({ task, instructions, material });
    return { text: JSON.stringify(typeof answer === 'function' ? answer(material) : answer) };
  }
  const channel = script && { name, identity: name, send };
  return Object.assign(new Advisor({ channel, budget: 100, samples, cache, conceal: (text) => text }), {
    asked,
    prompts,
  });
}

export const entails = (both) => ({ firstEntailsSecond: both, secondEntailsFirst: both });
