export interface Line {
  price: number;
  quantity: number;
}

export function subtotal(lines: Line[]): number {
  let sum = 0;
  for (const line of lines) sum += line.price * line.quantity;
  return sum;
}

export function refund(paid: number, daysSinceDelivery: number): number {
  return daysSinceDelivery > 30 ? 0 : paid;
}
