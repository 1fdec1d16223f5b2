/** Among wrappings of the same span, a higher layer goes outside a lower one. No edit holds a line break. */
export const Layer = {
  operation: 0,
  alternative: 1,
  operationChoice: 2,
  choice: 3,
  value: 4,
  operand: 5,
  step: 6,
  semicolon: 7,
  statement: 8,
  loop: 9,
  turn: 10,
  block: 11,
  prologue: 12,
  header: 13,
} as const;
