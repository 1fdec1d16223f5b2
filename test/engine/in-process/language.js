import { MARK } from './runner.js';

/**
 * JavaScript whose author says what can change: `«a + b → a - b → a * b»` is one site with two mutants. A mutant's id
 * is its replacement, under which `traits` can give it other fields. A file that starts with `//skip` cannot be read.
 */
export function littleLanguage(traits = {}) {
  const asked = [];
  function mutate({ file, text }, options) {
    asked.push(options);
    if (text.startsWith('//skip')) return { file, reason: 'It cannot be read.' };
    const mutants = [];
    let nextNumber = options.firstNumber;
    const instrumented = text.replaceAll(MARK, (mark, right, wrongs, start) => {
      const [site, span] = [nextNumber, { start, end: start + mark.length }];
      const lineStart = text.lastIndexOf('\n', start) + 1;
      const statement = { start: lineStart, end: `${text}\n`.indexOf('\n', start) };
      const symbol = /^exports\.(\w+)/.exec(text.slice(lineStart))?.[1] ?? '';
      const choices = wrongs.split(' → ').map((replacement) => {
        const on = { number: nextNumber++, site };
        const own = { id: replacement, family: 'Mark', description: replacement, symbol, statement };
        mutants.push({ ...own, file, ...span, replacement, switch: on, ...traits[replacement] });
        return `__rc.m === ${on.number} ? (${replacement}) : `;
      });
      return `(__rc.step(), __rc.at(${site}) ? ${choices.join('')}0 : __rc.v(${site}, ${right}))`;
    });
    return { mutants, instrumented: `const __rc = globalThis.__redcheck; ${instrumented}`, nextNumber };
  }
  return { extensions: { js: 'little' }, families: { stryker: [], own: ['Mark'] }, mutate, asked };
}
