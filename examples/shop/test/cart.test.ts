import { expect, test } from 'vitest';
import { subtotal } from '../src/cart.ts';

test('the subtotal adds up the lines', () => {
  const lines = [
    { price: 1200, quantity: 1 },
    { price: 300, quantity: 1 },
  ];
  expect(subtotal(lines)).toBe(1500);
});
