import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { names, readLimits } from '../../../src/checks/requirements/limits.ts';

const shown = ({ side, inclusive, value }) => `${side === 'above' ? '>' : '<'}${inclusive ? '=' : ''}${value}`;
const read = (sentence) => readLimits(sentence).limits.map(shown).join(' ');

test.each([
  ['A parcel weighing more than 30 kg is refused.', '>30'],
  ['Postage is free on orders of $50.00 or more.', '>=50'],
  ['Anything under 2 cm thick travels as a letter.', '<2'],
  ['A value over $1,000 needs a signature.', '>1000'],
  ['A line may hold no more than 35 characters.', '<=35'],
  ['A sender with at least ten parcels pays nothing.', '>=10'],
  ['Any hour between 8 and 18, both included.', '>=8 <=18'],
  ['A name has between three and twenty-four letters (inclusive).', '>=3 <=24'],
  ['A rate strictly between 0 and 1.', '>0 <1'],
  ['Children aged 5 to 12 inclusive pay half.', '>=5 <=12'],
  ['Ratings run from 1 through 5.', '>=1 <=5'],
  ['More than 5 guests, children included, pay extra.', '>5'],
  ['Those between the age of 8 and 18, both included.', '>=8 <=18'],
  ['It holds over 5 inclusive', '>=5'],
  ['A van carries up to 120 parcels.', '<=120'],
  ['Up to but not including 120 parcels.', '<120'],
  ['On duty for 9 hours or more.', '>=9'],
  ['Three or more wrong codes block it.', '>=3'],
  ['Guests 65 years of age or older ride free.', '>=65'],
  ['Guests aged 12 and under ride free.', '<=12'],
  ['Storage is charged from day 4.', '>=4'],
  ['Storage is charged from the fourth day.', '>=4'],
  ['A side that exceeds 60cm is too long.', '>60'],
  ['The total must not exceed two thousand five hundred euros.', '<=2500'],
  ['A claim made within 14 days.', '<=14'],
  ['A reset link older than an hour is refused.', '>1'],
  ['A score greater than or equal to 0.75 passes.', '>=0.75'],
  ['The maximum length is 280 characters.', '<=280'],
  ['The alarm sounds below -18 °C.', '<-18'],
  ['Accounts with 10k+ followers are checked.', '>=10000'],
  ['Loans over 1.5 million need the board.', '>1500000'],
  ['Over 5 kg and under 20 kg goes by van.', '>5 <20'],
  ['Under-18s need a guardian.', '<18'],
  ['Between 1 and 5 stars, both ends allowed.', '>=1 <=5'],
  ['At least 8 and at most 64 characters.', '>=8 <=64'],
  ['Orders of 100 € or more get 10% off.', '>=100'],
])('"%s" states %s', (sentence, limits) => {
  expect(read(sentence)).toBe(limits);
});

test.each([
  'Bookings run between 8 and 18.',
  'The account locks after 3 attempts.',
  'A parcel of about 30 kg needs two people.',
  'A claim over 1.000 euros is checked.',
  'The desk is open until 17:30.',
])('unclear wording is never guessed at: "%s"', (sentence) => {
  const { limits, unclear } = readLimits(sentence);
  expect(limits).toEqual([]);
  expect(unclear).not.toEqual([]);
});

test('a limit keeps its own words and its unit', () => {
  expect(readLimits('It is refused at more than\n30 kg, always.').limits).toEqual([
    { phrase: 'more than 30 kg', value: 30, unit: 'kg', side: 'above', inclusive: false },
  ]);
});

test('"more than" and "at most" share out every value between them, however the number is written', async () => {
  const property = fc.property(fc.nat(5e6), fc.integer({ min: -1, max: 1 }), fc.boolean(), (limit, step, grouped) => {
    const number = grouped ? limit.toLocaleString('en') : limit;
    const [more, most] = ['more than', 'at most'].map((words) => readLimits(`${words} ${number} items`).limits[0]);
    expect([names(more, limit + step), names(most, limit + step)]).toEqual([step > 0, step <= 0]);
  });
  await fc.assert(property, { seed: 6 });
});
