import { z } from 'zod';

const text = z.string().trim().min(1);
const paths = z.union([text.transform((one) => [one]), z.array(text).min(1)]);
const json = z.json();
/** A value from a running test is judged as JSON would record it. */
const recorded = z.preprocess((value) => (value === undefined ? value : JSON.parse(JSON.stringify(value))), json);

const call = z.union([
  text.transform((tool) => ({ tool, args: undefined })),
  z.strictObject({ tool: text, args: z.record(z.string(), json).optional() }),
]);

const pin = z.strictObject({ subject: z.string(), verdict: z.enum(['pass', 'fail']), value: json, basis: text });

const SUBJECT_KEYS = {
  tests: 'test',
  run: 'output',
  outputs: 'output',
  output: 'output',
  traces: 'trace',
  trace: 'trace',
} as const;

export type SubjectKind = (typeof SUBJECT_KEYS)[keyof typeof SUBJECT_KEYS];

const fields = z.strictObject({
  id: z.coerce.string<string>().optional(),
  rubric: text.optional(),
  requirement: text.optional(),
  threshold: z.number().gt(0).max(1).default(0.7),
  maxEntropy: z.number().min(0).optional(),
  tests: paths.optional(),
  run: text.optional(),
  inputs: z.array(json).min(1).max(1000).optional(),
  outputs: paths.optional(),
  output: recorded.optional(),
  input: recorded.optional(),
  traces: paths.optional(),
  trace: recorded.optional(),
  calls: z.array(call).optional(),
  exact: z.boolean().optional(),
  never: paths.optional(),
  knownBad: z.strictObject({ test: text, output: recorded, input: recorded, trace: recorded }).partial().optional(),
  promoted: z.array(pin).nullish(),
});

/** An eval as it is written, in a file or in a call of the library. */
export type EvalDeclaration = z.input<typeof fields>;
export type Eval = z.output<typeof fields>;
export type ExpectedCall = z.output<typeof call>;
/** A verdict that no longer needs a model. */
export type Pin = z.output<typeof pin>;

const subjectKeysOf = (declared: Eval) =>
  (Object.keys(SUBJECT_KEYS) as (keyof typeof SUBJECT_KEYS)[]).filter((key) => declared[key] !== undefined);

export const kindOf = (declared: Eval): SubjectKind => SUBJECT_KEYS[subjectKeysOf(declared)[0]!];

function faultOf(declared: Eval): string | undefined {
  if (subjectKeysOf(declared).length !== 1)
    return `An eval needs exactly one of ${Object.keys(SUBJECT_KEYS).join(', ')}`;
  const { rubric, requirement, calls, never, exact, inputs, input, run, output, knownBad } = declared;
  const kind = kindOf(declared);
  if (kind !== 'trace' && (calls || never)) return '"calls" and "never" are for traces';
  if (exact && !calls) return '"exact" needs "calls"';
  if (inputs && !run) return '"inputs" needs "run"';
  if (input !== undefined && output === undefined) return '"input" needs "output"';
  if (kind !== 'test' && !rubric && !requirement && !calls?.length && !never && !exact)
    return 'This eval checks nothing: it needs a "rubric"';
  return knownBad && knownBad[kind] === undefined ? `"knownBad" needs "${kind}" here` : undefined;
}

export const evalSchema = fields.superRefine((declared, context) => {
  const message = faultOf(declared);
  if (message) context.addIssue({ code: 'custom', message });
});

export const evalsSchema = z
  .array(evalSchema)
  .min(1)
  .superRefine((evals, context) => {
    const ids = evals.map(({ id }) => id?.toUpperCase());
    const index = ids.findIndex((id, at) => !id || ids.indexOf(id) < at);
    if (index >= 0) context.addIssue({ code: 'custom', path: [index], message: 'Each eval needs an id of its own' });
  });
