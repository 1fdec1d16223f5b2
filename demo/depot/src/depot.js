const MAX_KG = 30;
const FREE_FROM_CENTS = 5000;
const POSTAGE_CENTS = 695;

export function weighIn(weightKg) {
  return weightKg >= MAX_KG ? 'refused' : 'accepted';
}

export function cancel(shipment, user) {
  if (user !== shipment.sender) return { status: 403 };
  shipment.cancelled = true;
  return { status: 200 };
}

export function postage(orderCents, { express }) {
  if (orderCents >= FREE_FROM_CENTS) return 0;
  return express ? POSTAGE_CENTS * 2 : POSTAGE_CENTS;
}

export function label({ name, town }) {
  return `${name}, ${town}`.toUpperCase();
}
