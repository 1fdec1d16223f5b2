import { describe, expect, test } from 'vitest';
import { difference, shown } from '../../../src/checks/tests/difference.ts';
import { counterpart, culprits, objectionIn } from '../../../src/checks/tests/objection.ts';
import { sketch } from '../../../src/probe/sketch.ts';

const ELEMENT = { kind: 'element', value: 'div' };
const ERROR = { kind: 'error', value: 'full' };
const sketchOf = (value) => ([ELEMENT, ERROR].includes(value) ? value : sketch(value));
class Cart {
  total = 1;
}

describe('a difference', () => {
  test.each([
    [Infinity, NaN, 'near'],
    [-5, 5, 'near'],
    [5, -5, 'far'],
    [0.5, -0.5, 'far'],
    [-5, -6, 'near'],
    [-5, -7, 'far'],
    [0, 1, 'near'],
    [0, 2, 'far'],
    [2.5, 2.75, 'near'],
    [-2.5, -2.25, 'near'],
    [2.5, 2.8, 'far'],
    [[5], [500], 'near [0]'],
    [[{ n: 5 }], [{ n: 500 }], 'near [0].n'],
    [[5], [0], 'far [0]'],
    [{ 'a b': 5 }, { 'a b': 500 }, 'far ["a b"]'],
    [{ a: 1, b: 1, c: 1 }, { a: 2, b: 9, c: 8 }, 'far .b'],
    [{ a: 1 }, { a: 1, b: 1 }, 'near .b'],
    [{ a: 1 }, {}, 'absurd .a'],
    [[1], [1, 2], 'near'],
    [[1, 2], [null], 'absurd [0]'],
    [null, undefined, 'absurd'],
    [1, '1', 'absurd'],
    ['a', ' ', 'absurd'],
    ['null', 'null!', 'near'],
    ['null', 'null null', 'absurd'],
    [new Date(1), new Date(2), 'near'],
    [new Date(1), new Date(NaN), 'absurd'],
    [ELEMENT, null, 'near'],
    [ERROR, null, 'near'],
    [new Cart(), new (class Basket {})(), 'near'],
    [{ a: [1] }, { a: [1] }, undefined],
  ])('of %j from %j is %s', (right, wrong, expected) => {
    const found = difference(sketchOf(right), sketchOf(wrong));
    expect(found && `${found.grade} ${found.path}`.trim()).toBe(expected);
  });

  test('keeps the wrong part, and is absurd where there is none', () => {
    expect(difference(sketch({}), sketch({ b: 2 })).wrong).toEqual(sketch(2));
    expect([null, 1].map((right) => difference(sketch(right), undefined).grade)).toEqual(['absurd', 'absurd']);
  });

  test.each([
    ['a'.repeat(50), `"${'a'.repeat(50)}"`],
    [`${'a'.repeat(26)}${'b'.repeat(25)}`, `"${'a'.repeat(24)}…${'b'.repeat(24)}"`],
    [[], '[]'],
    [[1, 2], 'a list of 2'],
    [{}, '{}'],
    [{ a: 1 }, 'another object'],
    [new Date(0), '1970-01-01T00:00:00.000Z'],
    [new Date(NaN), 'an invalid date'],
    [new Cart(), 'an instance of Cart'],
    [ELEMENT, 'an element'],
    [ERROR, 'the error "full"'],
    [() => {}, 'a function'],
    [null, 'null'],
  ])('shows %j as %s', (value, text) => {
    expect(shown(sketchOf(value))).toBe(text);
  });

  test('shows what is not there as missing', () => {
    expect(shown(undefined)).toBe('missing');
  });
});

describe('the assertion at which a test stopped', () => {
  const traceOf = (text) => ({
    sightings: text
      .split(', ')
      .map((one) => one.split(' '))
      .map(([assertion, state, turn = 0]) => ({ assertion, state, turn: Number(turn) })),
  });

  test.each([
    ['a open, b raised', 1],
    ['a open, b pending', 1],
    ['a open, b open, c passed', 1],
    ['a open, a passed', -1],
    ['a passed', -1],
  ])('in %s is number %i', (text, index) => {
    const trace = traceOf(text);
    expect(culprits(trace, traceOf('z passed'))).toEqual(index < 0 ? [] : [trace.sightings[index]]);
  });

  test('are all that are known to have failed, but for those that always do', () => {
    const trace = traceOf('a failed, b failed, c failed, d open');
    expect(culprits(trace, traceOf('a passed, b failed')).map(({ assertion }) => assertion)).toEqual(['a', 'c']);
  });

  test.each([
    [['crash', 'borrowed'], 'borrowed'],
    [['borrowed', 'blunt', 'crash'], 'blunt'],
    [['blunt', 'sharp'], 'sharp'],
  ])('of %j, the strongest counts', (kinds, strongest) => {
    const assertions = {
      sharp: { form: 'exact' },
      blunt: { form: 'loose' },
      borrowed: { form: 'exact', within: 'tear-down' },
    };
    const trace = (state, value) => ({
      sightings: kinds.map((assertion) => ({ assertion, state, values: [sketch(value)] })),
    });
    expect(
      objectionIn({ kind: 'crash' }, trace('failed', null), trace('passed', 1), (kind) => assertions[kind]).kind,
    ).toBe(strongest);
  });

  test('is compared with the same run of it, or else the last that passed', () => {
    const usual = traceOf('a passed 0, a passed 1, a passed 2, a open 3, b passed 3');
    expect([0, 3].map((turn) => usual.sightings.indexOf(counterpart({ assertion: 'a', turn }, usual)))).toEqual([0, 2]);
  });
});

describe('a failure', () => {
  /** The assertion saw `right` with no mutant on, if it ran then, and now `wrong`. */
  function objection(
    form,
    right,
    wrong,
    { kind = 'assertion', message = '', state = 'open', was = 'passed', ...more } = {},
  ) {
    const assertion = { number: 3, form, operands: wrong, ...more };
    const trace = (values, how) => ({
      sightings: values ? [{ assertion: 3, turn: 2, state: how, values: values.map(sketchOf) }] : [],
    });
    const found = objectionIn({ kind, message }, trace(wrong, state), trace(right, was), (number) =>
      number === 3 && !more.foreign ? assertion : undefined,
    );
    const nudges = found.worthNudging?.map((one) => ` nudge ${Object.values(one)}`).join('') ?? '';
    return `${found.kind}${found.assertion?.number === 3 ? ' here' : ''}${found.changed ? ` at ${found.changed.operand}` : ''}${nudges}`;
  }
  const CRASH = { kind: 'crash' };

  test.each([
    ['exact', [5], [undefined], {}, 'sharp here at 0'],
    ['loose', [5], [6], {}, 'sharp here at 0'],
    ['loose', [5], [5], {}, 'sharp here'],
    ['loose', [5], [50], {}, 'blunt here at 0 nudge 3,2,0'],
    ['loose', [5, 1], [6, undefined], {}, 'blunt here at 1 nudge 3,2,0 nudge 3,2,1'],
    ['relation', [5, 9], [50, 9], {}, 'sharp here at 0'],
    ['relation', [5, 9], [NaN, 9], {}, 'blunt here at 0 nudge 3,2,0'],
    ['relation', [5, 9], [NaN, NaN], {}, 'sharp here at 0'],
    ['loose', [5, 9], [NaN, NaN], {}, 'blunt here at 0 nudge 3,2,0 nudge 3,2,1'],
    ['exact', [5, 5], [NaN, NaN], {}, 'crash'],
    ['relation', [5, 5], [NaN, NaN], {}, 'crash'],
    ['exact', [5, 5], [6, 5], {}, 'sharp here at 0'],
    ['exact', [5, 5], [5, 5], {}, 'sharp here'],
    ['exact', [[5], [5]], [[6], [6]], {}, 'sharp here at 0'],
    ['loose', [[1, 2], 2], [[1, 2], 3], {}, 'blunt here at 1'],
    ['loose', [[1, 2], 2], [[1, 3], 1], {}, 'sharp here at 0'],
    ['loose', [2, [1, 2]], [3, [1, 3]], {}, 'sharp here at 0'],
    ['loose', [[2], 2], [[2], 3], {}, 'sharp here at 1'],
    ['loose', [[1, 4], 2], [[1, 4], 3], {}, 'sharp here at 1'],
    ['loose', [{ a: 1, b: 2 }, 2], [{ a: 1, b: 2 }, 3], {}, 'sharp here at 1'],
    ['loose', [[[1], [2]], [2]], [[[1], [2]], [3]], {}, 'sharp here at 1'],
    ['exact', [5], [], {}, 'crash'],
    ['query', [], [], {}, 'sharp here'],
    ['exact', [5], [6], { kind: 'timeout' }, 'crash'],
    ['exact', [5], [6], { foreign: true }, 'crash'],
    ['exact', [5], [6], { within: 'set-up' }, 'crash'],
    ['exact', [5], [6], { within: 'tear-down' }, 'borrowed here'],
    ['exact', [5], [], { within: 'tear-down' }, 'crash'],
    ['exact', [5], undefined, {}, 'sharp'],
    ['exact', [5], undefined, CRASH, 'crash'],
    ['exact', [5], [6], CRASH, 'crash here nudge 3,2,0'],
    ['exact', [5], [5], CRASH, 'crash here'],
    ['exact', [5], [undefined], CRASH, 'blunt here at 0 nudge 3,2,0'],
    ['exact', [5], [undefined], { ...CRASH, state: 'pending' }, 'crash'],
    ['exact', undefined, [6], CRASH, 'crash'],
    ['query', [], [], { ...CRASH, message: 'Error: expected 200' }, 'sharp here'],
    ['query', [], [], { ...CRASH, message: 'expected 200' }, 'sharp here'],
    ['query', [], [], { ...CRASH, message: 'unexpected end' }, 'crash here'],
    ['exact', [], [], { ...CRASH, message: 'expected 200' }, 'crash here'],
    ['objection', [5], [6], { ...CRASH, state: 'raised' }, 'sharp here at 0'],
    ['objection', [5], [6], { ...CRASH, state: 'raised', was: 'raised' }, 'crash'],
    ['objection', undefined, [], { state: 'raised' }, 'sharp here'],
    ['objection', undefined, [], { within: 'catch' }, 'crash'],
    ['exact', undefined, [6], {}, 'crash'],
    ['no-throw', [undefined], [], { message: 'Too heavy.' }, 'sharp here'],
    ['no-throw', [undefined], [], { message: 'x is not a function' }, 'crash'],
    ['no-throw', [5], [], {}, 'crash'],
    ['no-throw', [5, undefined, 5], [5], {}, 'sharp here'],
    ['no-throw', [5, undefined], [5, 5], CRASH, 'sharp here'],
    ['no-throw', [5], [], { refusal: true }, 'sharp here'],
    ['no-throw', [5], [], { refusal: true, ...CRASH }, 'crash'],
    ['no-throw', undefined, [], { refusal: true }, 'sharp here'],
    ['query', [], [], { kind: 'timeout', patient: true }, 'sharp here'],
    ['query', [], [], { kind: 'timeout', patient: true, within: 'set-up' }, 'crash'],
    ['query', [], undefined, { kind: 'timeout', patient: true }, 'crash'],
    ['no-throw', [], [], {}, 'crash'],
    ['no-throw', undefined, [], {}, 'crash'],
  ])('of a %s assertion that saw %j and now %j, with %j, is: %s', (form, right, wrong, more, expected) => {
    expect(objection(form, right, wrong, more)).toBe(expected);
  });

  test.each([
    ['error', 'sharp'],
    ['value error', 'sharp'],
    ['error other', 'sharp'],
    ['error value', 'crash'],
    ['error other value', 'crash'],
    ['value', 'crash'],
  ])('of a check for an error counts only if it guards no later assertion (%s: %s)', (usual, kind) => {
    const own = (name) => ({ number: name, form: name === 'value' ? 'exact' : 'no-throw', refusal: true });
    const trace = (names, state) => ({ sightings: names.split(' ').map((assertion) => ({ assertion, state })) });
    const failure = { kind: 'assertion', message: 'It is too heavy.' };
    expect(objectionIn(failure, trace('error', 'failed'), trace(usual, 'passed'), own).kind).toBe(kind);
  });
});
