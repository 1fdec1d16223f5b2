/** Computes the value for each key once. */
export function memoised<Value>(compute: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => known.getOrInsertComputed(key, compute);
}
