import type { Call, Claim } from '../../common/tests/dialect.ts';

const UNARY =
  /^(?:True|False|(?:Not)?(?:Nil|Empty|Zero|Panics)|(?:No)?Error|Positive|Negative|(?:No)?(?:File|Dir)Exists|Is\w+creasing)$/;
const EXACT =
  /^(?:Equal(?:Values|Error|ExportedValues)?|Exactly|Same|ElementsMatch|JSONEq|YAMLEq|Len|Nil|Empty|Zero|Error(?:Is|As)?|In(?:Delta|Epsilon)\w*|WithinDuration|Panics\w*)$/;
const RELATION = /^(?:(?:Greater|Less)(?:OrEqual)?|Not(?:Equal(?:Values)?|Same))$/;
const LOOSE =
  /^(?:Not(?:Nil|Empty|Zero|ErrorIs)|(?:Not|Error)?Contains|(?:Not)?(?:Subset|Regexp|Implements)|Is(?:Not)?Type|Positive|Negative|WithinRange)$/;
/** They fail for what no argument shows. */
const QUERY = /^(?:Eventually\w*|Never|Condition|HTTP\w+|(?:No)?(?:File|Dir)Exists|Is\w+creasing)$/;
/** The subject is the second argument. */
const SUBJECT_LAST = /^(?:(?:Not)?(?:Equal(?:Values)?|Regexp|Implements)|Is(?:Not)?Type|PanicsWith\w+)$/;

/** What an assertion of testify says. `args` are those after `t`. */
export function testifyClaim({ name, args }: Call): Pick<Claim, 'form' | 'values'> | undefined {
  return [name, name.replace(/f$/, '')].flatMap((plain): Pick<Claim, 'form' | 'values'>[] => {
    const given = args.slice(0, UNARY.test(plain) ? 1 : 2);
    const values = SUBJECT_LAST.test(plain) ? given.toReversed() : given;
    if (/^Fail(?:Now)?$/.test(plain)) return [{ form: 'objection', values: [] }];
    if (values.length === 0) return [];
    if (plain === 'True' || plain === 'False') return [{ form: plain === 'True', values }];
    if (plain === 'NoError' || plain === 'NotPanics') return [{ form: 'no-throw', values }];
    if (QUERY.test(plain)) return [{ form: 'query', values: [] }];
    const form = EXACT.test(plain) ? 'exact' : RELATION.test(plain) ? 'relation' : LOOSE.test(plain) && 'loose';
    return form ? [{ form, values }] : [];
  })[0];
}
