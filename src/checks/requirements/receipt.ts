import { digestOf } from '../../host/digest.ts';
import type { Landmark } from '../../model/chart.ts';
import type { Judgement } from './judgement.ts';
import type { Requirement } from './ledger.ts';
import type { Verified } from './verification.ts';

const RECEIPT_FORMAT = 1;

export interface Receipt extends Omit<Judgement, 'message'> {
  format: typeof RECEIPT_FORMAT;
  inputs: Verified['inputs'];
  /** For each source, the marks of the landmarks that the tests reach. */
  reached: Record<string, string>;
  time: string;
  version: string;
  /** sha256 of the rest of the receipt, the requirement and its inputs. */
  digest: string;
}

/** What a result depends on outside the receipt. */
export interface Circumstances {
  version: string;
  /** A digest of these inputs as they are now, and of whatever else decides which tests run and how. */
  digestOf(requirement: Requirement, inputs: Receipt['inputs']): string;
}

/** A short name for a landmark that outlives edits elsewhere in its file. */
export const markOf = ({ kind, symbol, label }: Landmark) => digestOf(`${kind} ${symbol} ${label}`).slice(0, 6);

function sealOf(body: Omit<Receipt, 'digest'>, requirement: Requirement, circumstances: Circumstances): string {
  const { id, rule, critical, tests, controls } = requirement;
  const asked = { id, rule, critical, tests: tests.map(({ name }) => name), controls };
  return digestOf(
    JSON.stringify([body, asked, circumstances.version, circumstances.digestOf(requirement, body.inputs)]),
  );
}

export function receiptOf(
  { requirement, judgement, inputs, reached }: Verified,
  time: string,
  circumstances: Circumstances,
): Receipt {
  const marks: Record<string, string> = {};
  for (const landmark of reached) marks[landmark.file] = `${marks[landmark.file] ?? ''} ${markOf(landmark)}`.trim();
  const controls = judgement.controls.map((control) => ({ ...control, message: undefined }));
  const { message: _, ...kept } = judgement;
  const body = {
    format: RECEIPT_FORMAT,
    ...kept,
    controls,
    inputs,
    reached: marks,
    time,
    version: circumstances.version,
  } as const;
  return { ...body, digest: sealOf(body, requirement, circumstances) };
}

/** A receipt, or why the text is none. */
export function parseReceipt(text: string): Receipt | string {
  let value: Partial<Record<keyof Receipt, unknown>>;
  try {
    value = Object(JSON.parse(text));
  } catch {
    return 'Its receipt is damaged.';
  }
  if (typeof value.format === 'number' && value.format !== RECEIPT_FORMAT)
    return `Its receipt has format ${value.format}, and this redcheck reads format ${RECEIPT_FORMAT}.`;
  const isTexts = (items: unknown) => Array.isArray(items) && items.every((item) => typeof item === 'string');
  const isWhole =
    value.format === RECEIPT_FORMAT &&
    isTexts([value.id, value.rule, value.state, value.time, value.version, value.digest]) &&
    [value.tests, value.controls, value.limits].every(Array.isArray) &&
    (value.inputs === 'all' || isTexts(value.inputs)) &&
    isTexts(Object.values(value.reached ?? [0]));
  return isWhole ? (value as Receipt) : 'Its receipt is damaged.';
}

/** Why a receipt no longer holds, or nothing if it does. */
export function staleness(
  { digest, ...body }: Receipt,
  requirement: Requirement,
  circumstances: Circumstances,
): string | undefined {
  if (digest === sealOf(body, requirement, circumstances)) return undefined;
  if (body.rule !== requirement.rule) return 'The rule was reworded after it was verified.';
  if (body.version !== circumstances.version) return 'Another version of redcheck wrote its receipt.';
  return 'Its code, tests, settings, entry in the ledger or receipt changed after it was verified.';
}
