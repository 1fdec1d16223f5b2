import type { ExplainedCause } from '../cause.ts';
import type { PageCause } from './data.ts';

export function pageCause(cause: ExplainedCause): PageCause {
  const { why, next } = cause;
  if (cause.kind !== 'same-result') return { why, next, calls: [] };
  const { calls, input } = cause;
  return { why, next, calls: [...calls, ...(input ? [input.call, ...(input.neighbours ?? [])] : [])] };
}
