import type { Language } from '../../model/language.ts';

export const go: Language = {
  extensions: { go: 'go' },
  compiled: true,
  families: { stryker: [], own: [] },
  mutate: ({ file }) => ({ file, reason: 'Go has no mutators yet' }),
};
