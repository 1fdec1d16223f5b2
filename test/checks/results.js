let serial = 0;

/** A judged mutant that replaces the first `find` in a text. Its statement is its line. */
export function mutantOf(text, find, status, rest = {}) {
  const start = text.indexOf(find);
  const end = start + find.length;
  const lineEnd = text.indexOf('\n', end);
  const statement = { start: text.lastIndexOf('\n', start) + 1, end: lineEnd < 0 ? text.length : lineEnd };
  const described = { id: `m${serial++}`, family: 'ArithmeticOperator', description: `${find} can change`, symbol: '' };
  return {
    ...described,
    file: 'src/a.js',
    start,
    end,
    replacement: '0',
    statement,
    status,
    reachedBy: [],
    loadTime: false,
    ...rest,
  };
}

export function testOf(id, state = 'passing', rest = {}) {
  return { id, file: 'test/a.test.js', titles: ['suite', id], line: 3, state, ...rest };
}

export function resultOf(text, mutants, rest = {}) {
  const sources = [{ file: 'src/a.js', text, language: 'javascript' }];
  return {
    sources,
    mutants,
    tests: [testOf('t')],
    brokenFiles: [],
    skipped: [],
    notices: [],
    milliseconds: 1800,
    ...rest,
  };
}
