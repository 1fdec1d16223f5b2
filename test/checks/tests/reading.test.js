import { describe, expect, test } from 'vitest';
import { Catalogue } from '../../../src/checks/tests/catalogue.ts';
import { Dealer } from '../../../src/checks/tests/dealing.ts';
import { openDossiers } from '../../../src/checks/tests/dossier.ts';
import { locate } from '../../../src/checks/tests/locating.ts';
import { Shelf } from '../../../src/checks/tests/shelf.ts';
import { implementationName } from '../../../src/checks/tests/implementation-name.ts';
import { testReader } from '../../../src/languages/javascript/tests/reader.ts';

const reader = testReader('/guest.js');

function shelfOf(files) {
  const shelf = new Shelf((file) => (file in files ? { file, text: files[file], reader } : undefined));
  for (const file of Object.keys(files)) if (file.startsWith('t')) shelf.add(file);
  return shelf;
}

/** Each test has its `position`, `titles` and `line`, and has `seen` some assertions run. */
function dossiersOf(text, tests) {
  const known = tests.map(({ position = '0', seen = [], state = 'passing', ...rest }) => {
    const sightings = seen.map((one) => ({ state: 'passed', values: [], ...one }));
    return { test: { file: 't.js', state, ...rest }, record: { position, trace: { sightings } } };
  });
  const suite = {
    tests: new Map(known.map((one) => [one.record.position, one])),
    reach: new Map(),
    loadSites: new Set(),
  };
  return openDossiers(suite, shelfOf({ 't.js': text }));
}

/** A source with one mutant on each line, whose id and site are its place in the list. */
function catalogueOf(lines, text = lines.map(({ line = '' }) => line).join('\n')) {
  const starts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const mutants = lines.map((fields, id) => ({
    id,
    file: 'a.js',
    start: starts[id],
    symbol: '',
    switch: { site: id },
    ...fields,
  }));
  return new Catalogue(mutants, [{ file: 'a.js', text, language: {} }]);
}

describe('the shelf', () => {
  const shelf = shelfOf({
    't.js': "import './data'; import './driver.js'; import './src'; expect(own).toBe(1); it('a', () => {})",
    'data.ts': "import './rows.js'; import './t.js'; const table = 1; expect(table).toBe(1)",
    'data.js': 'const unmeant = 1',
    'rows.js': "const row = 1; it('a', () => {})",
    'driver.js': "import './rows.js'; import './src'; const drive = 1",
    't2.js': "it('a', () => {})",
    't3.js': '(',
  });
  const files = (codes) => codes.map(({ file }) => file);

  test('holds each test file once, with the likeliest meaning of each import', () => {
    expect(files(shelf.all)).toEqual(['t.js', 'data.ts', 'rows.js', 'driver.js', 't2.js']);
    expect([0, 1, 2].map((number) => shelf.assertion(number)).map((one) => one && `${one.file} ${one.number}`)).toEqual(
      ['t.js 0', 'data.ts 1', undefined],
    );
  });

  test("knows a file's helpers, their tests, and the names of those that use none of the project", () => {
    expect([files(shelf.family('t.js')), shelf.family('t3.js')]).toEqual([
      ['t.js', 'data.ts', 'driver.js', 'rows.js'],
      [],
    ]);
    expect([files(shelf.titled('a', 't.js').map(({ code }) => code)), shelf.titled('b', 't.js')]).toEqual([
      ['t.js', 'rows.js'],
      [],
    ]);
    expect(['own', 'table', 'row', 'drive'].filter((name) => shelf.fixtureNames('t.js').has(name))).toEqual([
      'table',
      'row',
    ]);
    expect([...shelf.fixtureNames('t2.js')]).toEqual([]);
  });
});

describe('a test is found', () => {
  const shelf = shelfOf({
    't.js': `import './shared.js';
      describe('one', () => {
        describe(name, () => { it('twice',
          () => {
        }); });
      });
      describe('two', () => { it('twice', () => {}); it('thrice', () => {}); it('thrice', () => {}); });
      it.each(rows)('row %s', () => {});
      describe('table', () => {
        it(title, () => {});
      });
      describe('inner', () => { it('once', () => {}) });`,
    'shared.js': "\n\n\nit('borrowed', () => {});",
  });

  test.each([
    [['twice'], 3, 't.js:3'],
    [['twice'], 4, 't.js:3'],
    [['twice'], 5, 't.js:undefined'],
    [['one', 'x', 'twice'], 99, 't.js:3'],
    [['two', 'twice'], undefined, 't.js:7'],
    [['two', 'thrice'], undefined, 't.js:undefined'],
    [['once'], 1, 't.js:12'],
    [['row 1'], 8, 't.js:8'],
    [['row 1'], 9, 't.js:undefined'],
    [['table'], 10, 't.js:10'],
    [['once'], 8, 't.js:12'],
    [['thrice'], 8, 't.js:8'],
    [['borrowed'], 4, 'shared.js:4'],
  ])('with the titles %j and the line %s at %s', (titles, line, place) => {
    const { code, block } = locate({ file: 't.js', titles, line }, shelf);
    expect(`${code.file}:${block?.line}`).toBe(place);
  });
});

test('a test that is declared as a method is found by any of its lines, and by that name', () => {
  const block = (line, endLine, more) => ({ start: line, end: endLine, line, bodyLine: line, endLine, ...more });
  const blocks = [
    block(2, 6, { name: 'Adds', title: 'Adds' }),
    block(4, 5, { title: 'row' }),
    block(8, 9, { title: 'other' }),
  ];
  const shelf = { code: () => ({ blocks }), titled: () => [] };
  const lines = [1, 2, 3, 4, 6, 7, 9].map((line) => locate({ line, titles: ['Adds(1)'] }, shelf).block?.line);
  expect(lines).toEqual([undefined, 2, 2, 4, 2, undefined, undefined]);
});

test('files that share a scope are helpers of each other, and only those with assertions are traced', () => {
  const files = { 'p/a.js': 'expect(a).toBe(1)', 'p/b.js': '', 'p/bad.js': '(', 'q/c.js': '' };
  const amend = () => {};
  const sharing = {
    read: (...given) => reader.read(...given) && { ...reader.read(...given), amend },
    sharesScope: (one, other) => one === 'p/a.js' && other in files && other.startsWith('p/'),
  };
  const shelf = new Shelf((file) =>
    files[file] === undefined ? undefined : { file, text: files[file], reader: sharing },
  );
  for (const file of ['p/a.js', 'gone.js']) shelf.addAmong(file, Object.keys(files));
  expect(shelf.family('p/a.js').map(({ file }) => file)).toEqual(['p/a.js', 'p/b.js']);
  expect(shelf.traced()).toEqual([{ file: 'p/a.js', text: expect.stringContaining('witness'), amend }]);
});

describe('a dossier', () => {
  const TEXT = `beforeEach(() => { expect(a).toBe(0); }); afterEach(() => { expect(a).toBe(1); });
    const helper = () => expect(a).toBe(2);
    test('parent', (t) => { expect(a).toBe(3);
      t.test('child', () => { expect(a).toBe(4); });
    });
    test('other', () => { expect(a).toBe(5); expect(a).toBe(6); });`;
  const seen = [0, 1, 2, 3, 4, 5, 99].map((assertion) => ({ assertion }));

  test("counts the assertions of a test, its parent and its helpers, but not those of hooks or another test's", () => {
    const tests = [
      { titles: ['parent'] },
      { titles: ['parent', 'child'], position: '0.0' },
      { titles: ['other'], position: '1' },
      { titles: ['unknown'], position: '2', line: 77 },
    ];
    const dossiers = dossiersOf(
      TEXT,
      tests.map((one) => ({ ...one, seen: [...seen, { assertion: 6, state: 'raised' }] })),
    );
    expect(dossiers.map(({ ran }) => ran.map(({ number }) => number).join(''))).toEqual(['23', '234', '25', '2345']);
    expect([dossiers[0].place, dossiers[3].place]).toEqual([
      { file: 't.js', line: 3, endLine: 5, name: 'parent', titles: ['parent'] },
      { file: 't.js', line: 77, name: 'unknown', titles: ['unknown'] },
    ]);
  });

  test.each([
    ['passing', ['child']],
    ['failing', ['parent', 'child']],
  ])('is opened for a %s parent with no assertion only if it is red', (state, names) => {
    const tests = [
      { titles: ['parent'], position: '1.10', state },
      { titles: ['parent', 'child'], position: '1.10.12' },
    ];
    expect(dossiersOf(TEXT, tests).map(({ place }) => place.name)).toEqual(names);
  });
});

describe('the changes that a test meets', () => {
  function dealt(
    body,
    lines,
    { values = [{ kind: 'number' }], onLoad = [], reach = [], runs = true, title = 'works' } = {},
  ) {
    const text = `import { inFile, called, asserted } from './a.js'; test('${title}', () => { ${body} }); inFile;`;
    const seen = runs ? [0, 1].map((assertion) => ({ assertion, values })) : [];
    const [dossier] = dossiersOf(text, [{ titles: [title], seen }]);
    dossier.sites = lines
      .map((_, site) => site)
      .filter((site) => !onLoad.includes(site))
      .reverse();
    new Dealer(catalogueOf(lines)).deal([dossier], {
      loadSites: new Set(onLoad),
      reach: new Map(reach),
      tests: { size: 1 },
    });
    return { ...dossier, order: [...dossier.untried].map(({ id }) => id) };
  }
  const LOOSE = 'expect(asserted()).toBeDefined();';
  const apart = (lines) => lines.map((fields, at) => ({ symbol: `s${at}`, ...fields }));

  test.each([
    ['expect(asserted()).toBe(1)', {}, 300],
    [LOOSE, {}, 80],
    ['expect(() => asserted()).not.toThrow()', {}, 80],
    [`${LOOSE} expect(asserted()).toBe(1)`, {}, 300],
    ...['function', 'element', 'nothing'].map((kind) => [LOOSE, { values: [{ kind }] }, 300]),
    [LOOSE, { values: [null] }, 300],
    ['called()', {}, 16],
    [LOOSE, { runs: false }, 16],
    [`if (!called()) throw new Error(); ${LOOSE}`, { runs: false }, 300],
  ])('are limited for `%s` with %j to %i', (body, options, most) => {
    const [all, more] = [most, most + 1].map((length) =>
      dealt(
        body,
        Array.from({ length }, () => ({})),
        options,
      ),
    );
    expect([all.order.length, all.cutShort, more.order.length, more.cutShort]).toEqual([most, false, most, true]);
  });

  test('begin with what it asserts on, then what it calls, then what its file names', () => {
    const lines = ['elsewhere', 'inFile', 'Cart.called', 'asserted'].map((symbol) => ({ symbol }));
    expect(dealt(`called(); const got = asserted(); expect(got).toBe(1)`, lines).order).toEqual([3, 2, 1, 0]);
  });

  test('begin with the families that give near misses', () => {
    const ranks = [
      ['NearAnswer'],
      ['WrongReturn', 'WrongField', 'NearArgument', 'DroppedCopy', 'ConditionalExpression', 'ForcedGuard'],
      ['DeletedStatement', 'CallExpression', 'BlockStatement'],
      ['Other'],
      ['Regex'],
      ['OptionalChaining'],
    ];
    for (const arranged of [ranks, ranks.map((rank) => rank.toReversed())]) {
      const families = arranged.toReversed().flat();
      const { order } = dealt(LOOSE, apart(families.map((family) => ({ family }))));
      expect(order.map((at) => families[at])).toEqual(arranged.flat());
    }
  });

  test('begin with lines that share an uncommon word with the assertion, or else with the test', () => {
    const lines = ['return true; id; xrefunds', 'common common common', 'refunds', 'postage', 'postage(refunds)'].map(
      (line) => ({ line }),
    );
    lines.push({ line: 'insured' });
    const { order } = dealt('common(); const id = true; expect(id.postage).toBe(insured); return', apart(lines), {
      title: 'refunds',
    });
    expect(order).toEqual([4, 5, 3, 2, 1, 0]);
  });

  test('leave for later what is reached on import, by many tests, or in a function that has had its turn', () => {
    expect(dealt(LOOSE, apart([{}, {}]), { onLoad: [0] }).order).toEqual([1, 0]);
    expect(
      dealt(LOOSE, apart([{}, {}]), {
        reach: [
          [0, [1, 2]],
          [1, []],
        ],
      }).order,
    ).toEqual([1, 0]);
    const busy = { family: 'WrongReturn', symbol: 'busy' };
    expect(dealt(LOOSE, [{ family: 'DeletedStatement' }, busy, busy, busy, busy, busy]).order).toEqual([
      1, 2, 3, 0, 4, 5,
    ]);
  });
});

describe('a title', () => {
  const SOURCE =
    'if (total >= LIMIT && items.length > 10 && n === 0) Math.round(roundUp(MAX_KG, _cache, helper, usedHere))';
  function quoted(title, { written = title, state, calls = 'isUsedHereToo', source = SOURCE } = {}) {
    const [dossier] = dossiersOf(`test('${written}', () => ${calls}())`, [{ titles: [title], state }]);
    const privates = (file) =>
      file === 'a.js' ? ['roundUp', 'MAX_KG', '_cache', 'helper', 'usedHere', 'RoundDown', 'IsLate', 'Clip'] : [];
    const statement = { start: 0, end: 20 };
    const catalogue = new Catalogue(
      ['a.js', 'b.js'].map((file, site) => ({ file, symbol: '', statement, switch: { site } })),
      [source, 'other'].map((text, at) => ({ file: `${'ab'[at]}.js`, text, language: {} })),
    );
    return implementationName({ ...dossier, sites: [0, 1] }, catalogue, privates);
  }

  test.each(
    [
      ['total>=LIMIT', 'total >= 50', 'items.length > 10', 'n === 0', 'Math.round'],
      ['roundUp', 'MAX_KG', '_cache'],
      ['else branch', 'Catch-Block', 'early return', 'covers the lines', 'cover branch', 'covers line', 'for loop'],
    ].flat(),
  )('that says "%s" quotes the implementation', (words) => {
    expect(quoted(`works with ${words} too`)).toEqual([
      {
        kind: 'implementation-name',
        file: 't.js',
        line: 1,
        message: `The title quotes the implementation: "${words}".`,
        remedy: 'Name the rule that the test guards.',
      },
    ]);
  });

  const wordsOf = (...given) => quoted(...given)[0]?.message.split('"')[1];

  test.each([
    ...['==', '!=', '===', '!==', '<=', '>=', '&&', '||', '??'].map((sign) => [`size ${sign} 5`, `size ${sign} most`]),
    ...['<', '>', '%'].map((sign) => [`n ${sign} max.kg`, `n${sign}max.kg`]),
    ['$el.size>=5', '$el.size >= 9'],
    ['age >= 18', 'age\r\n  >= ADULT'],
  ])('that says "%s" quotes `%s`', (words, source) => {
    expect(wordsOf(`if ${words}, then`, { source })).toBe(words);
  });

  test.each([
    ['id >= 5', 'id >= 9'],
    ['size > 5', 'size > 9'],
    ['size>5', 'size > 5'],
  ])('that says "%s" may only be about `%s`', (words, source) => {
    expect(quoted(words, { source })).toEqual([]);
  });

  test('that names a kind of branch quotes the implementation, whatever the source', () => {
    const names = [
      ...['if', 'else', 'catch', 'try', 'finally', 'default', 'true', 'false', 'ternary', 'switch'].map(
        (word, at) => `${word}${' -'[at % 2]}${['branch', 'block', 'clause', 'arm'][at % 4]}`,
      ),
      'early-return',
      'returns early',
      'covers the branches',
      'guard clause',
      'while-loop',
    ];
    expect(names.map((name) => wordsOf(`the ${name} works`, { source: '' }))).toEqual(names);
    expect(['elif branch', 'false arms', 'for looping'].map((name) => wordsOf(name))).toEqual(Array(3).fill(undefined));
  });

  test.each([
    ['Less', 'Lte', '<=', '>='],
    ['Greater', 'Gte', '>=', '<='],
  ])('that spells out %s or equal quotes that operator, and no other', (word, short, sign, other) => {
    const endings = ['OrEqual', '_Or_Equal', 'ThanOrEqualsTo', '_Than_Or_Equal_To', 'ThanEqual', 'ThanEquals'];
    const names = [short, ...endings.map((ending) => word + ending)];
    const found = (operator) => names.map((name) => wordsOf(`Age_${name}_Ten`, { source: `age ${operator} 10` }));
    expect([found(sign), new Set(found(other))]).toEqual([names, new Set([undefined])]);
    expect(wordsOf(`Age${short}st`, { source: `age ${sign} 10` })).toBeUndefined();
  });

  test('that calls a private function does too', () => {
    expect(quoted('runs helper()')[0].message).toContain('"helper"');
  });

  test.each([
    'a helper',
    'weight >= 50',
    'items.length > 5',
    'n === 1',
    'Math.ceil',
    'publicName',
    'usedHere',
    'discovers lines',
  ])('that says "%s" does not', (words) => {
    expect(quoted(words)).toEqual([]);
  });

  test.each([
    ['Total_GreaterThanOrEqualTo_Limit', 'GreaterThanOrEqualTo'],
    ['Total_Greater_Than_Or_Equals_To_Limit', 'Greater_Than_Or_Equals_To'],
    ['TotalGreaterOrEqual', 'GreaterOrEqual'],
    ['TotalGreaterThanEqual', 'GreaterThanEqual'],
    ['TotalGteLimit', 'Gte'],
    ['TotalLessThanOrEqualLimit', undefined],
    ['a total GreaterOrEqual to it', undefined],
    ['Price_RoundDown_Works', 'RoundDown'],
    ['the RoundDown works', undefined],
    ['Price_IsLate_Clip', undefined],
    ['uses_MAX_KG', undefined],
    ['MAX_KG', 'MAX_KG'],
    ['TakesElseBranch', 'Else Branch'],
    ['takes ElseBranch', undefined],
  ])('that is the name %s quotes %s', (name, words) => {
    expect(quoted(name)[0]?.message.split('"')[1]).toBe(words);
  });

  test('that spells out the name of what its test calls does not', () => {
    expect(quoted('TotalGreaterOrEqual', { calls: 'isGreaterOrEqual' })).toEqual([]);
  });

  test('nor does one that is skipped or made from a table', () => {
    expect([quoted('roundUp', { state: 'skipped' }), quoted('roundUp', { written: '%s' })]).toEqual([[], []]);
  });
});
