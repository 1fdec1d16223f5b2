import { quantitiesIn, type Quantity } from './quantities.ts';

/** A bound that a rule's sentence states. "More than 30 kg" names the values `above` 30, and not 30 itself. */
export interface Limit {
  /** The sentence's own words. */
  phrase: string;
  value: number;
  /** `$` for any currency, `%`, or the word beside the number. */
  unit?: string;
  /** Which values the phrase names. */
  side: 'above' | 'below';
  /** Whether it names the value itself. */
  inclusive: boolean;
  /** The two ends of one range share this number. */
  range?: number;
}

export interface Reading {
  limits: Limit[];
  /** Numbers of which the wording does not say on which side they lie, or that bound nothing. */
  unclear: { phrase: string; value: number; unit?: string }[];
}

type Bound = Pick<Limit, 'side' | 'inclusive'>;

const MORE: Bound = { side: 'above', inclusive: false };
const AT_LEAST: Bound = { side: 'above', inclusive: true };
const LESS: Bound = { side: 'below', inclusive: false };
const AT_MOST: Bound = { side: 'below', inclusive: true };

const UP =
  '(?:more|greater|higher|larger|bigger|longer|older|heavier|taller|wider|thicker|deeper|later|faster|farther|further|hotter|warmer|dearer)';
const DOWN =
  '(?:less|fewer|lower|smaller|shorter|younger|lighter|narrower|thinner|shallower|earlier|sooner|slower|closer|nearer|colder|cooler|cheaper|newer)';
const OVER = `(?:${UP}(?: \\p{L}+)? than|over|above|beyond|exceed(?:s|ed|ing)?|in excess of|surpass(?:es)?)`;
const UNDER = `(?:${DOWN}(?: \\p{L}+)? than|under|below|beneath|short of)`;
/** Words that may stand between a bound and its number: "from the age of 18", "exceeds the limit of 5". */
const FILLER =
  '(?: (?:the|a|an|its|their))?(?: (?:age|day|week|month|year|hour|level|total|limit|size|length|weight)(?: of)?)?';

/** The first that fits wins, so longer phrases come before those that they end with. */
const BEFORE = (
  [
    ['up to,? (?:but )?(?:not including|excluding)', LESS],
    ['(?:up to|until),? and including', AT_MOST],
    [
      `(?:${OVER} or (?:equals?(?: to)?|at|exactly)|(?:equals?(?: to)?|at|on|exactly|reach(?:es)?|meets?) or (?:${OVER}|after)|>=|≥)`,
      AT_LEAST,
    ],
    [
      `(?:${UNDER} or (?:equals?(?: to)?|at|exactly)|(?:equals?(?: to)?|at|on|exactly) or (?:${UNDER}|before)|<=|≤)`,
      AT_MOST,
    ],
    [`(?:no|not|never|cannot|\\p{L}+n['’]t)(?: be| go)? ${OVER}`, AT_MOST],
    [`(?:no|not|never|cannot|\\p{L}+n['’]t)(?: be| go| fall| drop)? ${UNDER}`, AT_LEAST],
    [`(?:${OVER}|>)`, MORE],
    [`(?:${UNDER}|<|before(?= (?:the )?(?:day|age|week|month|year|hour)))`, LESS],
    [
      '(?:at (?:the )?least|min(?:imum|\\.)?(?: \\p{L}+){0,3}? (?:of|is)|min(?:imum|\\.)?|reach(?:es|ed|ing)?|(?:start(?:s|ing)?|begin(?:s|ning)?) (?:at|on|from|with)|as of|from)',
      AT_LEAST,
    ],
    [
      '(?:at (?:the )?most|max(?:imum|\\.)?(?: \\p{L}+){0,3}? (?:of|is)|max(?:imum|\\.)?|up to|within|limited to|capped at)',
      AT_MOST,
    ],
  ] as const
).map(([words, bound]) => ({ pattern: new RegExp(`(?<![\\p{L}<>])${words}${FILLER}[ -]?$`, 'iu'), bound }));

/** A word that goes on to a number or a comparison of its own belongs to that, as in "5 kg and under 2 m". */
const ENDS = '\\b(?! than| to\\b| \\p{Sc}?\\d)';
const AFTER = (
  [
    [
      `(?:\\+|(?: \\p{L}+){0,3}? (?:(?:or|and) (?:${UP}|over|above|up|upwards?|beyond|after)|at least(?=[.,;]|$)|onwards?|upwards?)${ENDS})`,
      AT_LEAST,
    ],
    [`(?: \\p{L}+){0,3}? (?:(?:or|and) (?:${DOWN}|under|below|before)|at (?:the )?most)${ENDS}`, AT_MOST],
    [' minimum\\b', AT_LEAST],
    [' max(?:imum)?\\b', AT_MOST],
  ] as const
).map(([words, bound]) => ({ pattern: new RegExp(`^${words}`, 'iu'), bound }));

const NOTE = '^(?: \\p{L}+){0,3}?[ ,(]+(?:with )?(?:(?:both|either|the)(?: \\p{L}+)? |ends |limits |bounds )?';
const INCLUDED = new RegExp(
  `${NOTE}(?:inclusive(?:ly)?|included|including (?:both|the (?:ends|limits|bounds))|(?<=both (?:\\p{L}+ )?)(?:allowed|accepted|count(?:ed)?))\\b\\)?`,
  'iu',
);
const EXCLUDED = new RegExp(
  `${NOTE}(?:exclusive(?:ly)?(?! of)|excluded|not included|neither included|excluding both)\\b\\)?`,
  'iu',
);
const RANGE_JOINER = /^(?: \p{L}+)?? ?(and|to|through|thru|until|up to|[-–—]) ?(?:(?:day|age) )?$/iu;

interface Surrounded extends Quantity {
  /** The text between it and its neighbours. */
  before: string;
  after: string;
}

/** The limits that a sentence states. What it does not state plainly is `unclear`, never guessed. */
export function readLimits(rule: string): Reading {
  const sentence = rule.replace(/\s+/g, ' ');
  const quantities = quantitiesIn(sentence).map((quantity, index, all): Surrounded => ({
    ...quantity,
    before: sentence.slice(all[index - 1]?.end ?? 0, quantity.start),
    after: sentence.slice(quantity.end, all[index + 1]?.start),
  }));
  const reading: Reading = { limits: [], unclear: [] };
  const add = ({ value, unit, ambiguous }: Quantity, start: number, end: number, bound?: Bound, range?: number) => {
    const found = { phrase: sentence.slice(start, end), value, ...(unit && { unit }) };
    if (bound && !ambiguous) reading.limits.push({ ...found, ...bound, ...(range !== undefined && { range }) });
    else reading.unclear.push(found);
  };

  for (let index = 0; index < quantities.length; index++) {
    const [low, high] = [quantities[index]!, quantities[index + 1]];
    const range = high && rangeOf(low, high);
    if (range) {
      add({ ...low, unit: low.unit ?? high.unit }, range.start, range.end, range.lower, index);
      add({ ...high, unit: high.unit ?? low.unit }, range.start, range.end, range.upper, index++);
    } else {
      const { start, end, bound } = boundOf(low, high !== undefined);
      add(low, start, end, bound);
    }
  }
  return reading;
}

function rangeOf(low: Surrounded, high: Surrounded) {
  const joiner = RANGE_JOINER.exec(low.after)?.[1]!.toLowerCase();
  const opening = /(?:strictly )?(?:between|from)(?: (?:the )?(?:ages?|days?)(?: of)?)? $/i.exec(low.before)?.[0] ?? '';
  if (!joiner || high.value <= low.value || (joiner === 'and') !== /between/i.test(opening)) return undefined;
  if (!opening && BEFORE.some(({ pattern }) => pattern.test(low.before))) return undefined;
  const excluded = EXCLUDED.exec(high.after)?.[0];
  const note = excluded ?? INCLUDED.exec(high.after)?.[0];
  const span = { start: low.start - opening.length, end: high.end + (note?.length ?? 0) };
  if (/strictly/i.test(opening) || (excluded && joiner === 'and')) return { ...span, lower: MORE, upper: LESS };
  if (excluded) return { ...span, lower: /both|neither/i.test(excluded) ? MORE : AT_LEAST, upper: LESS };
  if (note || /thr|up to/.test(joiner)) return { ...span, lower: AT_LEAST, upper: AT_MOST };
  // "From 9 to 17" starts at 9, but may or may not take in 17. A bare "between" settles neither end.
  return { ...span, lower: joiner === 'and' ? undefined : AT_LEAST, upper: undefined };
}

function boundOf({ start, end, before, after }: Surrounded, isFollowed: boolean) {
  const first = (table: typeof BEFORE, text: string) =>
    table.flatMap(({ pattern, bound }) => pattern.exec(text)?.map((words) => ({ bound, words })) ?? [])[0];
  const leading = first(BEFORE, before);
  const trailing = first(AFTER, isFollowed ? `${after}0` : after);
  const span = { start: start - (leading?.words.length ?? 0), end: end + (trailing?.words.length ?? 0) };
  // "Over 18 and above" says two things.
  if (leading && trailing && leading.bound !== trailing.bound) return { ...span, bound: undefined };
  const bound = (leading ?? trailing)?.bound;
  const note = EXCLUDED.exec(after) ?? INCLUDED.exec(after);
  if (!bound || !note || !/clusive/i.test(note[0])) return { ...span, bound };
  return { ...span, end: end + note[0].length, bound: { ...bound, inclusive: !EXCLUDED.test(after) } };
}

/** Whether a value is among those that a limit's phrase names. */
export function names({ value: limit, side, inclusive }: Limit, value: number): boolean {
  return value === limit ? inclusive : value > limit === (side === 'above');
}
