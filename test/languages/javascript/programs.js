import * as fc from 'fast-check';

export const NOTE = '// note';

const pick = fc.constantFrom;
const join = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((texts) => texts.join(''));

const gap = pick('', ' ', ' ', '\n', '\r\n  ', ` ${NOTE}\n`, ' /* , ) */ ');
const target = pick('a', 'b', 'o.n', 'o["n"]');
const end = pick(';', ';', '\n');

// The long name pushes whatever holds it past the length up to which switches are copies.
const LONG = `long${'_'.repeat(100)}`;
const atom = pick(
  'a',
  'b',
  's',
  'xs',
  'o',
  'o.n',
  'none',
  LONG,
  LONG,
  '0',
  '1',
  '2.5',
  'true',
  '"Ab "',
  '""',
  'null',
  '[]',
  'a++',
  '--b',
  '/^a+$/.test(s)',
  '`x\ny`',
  'o.get()',
  'o?.get()',
  'none?.x.y',
  'o?.inner?.n',
  'typeof missing',
);

const { expression, statement } = fc.letrec((tie) => {
  const any = tie('expression');
  const tight = tie('tight');
  const block = join(
    '{',
    gap,
    fc.array(tie('statement'), { maxLength: 2 }).map((list) => list.join('')),
    '}',
  );
  const body = fc.oneof(block, tie('simple'));
  const chain = (...operators) => join(tight, gap, pick(...operators), gap, ' ', tight, pick(...operators), ' ', tight);
  const choose = (maxDepth, ...options) =>
    fc.oneof({ maxDepth, depthIdentifier: `depth ${maxDepth}`, depthSize: 'large' }, ...options);
  return {
    tight: choose(
      2,
      atom,
      join('t(', any, ')'),
      join('(', any, ')'),
      join('f(', any, ',', gap, any, ')'),
      join('[', any, ',', gap, '...xs]'),
      join('({ a, k:', gap, any, ', ...o.inner, b })'),
      join('`<${', any, '}>`'),
      join('`<\n${', gap, any, gap, '}\n>`'),
      join(
        '(',
        any,
        ')',
        gap,
        pick('.slice(1)', '?.trim()', '?.n', '?.[0]', '?.get?.()', '.toUpperCase()', '.concat(s)'),
      ),
      join('xs', gap, pick('.', '?.'), pick('filter', 'some', 'map'), '((x) =>', gap, any, ')', pick('', '.length')),
      join('o?.inner?.call(function () {', tie('simple'), ' return ', any, '\n})'),
      join('Math.min(', any, ', ', any, ')'),
    ),
    expression: fc.oneof(
      tight,
      chain(' + ', ' - ', ' * ', '/ ', '%'),
      chain('<', '>=', '===', '!='),
      chain('&', '|', '^', '<<', '>>>'),
      chain('&&', '||'),
      chain('??'),
      join(pick('!', '- ', '+ ', '~', '!!', 'typeof ', 'void '), tight),
      join(tight, gap, '?', ' ', tight, ':', gap, tight),
      join(target, pick('=', '+=', '*=', '||=', '??=', '>>='), gap, tight),
    ),
    simple: fc.oneof(join('t(', any, ')', end), join('g(', any, ');'), join(target, ' = ', any, ';'), join('a++', end)),
    statement: choose(
      1,
      tie('simple'),
      join(';', any, ';'),
      join(';{ const c = ', any, '\nt(c) }'),
      join('if (', any, ')', gap, body),
      join('if (', any, ', ', any, ')', body, 'else ', body),
      join('if (', any, ') { var late = ', any, '} t(late);'),
      join('for (let i = 0; i < 2; i++)', body),
      join('for (const x of [1, 2]) { if (', any, ') continue\n', tie('simple'), '}'),
      join('outer: for (let i = 0;; i++) { do { if (i) break outer; continue outer } while (', any, ') }'),
      join(
        'switch (',
        any,
        ') { case 1:',
        tie('simple'),
        'case true: let c = 1; t(c); break; default:',
        tie('simple'),
        '}',
      ),
      join('try { if (', any, ') throw new Error("e");', tie('simple'), '} catch (error) { t(error) } finally ', block),
      join(';t((function (p = ', any, ') { ', tie('simple'), 'return ', any, '})());'),
      join(';settle(async () => { t(await ', tight, ');', tie('simple'), '});'),
      join(';t([...(function* () { yield ', any, '; yield* xs })()]);'),
      join(';t(new (class { field = ', any, '\nget both() { return [this.field, ', any, '] } })().both);'),
    ),
  };
});

const PRELUDE = `
let a = 1, b = 2, s = 'aa', none, xs = [3, 0], ${LONG} = 4;
const o = { n: 5, get() { return this.n }, inner: { n: 6, call: (callback) => callback() } };
function f(x, y) { return t(y) ?? x }
function g(x) { t(x) }
function settle(work) { work?.()?.catch?.((error) => t(error)).catch(() => {}) }
`;

export const program = fc
  .tuple(fc.array(statement, { minLength: 1, maxLength: 2 }), expression)
  .map(([statements, last]) => `${PRELUDE}${statements.join('')};t([a, b, o.n, ${last}])`);

/** The offset at which the generated part of a program starts. */
export const GENERATED_FROM = PRELUDE.length;
