import { csharp } from '../../../src/languages/csharp/language.ts';

export function mutate(text, options = {}, file = 'Source.cs') {
  return csharp.mutate({ file, text }, { wanted: () => true, firstNumber: 0, ...options });
}

export const inClass = (members) => `class C {\n${members}\n}`;
export const inMethod = (code) => inClass(`void M() {\n${code}\n}`);

/** Each mutant as `original → replacement`. */
export function changesOf(text, fits, options) {
  return mutate(text, options)
    .mutants.filter(fits)
    .map(({ start, end, replacement }) => `${text.slice(start, end)} → ${replacement}`);
}
