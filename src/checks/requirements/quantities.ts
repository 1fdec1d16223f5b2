import type { Span } from '../../model/mutant.ts';

/** A number in a sentence, with the sign or word that gives its unit. */
export interface Quantity extends Span {
  value: number;
  /** In lower case: `$` for any currency, `%`, or the word beside the number. */
  unit?: string;
  /** It can be read as two different numbers, as `1.000` can. */
  ambiguous?: boolean;
}

const SMALL = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth'.split(' ');
const WORD_VALUES = new Map([
  ...SMALL.map((word, index) => [word, index] as const),
  ...TENS.map((word, index) => [word, 20 + 10 * index] as const),
  ...ORDINALS.map((word, index) => [word, index + 1] as const),
  ['once', 1],
  ['twice', 2],
]);
const MULTIPLIERS = new Map(Object.entries({ dozen: 12, hundred: 100, thousand: 1e3, million: 1e6, billion: 1e9 }));

const TIME = { ms: 1, s: 1e3, minute: 6e4, hour: 36e5, day: 864e5, week: 6048e5 };
/** Units that convert to each other, each by its size. Bytes come twice, since a kilobyte has two sizes. */
const MEASURES: Record<string, number>[] = [
  TIME,
  { month: 1, year: 12 },
  { cent: 1, $: 100 },
  { '%': 100, fraction: 10_000, point: 1 },
  { mg: 1, g: 1e3, kg: 1e6, tonne: 1e9 },
  { oz: 1, lb: 16 },
  { mm: 1, cm: 10, m: 1e3, km: 1e6 },
  { ml: 1, l: 1e3 },
  { byte: 1, kb: 1e3, mb: 1e6, gb: 1e9 },
  { byte: 1, kb: 2 ** 10, mb: 2 ** 20, gb: 2 ** 30 },
];
const SPELLINGS: Record<string, string> = {
  ms: 'millisecond millis',
  s: 'second sec',
  minute: 'min',
  hour: 'h hr',
  cent: 'pence penny p',
  $: 'dollar euro usd eur gbp chf cad aud',
  '%': 'percent',
  mg: 'milligram',
  g: 'gram gramme',
  kg: 'kilo kilogram kilogramme',
  oz: 'ounce',
  mm: 'millimetre millimeter',
  cm: 'centimetre centimeter',
  m: 'metre meter',
  km: 'kilometre kilometer',
  ml: 'millilitre milliliter',
  l: 'litre liter',
  kb: 'kilobyte kib',
  mb: 'megabyte mib',
  gb: 'gigabyte gib',
};
const UNITS = new Map([
  ...MEASURES.flatMap(Object.keys).map((unit) => [unit, unit] as const),
  ...Object.entries(SPELLINGS).flatMap(([unit, words]) => words.split(' ').map((word) => [word, unit] as const)),
  // Money or weight: either way the code may count hundredths.
  ['pound', '$'],
]);

/** The standard name of a unit of measure, or nothing for any other word. */
export function measureNamed(word: string): string | undefined {
  return UNITS.get(word) ?? UNITS.get(word.replace(/s$/, ''));
}

/** The units in which code might hold a quantity, each with the factor that converts to it. */
export function conversions(unit: string | undefined): { unit: string; factor: number }[] {
  const own = measureNamed(unit ?? '');
  return MEASURES.flatMap((sizes) =>
    own && own in sizes
      ? Object.entries(sizes).flatMap(([other, size]) =>
          other === own ? [] : { unit: other, factor: sizes[own]! / size },
        )
      : [],
  );
}

const anyOf = (words: Iterable<string>) => `(?:${[...words].join('|')})\\b`;
const MULTIPLIER = anyOf(MULTIPLIERS.keys());
const BELOW_HUNDRED = `(?:${anyOf(TENS)}(?:[ -]${anyOf(SMALL.slice(1, 10))})?|${anyOf(SMALL)})`;
const DIGITS = String.raw`\d{1,3}(?:[,'’_ \u00A0\u202F]\d{3})+(?!\d)(?:\.\d+)?|\d+(?:[.,:]\d+)*`;
const NUMBER = new RegExp(
  String.raw`(?<![\p{L}\d._])(?<sign>(?<![\p{L}\d%]\s?(?=-\s)|[\p{L}\d%])[-−]|minus )?(?<currency>(?:US|[AC])?\p{Sc} ?|(?:USD|EUR|GBP|CHF) ?)?` +
    `(?:(?<digits>${DIGITS})(?<suffix>k\\b|st\\b|nd\\b|rd\\b|th\\b| ?[ap]\\.?m\\b| ${MULTIPLIER})?` +
    `|(?<words>(?:${BELOW_HUNDRED}|an?(?= ${MULTIPLIER}))(?: ${MULTIPLIER}(?:(?: and)? ${BELOW_HUNDRED})?)*` +
    `|(?<=the )${anyOf(ORDINALS)}|(?<=than |most |least )(?:once|twice)\\b` +
    `|(?<=than |within |under |over |least |most |up to )an?(?= (?:minute|hour|day|week|month|year)\\b)))`,
  'giu',
);
const UNIT_AFTER = /^[ \u00A0-]?(%|per cent\b|\p{Sc}|°?\p{L}+)/u;
/** What is counted, after its adjective: "three wrong codes". */
const COUNTED_AFTER = /^ \p{L}{3,} (?!less\b)(\p{L}{3,}s)\b/u;
const NOT_A_UNIT =
  /^(?:or|and|to|through|thru|until|up|minimum|max(?:imum)?|at|of|in|on|is|are|but|inclusive|exclusive|onwards?|upwards?)$/;

function valueOfWords(words: string): number {
  let [total, group] = [0, 0];
  for (const word of words.toLowerCase().split(/[ -]/)) {
    const multiplier = MULTIPLIERS.get(word);
    if (!multiplier) group += word === 'a' || word === 'an' ? 1 : (WORD_VALUES.get(word) ?? 0);
    else if (multiplier < 1000) group *= multiplier;
    else [total, group] = [total + group * multiplier, 0];
  }
  return total + group;
}

function valueOfDigits(digits: string, suffix = ''): Pick<Quantity, 'value' | 'ambiguous'> {
  const plain = digits.replace(/[,'’_\s](?=\d{3}(?!\d))/g, '').replace(/:00$/, '');
  const ending = suffix.trim().toLowerCase().replace('.', '');
  const value = Number(plain.replace(',', '.')) * (ending === 'k' ? 1000 : (MULTIPLIERS.get(ending) ?? 1));
  if (Number.isNaN(value) || /^[1-9]\d{0,2}\.\d{3}$/.test(digits)) return { value: parseFloat(plain), ambiguous: true };
  return { value: ending === 'am' ? value % 12 : ending === 'pm' ? (value % 12) + 12 : value };
}

/** The numbers of a sentence, in figures or in words. */
export function quantitiesIn(sentence: string): Quantity[] {
  const quantities: Quantity[] = [];
  for (const { 0: text, index: start, groups } of sentence.matchAll(NUMBER)) {
    // "30 second" has been read as a number and its unit.
    if (start < (quantities.at(-1)?.end ?? 0)) continue;
    const { sign, currency, digits, suffix, words } = groups!;
    const read = digits ? valueOfDigits(digits, suffix) : { value: valueOfWords(words!) };
    const rest = sentence.slice(start + text.length);
    const next = currency ? undefined : UNIT_AFTER.exec(rest);
    const isAdjective =
      next && !/[s%]$/i.test(next[1]!) && !measureNamed(next[1]!.toLowerCase()) && !NOT_A_UNIT.test(next[1]!);
    const [after = '', word = ''] = (isAdjective && COUNTED_AFTER.exec(rest)) || next || [];
    const named = word.toLowerCase().replace('per cent', '%');
    const unit = currency || /\p{Sc}/u.test(named) ? '$' : NOT_A_UNIT.test(named) ? '' : named;
    const end = start + text.length + (unit ? after.length : 0);
    quantities.push({ ...read, value: sign ? -read.value : read.value, ...(unit && { unit }), start, end });
  }
  return quantities;
}
