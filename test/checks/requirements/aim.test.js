import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { aim } from '../../../src/checks/requirements/aim.ts';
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

  test('any wording and any integer form agree exactly when they part the same numbers, and the correction mends the rest', () => {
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
    fc.assert(property, { seed: 6, numRuns: 300 });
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
