/** The first three, and how many more there are. */
export function fewOf(names: string[]): string {
  return names.slice(0, 3).join(', ') + (names.length > 3 ? ` and ${names.length - 3} more` : '');
}

/** One item for each key, in the order in which the keys first come. */
export function distinct<Item>(items: Item[], keyOf: (item: Item) => string = JSON.stringify): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}
