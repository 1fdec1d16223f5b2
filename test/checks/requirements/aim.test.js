import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { aim } from '../../../src/checks/requirements/aim.ts';
import { fitOf } from '../../../src/checks/requirements/boundary.ts';
import { applyPatch } from '../../../src/model/mutant.ts';
import { codebaseFrom } from './in-memory.js';

const OTHER_FILES = {
  'limits.ts': `export const MAX_KG = 30; export const LIMITS = Object.freeze({ weight: { max: 30 } });
    export enum Plan { Seats = 5 } export const DAY = 24 * 60 * 60 * 1000;`,
  'index.ts': "export * from './limits.js';",
  'legacy.js': 'const MAX_KG = 30; module.exports = { MAX_KG };',
};

/** Aims at code whose every decision the tests reach, but for those that `missed` matches. */
function aimAt(rule, code, missed = /^$/) {
  const all = codebaseFrom({ ...OTHER_FILES, 'a.ts': code }).chart('a.ts').decisions;
  const [reached, nearby] = [false, true].map((side) => all.filter(({ label }) => missed.test(label) === side));
  return aim(rule, { reached, nearby, all });
}

const outcomes = (rule, code) =>
  aimAt(rule, code)
    .limits.map(({ agreement }) => agreement.outcome)
    .join(' ');
const targets = (...given) => aimAt(...given).targets.map(({ decision, values }) => `${decision.label} -> ${values}`);

describe('the rule against the code', () => {
  const HEAVY = 'A parcel weighing more than 30 kg is refused.';

  test.each([
    ['a literal', HEAVY, 'const f = (w) => w OP 30;'],
    ['a negation', HEAVY, 'const f = (w) => !(w OP 30);'],
    ['a local constant', HEAVY, 'function f(w) { const most = 30; return w OP most; }'],
    ['an import', HEAVY, "import { MAX_KG as MOST } from './limits.js'; const f = (w) => w OP MOST;"],
    [
      'a barrel and a frozen object',
      HEAVY,
      "import * as all from './index'; const f = (w) => w OP all.LIMITS.weight.max;",
    ],
    ['require', HEAVY, "const { MAX_KG } = require('./legacy'); const f = (w) => w OP MAX_KG;"],
    ['a field', HEAVY, 'class Scale { #most = 30; f(w) { return w OP this.#most; } }'],
    ['a static field', HEAVY, 'class Scale { static MOST = 30; f(w) { return w OP Scale.MOST; } }'],
    [
      'a constructor',
      HEAVY,
      'class Scale { constructor(most = 30) { this.most = most; } f(w) { return w OP this.most; } }',
    ],
    ['a default', HEAVY, 'const f = (w = 0, { most = 30 } = {}) => w OP most;'],
    [
      'a table',
      HEAVY,
      'const BANDS = [{ from: 30 }, { from: 5 }]; const f = (w) => BANDS.find((band) => w OP band.from);',
    ],
    ['a difference', HEAVY, 'const f = (w) => w - 30 OP 0;'],
    ['grams', HEAVY, 'const f = (grams) => grams OP 30_000;'],
    ['an enum', 'Teams of more than five pay.', "import { Plan } from './limits'; const f = (n) => n OP Plan.Seats;"],
    ['cents', 'Orders over $49.50 ship free.', 'const f = (cents) => cents OP 4950;'],
    ['a fraction', 'A discount above 15% needs approval.', 'const f = (rate) => rate OP 0.15;'],
    ['bytes', 'An upload larger than 5 MB is refused.', 'const f = (size) => size OP 5 * 1024 * 1024;'],
    [
      'a deadline',
      'An invitation older than 7 days is rejected.',
      "import { DAY } from './limits'; const f = (now, sent) => now OP sent + 7 * DAY;",
    ],
  ])('the limit is found through %s', (_, rule, code) => {
    expect(['>', '>='].map((operator) => outcomes(rule, code.replace('OP', operator)))).toEqual([
      'agrees',
      'contradicted',
    ]);
  });

  test('any wording and any integer form agree exactly when they part the same numbers, and the correction mends the rest', async () => {
    const wordings = {
      'more than': (n, at) => n > at,
      'at least': (n, at) => n >= at,
      under: (n, at) => n < at,
      'up to': (n, at) => n <= at,
    };
    const forms = [
      fc.constantFrom(...Object.keys(wordings)),
      fc.integer({ min: 3, max: 900 }),
      fc.integer({ min: -1, max: 1 }),
      fc.constantFrom('<', '<=', '>', '>='),
      fc.boolean(),
    ];
    const property = fc.property(...forms, (words, limit, offset, operator, swapped) => {
      const code = `(points) => ${swapped ? `${limit + offset} ${operator} points` : `points ${operator} ${limit + offset}`}`;
      const partsAlike = (text) => {
        const run = new Function(`return ${text}`)();
        return (
          new Set([-3, -2, -1, 0, 1, 2, 3].map((step) => run(limit + step) === wordings[words](limit + step, limit)))
            .size === 1
        );
      };
      const [{ agreement }] = aimAt(`It applies to ${words} ${limit} points.`, code).limits;
      expect(agreement.outcome).toBe(partsAlike(code) ? 'agrees' : 'contradicted');
      if (agreement.correction) expect(partsAlike(applyPatch(code, agreement.correction))).toBe(true);
    });
    await fc.assert(property, { seed: 6, numRuns: 300 });
  });

  test('a guard before an addition counts the item that is being added', () => {
    const rule = 'A customer can attach up to six photos.';
    const code = (operator) =>
      `function attach(photos, one) { if (photos.length ${operator} 6) throw new Error(); photos.push(one); }`;
    expect([outcomes(rule, code('>=')), outcomes(rule, code('>'))]).toEqual(['agrees', 'contradicted']);
  });

  test.each([
    ['a loop that counts from 0', 'A call is tried up to 3 times.', 'for (let n = 0; n < 3; n++) call();'],
    ['a question about room', 'A lift takes at most 8 people.', 'const isFull = (people) => people >= 8;'],
    ['a range with open ends', 'Bookings run between 8 and 18.', 'const f = (hour) => hour > 8;'],
    ['a number that the code lacks', HEAVY, 'const f = (weight, most) => weight >= most;'],
    [
      'a constant that is assigned to',
      HEAVY,
      'let most = 30; const set = (n) => (most = n); const f = (w) => w >= most;',
    ],
    ['a name that hides the constant', HEAVY, 'const most = 30; const f = (w, most) => w >= most;'],
    ['two comparisons that differ', HEAVY, 'const f = (a) => a > 30; const g = (b) => b >= 30;'],
    [
      'a small number in unrelated code',
      'An order needs at least 2 items.',
      'const f = (parts, n) => parts.length > 2 || n > 50;',
    ],
  ])('%s is not checked', (_, rule, code) => {
    expect(new Set(outcomes(rule, code).split(' '))).toEqual(new Set(['not-checked']));
  });

  test('a question about room is no excuse where nothing is counted one by one', () => {
    expect(outcomes('A file of up to 10 MB is taken.', 'const canUpload = (megabytes) => megabytes < 10;')).toBe(
      'contradicted',
    );
  });

  test("of two comparisons with the rule's number, its words choose", () => {
    expect(outcomes(HEAVY, 'const f = (p) => p.days >= 30 || p.weightKg > 30;')).toBe('agrees');
  });
});

describe('finding controls', () => {
  const REMOVE = `function removeDocument(user, doc) {
    if (!doc) throw new Error('not found');
    if (user.role !== 'admin') throw new Error('forbidden');
    if (doc.locked) return false;
  }`;

  test('a guard is taken away, and any other decision is forced both ways', () => {
    expect(targets('Only an administrator may remove a document.', REMOVE)).toEqual(["user.role !== 'admin' -> false"]);
    expect(targets('Members get a discount.', 'const f = (c) => (c.isMember ? 9 : 10);')).toEqual([
      'c.isMember -> false,true',
    ]);
  });

  test('a guard is followed through negation and callbacks', () => {
    const code = "function f(lines) { if (!lines.every((line) => line.length <= 35)) throw new Error('long'); }";
    expect(targets('A line holds at most 35 characters.', code)).toEqual(['line.length <= 35 -> true']);
  });

  test('the decision that the rule speaks of is chosen even if the tests stop short of it', () => {
    expect(targets('A locked document stays.', REMOVE, /locked/)).toEqual(['doc.locked -> false']);
  });

  test('a rule that shares nothing with the code gets no control', () => {
    expect(targets('Every change is written to the audit log.', REMOVE)).toEqual([]);
  });

  test('a rule that fits two conditions equally gets no control', () => {
    expect(targets('Gifts are wrapped.', 'function f(a, b) { if (a.gift) one(); if (b.gift) two(); }')).toEqual([]);
  });
});

test.each([
  [30, 'kg', [5, 29, 30_000], { constant: 30_000, factor: 1000, step: 1, exact: true }],
  [2.5, undefined, [2.5], { constant: 2.5, factor: 1, step: 0.1, exact: true }],
  [50, '$', [49.99], { constant: 49.99, factor: 1, step: 0.01, exact: false }],
  [15, '%', [0.16], { constant: 0.16, factor: 0.01, step: 0.01, exact: false }],
  [12.5, '%', [0.126], { constant: 0.126, factor: 0.01, step: 0.001, exact: false }],
  [7, 'days', [144], { constant: 144, factor: 24, step: 24, exact: false }],
  [500, 'g', [0.6], undefined],
  [1.5, 'days', [60], undefined],
  [1, 'days', [0], { constant: 0, factor: 1, step: 1, exact: false }],
  [30, 'kg', [32], undefined],
])('%d %s stands in %j as %j', (value, unit, constants, fit) => {
  expect(fitOf({ value, unit }, constants)).toEqual(fit);
});

describe('a contradiction', () => {
  test.each([
    ['Over 30 kg.', 'g >= 30000', 30, 'lesser', 'g > 30000'],
    ['At least 30 kg.', 'w > 30', 30, 'greater', 'w >= 30'],
    ['Over 30 kg.', 'w > 31', 31, 'greater', 'w >= 31'],
    ['Over 30 kg.', 'w >= 29', 30, 'lesser', 'w >= 31'],
    ['At least 30 kg.', 'w >= 29', 29, 'lesser', 'w > 29'],
    ['At least 30 kg.', 'w > 31', 30, 'greater', 'w > 29'],
    ['Over 7%.', 'w >= 0.07', 7, 'lesser', 'w > 0.07'],
    ['Over 0.3 kg.', 'w > 0.2', 0.3, 'lesser', 'w > 0.3'],
  ])('of "%s" by `%s` shows at %d, which the rule puts with the %s', (rule, code, value, ruleSide, corrected) => {
    const [{ agreement }] = aimAt(rule, `(w, g) => ${code}`).limits;
    expect(agreement).toMatchObject({ value, ruleSide });
    expect(applyPatch(`(w, g) => ${code}`, agreement.correction)).toBe(`(w, g) => ${corrected}`);
  });

  const adding = (condition) =>
    `function add(all, one) { if (all.length ${condition}) throw new Error(); all.push(one); }`;
  test.each([
    ['A member with at most six loans may borrow.', adding('> 6'), 'not-checked'],
    ['Up to six loans are given if asked for.', adding('> 6'), 'contradicted'],
    ['Fewer than six loans are kept.', adding('>= 6'), 'not-checked'],
    ['At least six loans are kept.', adding('>= 6'), 'not-checked'],
    ['At least six loans are kept.', adding('> 6'), 'contradicted'],
    ['Up to six characters fit.', 'const isFull = (n) => n >= 6;', 'contradicted'],
    ['Up to six passwords fit.', 'const isFull = (n) => n >= 6;', 'not-checked'],
    ['Up to 6.', 'const isFull = (n) => n >= 6;', 'not-checked'],
    ['Up to 6 days.', 'for (let n = 0; n < 6; n++) call();', 'not-checked'],
    ['Up to 6 days.', 'for (let n = 0; n < 144; n++) call();', 'contradicted'],
    ['Up to 6.5.', 'for (let n = 0; n < 6.5; n++) call();', 'contradicted'],
  ])('is claimed only where no way of counting excuses it ("%s", %#)', (rule, code, outcome) => {
    expect(outcomes(rule, code)).toBe(outcome);
  });
});

describe('each number of a rule', () => {
  const told = (rule, code, missed) =>
    aimAt(rule, `const f = (a, b, c, d, items, weight, parcel) => [${code}];`, missed)
      .limits.map(
        ({ phrase, decision, agreement }) =>
          `${phrase}: ${decision?.label ?? '-'}: ${agreement.reason ?? agreement.outcome}`,
      )
      .join(' | ');
  const NONE = '-: Its tests reach no comparison with this number.';
  const OPEN = 'The wording does not say on which side the number itself lies.';

  test.each([
    ['Over 30.', 'a === 30', 'Over 30: a === 30: The code tests for equality, which has no sides.'],
    ['Over 30.', 'a === 30, b > 30', 'Over 30: b > 30: agrees'],
    ['Over 30.', 'a >= 31, b >= 30', 'Over 30: b >= 30: contradicted'],
    ['Weight over 30.', 'weight >= 31, b >= 30', 'over 30: weight >= 31: agrees'],
    ['Over 30.', 'a > 30, b >= 30', 'Over 30: a > 30: Several comparisons fit the rule equally well, and they differ.'],
    ['Over 30.', 'a > 30, b > 30, c > 30', 'Over 30: a > 30: agrees'],
    ['Over 30.', 'a > 30, b > 30, c > 30, d > 30', `Over 30: ${NONE}`],
    ['Over 2.', 'a > 2, b ? 1 : 0', 'Over 2: a > 2: agrees'],
    ['Over 2.', 'a > 2, b > 50', `Over 2: ${NONE}`],
    ['Over 3.', 'a > 3, b > 50', 'Over 3: a > 3: agrees'],
    ['Below -30.', 'a < -30, b > 50', 'Below -30: a < -30: agrees'],
    ['Over 2 items.', 'items > 2, b > 50', 'Over 2 items: items > 2: agrees'],
    ['A draft is over 2.', 'a > 2 ? draft() : 0, b > 50', 'over 2: a > 2: agrees'],
    ['The limit is 30', 'a > 30', `30: a > 30: ${OPEN}`],
    ['Over 9.', 'a >= 10, b > 50', `Over 9: ${NONE}`],
    ['Over 10.', 'a >= 11, b > 50', 'Over 10: a >= 11: agrees'],
    ['Over 2000 g.', 'a > 2, b > 50', `Over 2000 g: ${NONE}`],
    ['Over 500 g.', 'a > 0.5, b > 50', 'Over 500 g: a > 0.5: agrees'],
    ['Over 30 and under 31.', 'a > 30', `Over 30: a > 30: agrees | under 31: ${NONE}`],
    ['At most one.', 'a > 0', 'At most one: a > 0: The code compares with 0, which may be about something else.'],
    ['At least one.', 'a > 0', 'At least one: a > 0: agrees'],
    ['Over 0.', 'a >= 0', 'Over 0: a >= 0: contradicted'],
    ['After 30.', 'a > 31', `30: a > 31: ${OPEN}`],
    ['After 30.', 'a === 30', `30: a === 30: ${OPEN}`],
    ['After 30 days.', 'a === 31', ''],
    ['Over 30, after 50.', 'a > 30, b > 50', 'Over 30: a > 30: agrees'],
    ['Over 30, after 50.', 'b > 50', `Over 30: ${NONE} | 50: b > 50: ${OPEN}`],
    ['After 30, after 50.', 'a > 30, b > 50', `30: a > 30: ${OPEN} | 50: b > 50: ${OPEN}`],
    ['From 30 to 50.', 'a >= 30, b < 50', `From 30 to 50: a >= 30: agrees | From 30 to 50: b < 50: ${OPEN}`],
    ['30 to 50.', 'a', `30 to 50: ${NONE} | 30 to 50: -: ${OPEN}`],
  ])('"%s" finds its own in `%s`', (rule, code, expected) => {
    expect(told(rule, code)).toBe(expected);
  });

  test.each([
    ['weight > 30', 'nearby', 1],
    ['a > 30', 'nearby', 0],
    ['parcelWeight > 30', 'all', 1],
    ['weight > 30', 'all', 0],
    ['{ function parcel() { return weight > 30; } }', 'all', 1],
    ['parcelWeight > 31', 'all', 0],
  ])('needs words as well where the tests do not reach it (`%s` among %s)', (code, among, count) => {
    const decisions = codebaseFrom({ 'a.js': `const f = () => ${code};` }).chart('a.js').decisions;
    expect(
      aim('A parcel of weight over 30.', { reached: [], nearby: [], all: [], [among]: decisions }).targets,
    ).toHaveLength(count);
  });
});

test.each([
  ['It is tried up to 5 times.', 'let n; while (n < 5) n = next();', ['n < 5 -> false']],
  ['A load over 30 is refused.', 'function f(w) { if (w > 30) return false; }', ['w > 30 -> false,true']],
  ['After 30 it is refused.', 'function f(w) { if (w > 30) return false; }', ['w > 30 -> false,true']],
  [
    'A load over 30 is refused.',
    'function f(load, most) { if (load.x) go(); if (load > most) return false; }',
    ['load > most -> false,true'],
  ],
  ['Gifts are wrapped.', 'function f(gift) { while (gift.next) go(); }', []],
  ['Gifts are wrapped.', 'function wrapGift(a) { if (a.x === 1) go(); }', ['a.x === 1 -> false,true']],
  ['Gifts are wrapped.', 'function wrap(a) { if (a.x === 1) go(); }', []],
  ['Gifts are wrapped.', 'function wrapGift(a) { if (a === undefined) go(); }', []],
  ['Gifts are wrapped.', 'function wrapGift(a) { if (a.x === 1) go(); if (a.y === 1) go(); }', []],
  ['Gifts are wrapped.', 'function f(a) { if (a.x === 1) gift(); if (a.y === 1) go(); }', []],
])('"%s" is aimed by its words, and forced as its kind needs (%#)', (rule, code, expected) => {
  expect(targets(rule, code)).toEqual(expected);
});
