import { expect, test } from 'vitest';
import { shippingCost } from '../src/shipping.ts';

test('a large order ships free', () => {
  expect(shippingCost(8000, 2500)).toBe(0);
});

test('a small order pays for every started kilo', () => {
  expect(shippingCost(2000, 2001)).toBe(450);
});
