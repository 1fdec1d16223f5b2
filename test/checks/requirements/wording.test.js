import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readLimits } from '../../../src/checks/requirements/limits.ts';
import { conversions, measureNamed, quantitiesIn } from '../../../src/checks/requirements/quantities.ts';
import { kinship, stemsOf } from '../../../src/checks/requirements/words.ts';

describe('numbers', () => {
  const read = (sentence) =>
    quantitiesIn(sentence)
      .map(
        ({ start, end, value, unit = '', ambiguous }) =>
          `${sentence.slice(start, end)}=${value}${ambiguous ? '?' : ''}${unit}`,
      )
      .join(' | ');

  test.each([
    ['1,234,567.89', 1234567.89],
    ["1'000", 1000],
    ['10_000', 10000],
    ['10 000', 10000],
    ['10\u202F000', 10000],
    ['2,5', 2.5],
    ['1,2345', 1.2345],
    ['0.125', 0.125],
    ['1234.567', 1234.567],
    ['1.2345', 1.2345],
    ['17:00', 17],
    ['-5', -5],
    ['−5', -5],
    ['minus five', -5],
    ['10K', 10000],
    ['2 dozen', 24],
    ['3 Billion', 3e9],
    ['21st', 21],
    ['2nd', 2],
    ['3rd', 3],
    ['4th', 4],
    ['12am', 0],
    ['9 a.m', 9],
    ['12 pm', 12],
    ['5PM', 17],
    ['zero', 0],
    ['Nineteen', 19],
    ['ninety nine', 99],
    ['twenty-one', 21],
    ['a hundred', 100],
    ['a dozen', 12],
    ['three hundred and five', 305],
    ['one million two hundred thousand six', 1200006],
    ['two thousand', 2000],
  ])('%s is %d', (text, value) => {
    expect(read(`at ${text}.`)).toBe(`${text}=${value}`);
  });

  test.each([
    ['1.000 or 123.456 or 17:30 or 1:00:30', '1.000=1? | 123.456=123.456? | 17:30=17? | 1:00:30=1?'],
    ['the twelfth day, first class', 'twelfth day=12day'],
    ['more than once or at most twice, but twice', 'once=1 | twice=2'],
    ['within an hour or a day, up to a week', 'an hour=1hour | a week=1week'],
    ['someone tents v2 a_1 1.2.3', '1.2.3=1.2?'],
    ['twenty-zero or twenty-ten', 'twenty-zero=20zero | twenty-ten=20ten'],
    ['the 30 second rule, the 1-twenty', '30 second=30second | 1-twenty=1twenty'],
    ['5-10 or 5%-10%', '5=5 | 10=10 | 5%=5% | 10%=10%'],
    ['$5 notes, US$ 6, EUR 7, CHF8, 9 €', '$5=5$ | US$ 6=6$ | EUR 7=7$ | CHF8=8$ | 9 €=9$'],
    ['5 per cent, 6°C, 7-Day, 8\u00A0KG bags', '5 per cent=5% | 6°C=6°c | 7-Day=7day | 8\u00A0KG=8kg'],
    ['three wrong codes, 4 Items cost, 5 big ones', 'three wrong codes=3codes | 4 Items=4items | 5 big ones=5ones'],
    ['3 point less, 4 ox carts, 5 item is, 6 red classy', '3 point=3point | 4 ox=4ox | 5 item=5item | 6 red=6red'],
    ['3 and others, 4 onward, 5 upward, 6 orders, 7 cat', '3=3 | 4=4 | 5=5 | 6 orders=6orders | 7 cat=7cat'],
    ['3 seat, with others', '3 seat=3seat'],
    ['3 small red bags', '3 small=3small'],
  ])('"%s" holds %s', (sentence, expected) => {
    expect(read(sentence)).toBe(expected);
  });

  test('any whole number is read back from its words', async () => {
    const small =
      'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
        ' ',
      );
    const tens = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
    function words(n) {
      const [size, name] =
        [
          [1e6, 'million'],
          [1e3, 'thousand'],
          [100, 'hundred'],
        ].find(([least]) => n >= least) ?? [];
      if (size) return `${words(Math.floor(n / size))} ${name}${n % size ? ` ${words(n % size)}` : ''}`;
      return n < 20 ? small[n] : tens[Math.floor(n / 10) - 2] + (n % 10 ? `-${small[n % 10]}` : '');
    }
    const property = fc.property(fc.nat(999_999_999), (n) => {
      expect(quantitiesIn(words(n)).map(({ value }) => value)).toEqual([n]);
    });
    await fc.assert(property, { seed: 6, numRuns: 40, endOnFailure: true });
  });
});

describe('units', () => {
  test.each([
    ['ms', 'milliseconds millis'],
    ['s', 'seconds sec s'],
    ['minute', 'mins'],
    ['hour', 'h hrs'],
    ['cent', 'pence penny p'],
    ['$', 'dollars euro usd pounds'],
    ['%', 'percent'],
    ['mg', 'milligrams'],
    ['g', 'grams gramme'],
    ['kg', 'kilos kilogram'],
    ['oz', 'ounces'],
    ['mm', 'millimetres'],
    ['cm', 'centimeters'],
    ['m', 'metres'],
    ['km', 'kilometres'],
    ['ml', 'millilitres'],
    ['l', 'liters'],
    ['kb', 'kib'],
    ['mb', 'megabytes'],
    ['gb', 'gib'],
    [undefined, 'parcels skg'],
  ])('%s is spelled %s', (unit, words) => {
    expect(new Set(words.split(' ').map(measureNamed))).toEqual(new Set([unit]));
  });

  test.each([
    ['weeks', { ms: 604_800_000, s: 604_800, minute: 10_080, hour: 168, day: 7 }],
    ['year', { month: 12 }],
    ['$', { cent: 100 }],
    ['%', { fraction: 0.01, point: 100 }],
    ['tonne', { mg: 1e9, g: 1e6, kg: 1e3 }],
    ['lb', { oz: 16 }],
    ['km', { mm: 1e6, cm: 1e5, m: 1e3 }],
    ['l', { ml: 1e3 }],
    ['parcels', {}],
    [undefined, {}],
  ])('one of %s is %j', (unit, factors) => {
    expect(Object.fromEntries(conversions(unit).map((other) => [other.unit, other.factor]))).toEqual(factors);
  });

  test('a gigabyte has two sizes', () => {
    expect(conversions('gb').map(({ factor }) => factor)).toEqual([1e9, 1e6, 1e3, 2 ** 30, 2 ** 20, 2 ** 10]);
  });
});

describe('limits', () => {
  const shown = ({ side, inclusive, value }) => `${side === 'above' ? '>' : '<'}${inclusive ? '=' : ''}${value}`;
  function read(sentence) {
    const { limits, unclear } = readLimits(sentence);
    return [...limits.map(shown), ...unclear.map(({ value }) => `?${value}`)].join(' ');
  }
  const phrasesOf = (sentence) =>
    Object.values(readLimits(sentence))
      .flat()
      .map(({ phrase }) => phrase);

  test.each([
    ['>5', ['> 5', 'more items than 5', 'in excess of 5', 'exceeds the limit of 5', 'at least 5, exclusive']],
    [
      '>=5',
      [
        '>= 5',
        '≥5',
        'on or after 5',
        'reaches or exceeds 5',
        'no fewer than 5',
        "can't drop below 5",
        'minimum age of 5',
        'starting at 5',
        'from the age of 5',
        '5 minimum',
        '5 and up',
        '5 onwards',
        '5 at least',
        'over 5 (inclusive)',
        'at least 5 or more',
      ],
    ],
    ['<5', ['<5', 'fewer than 5', 'short of 5', 'before day 5', 'up to 5 exclusive', 'up to, excluding 5']],
    [
      '<=5',
      [
        '<= 5',
        '≤ 5',
        'until and including 5',
        'less than or equal to 5',
        'on or before 5',
        'never go over 5',
        'capped at 5',
        'max. 5',
        '5 max',
        '5 or fewer',
        '5 at the most',
      ],
    ],
    [
      '>=1 <=5',
      [
        '1 thru 5',
        'From 1 Up To 5',
        '1–5, inclusive',
        'between the ages of 1 and 5, including both',
        'from day 1 to day 5 (inclusive)',
        '1 to 5, with both ends counted',
        'between 1 star and 5 stars inclusive',
      ],
    ],
    [
      '>1 <5',
      ['Strictly between 1 and 5', 'between 1 and 5, exclusive', '1 to 5, both excluded', '1 to 5, neither included'],
    ],
    ['>=1 <5', ['from 1 to 5, exclusive', '1 until 5 (not included)']],
    ['>=1 ?5', ['from 1 to 5', '1 - 5']],
    ['?1 ?5', ['between 1 and 5']],
    ['?5', ['over 5 and above']],
  ])('%s can be said in many ways, each of which is quoted whole', (expected, phrases) => {
    const sentences = phrases.map((phrase) => `Yes:  ${phrase}; no.`);
    expect(sentences.map((sentence) => [read(sentence), ...new Set(phrasesOf(sentence))])).toEqual(
      phrases.map((phrase) => [expected, phrase]),
    );
  });

  test.each([
    ['1 and 5', '?1 ?5'],
    ['between 1 to 5', '?1 ?5'],
    ['from 5 to 5', '>=5 ?5'],
    ['from 5 to 1', '>=5 ?1'],
    ['over 1 to 5', '>1 ?5'],
    ['between floors, 1 and 5 inclusive', '?1 ?5'],
    ['1 big red van to 5', '?1 ?5'],
    ['1 to the 5', '?1 ?5'],
    ['a turnover 5', '?5'],
    ['before 5', '?5'],
    ['5 kg and under 2 m', '<2 ?5'],
    ['5 or more than that', '?5'],
    ['5 kg or more, 2 m', '>=5 ?2'],
    ['over 5, tax included', '>5'],
    ['up to $5, exclusive of tax', '<=5'],
    ['5, inclusive', '?5'],
    ['over 1.000', '?1'],
  ])('"%s" is read as %s', (sentence, expected) => {
    expect(read(sentence)).toBe(expected);
  });

  test('the ends of a range share their unit, and are known as one range', () => {
    const { limits } = readLimits('Over 9, from $1 through 5, or 2 through 3 kg, or 4 g through 6 kg.');
    expect(limits.map(({ unit, range }) => `${unit} ${range}`)).toEqual([
      'undefined undefined',
      '$ 1',
      '$ 1',
      'kg 3',
      'kg 3',
      'g 5',
      'kg 5',
    ]);
  });
});

describe('words', () => {
  test.each([
    ['The invitations expired', ['invit', 'expir']],
    ['isLockedOut(user_id)', ['lock', 'out', 'user']],
    ['copies copied copy', ['cop']],
    ['deletion deletes, uses', ['delet', 'use']],
    ['$ 5 and €6 for 2 kilos, in ms', ['$', 'kg', 'ms']],
    ['sessions cost $x', ['sess', 'cost']],
    ['1 + 2', []],
  ])('"%s" has the stems %j', (text, stems) => {
    expect(stemsOf(text)).toEqual(stems);
  });

  test.each([
    [{ ownWords: 'admin' }, 1, 2],
    [{ ownWords: 'lockout' }, 1, 2],
    [{ ownWords: 'adm carpet unlock' }, 0, 0],
    [{ ownWords: 'car other', isPresenceCheck: true }, 0.5, 1],
    [{ ownWords: 'car', branchWords: 'lock car' }, 2, 3],
    [{ symbol: 'Car.lock' }, 0, 2],
  ])('a decision with %j shares %d of its own with a rule, and %d in all', (decision, own, total) => {
    const stems = stemsOf('An administrator locks a car.');
    expect(kinship(stems, { ownWords: '', branchWords: '', symbol: '', ...decision })).toEqual({ own, total });
  });
});
