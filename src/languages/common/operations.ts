/** What the arithmetic operators are called in a mutant's description. */
export const OPERATIONS: Partial<Record<string, string>> = {
  '+': 'addition',
  '-': 'subtraction',
  '*': 'multiplication',
  '/': 'division',
  '%': 'remainder',
  '**': 'power',
};
