import { expect, test } from 'vitest';
import { Digester } from '../../src/probe/inquest/digest.ts';
import { IN_FULL, showCall } from '../../src/probe/inquest/show.ts';
import { nearMiss } from '../../src/probe/near-miss.ts';
import { sketch } from '../../src/probe/sketch.ts';

const digest = (value) => new Digester(10).of(value);

test.each([
  ['Instant', '2030-01-31T10:00:00Z', '2030-01-31T10:00:00.001Z'],
  ['PlainDate', '2030-01-31', '2030-02-01'],
  ['PlainTime', '10:00:00', '10:00:00.001'],
  ['PlainYearMonth', '2030-12', '2031-01'],
  ['PlainMonthDay', '01-31', '01-30'],
  ['Duration', '-P1M', '-P2M'],
  ['Duration', 'PT0S', 'PT0.001S'],
])('a Temporal.%s of %s has the near miss %s, and is told from it', (kind, text, near) => {
  const [value, same] = [Temporal[kind].from(text), Temporal[kind].from(text)];
  const miss = nearMiss(value, 1, false);
  expect(`${miss}`).toBe(near);
  for (const view of [digest, sketch]) {
    expect(view(same)).toEqual(view(value));
    expect(view(miss)).not.toEqual(view(value));
  }
});

test('a call is shown with the source text of its Temporal values', () => {
  expect(showCall('due', [new Temporal.PlainDate(2030, 1, 31)], IN_FULL)).toBe(
    'due(Temporal.PlainDate.from("2030-01-31"))',
  );
});
