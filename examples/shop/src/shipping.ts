const FREE_FROM = 5000;
const PER_KILO = 150;

/** Orders of 50.00 or more ship free. Others pay for every started kilo. Amounts are in cents. */
export function shippingCost(total: number, grams: number): number {
  if (total >= FREE_FROM) return 0;
  return Math.ceil(grams / 1000) * PER_KILO;
}
