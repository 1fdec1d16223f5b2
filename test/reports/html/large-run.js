const STATUSES = [
  'Killed',
  'Killed',
  'Survived',
  'Killed',
  'NoCoverage',
  'Killed',
  'Killed',
  'Survived',
  'Killed',
  'Timeout',
];

/** The result of a run that nobody has to wait for: a function to a line, two mutants to a function, a test to five. */
export function largeRun(sizes) {
  const result = { sources: [], mutants: [], tests: [], brokenFiles: [], skipped: [], notices: [], milliseconds: 1 };
  for (const [number, size] of sizes.entries()) {
    const file = `src/area${number % 20}/part${number % 7}/module${number}.js`;
    let text = '';
    for (let line = 0; line < size / 2; line++) {
      const symbol = `fee${number}x${line}`;
      const test = `${number}:${Math.floor(line / 5)}`;
      if (line % 5 === 0)
        result.tests.push({ id: test, file: `test/module${number}.test.js`, titles: [symbol], state: 'passing' });
      const statement = { start: text.length };
      text += `export const ${symbol} = (weight) => (weight >= ${line} ? weight * 3 : 0);\n`;
      statement.end = text.length - 1;
      for (const [from, replacement] of [
        ['>=', '>'],
        ['*', '/'],
      ]) {
        const start = text.indexOf(from, statement.start);
        const status = STATUSES[(result.mutants.length + number) % STATUSES.length];
        result.mutants.push({
          id: `m${result.mutants.length}`,
          file,
          start,
          end: start + from.length,
          replacement,
          symbol,
          statement,
          status,
          family: 'EqualityOperator',
          description: `\`${from}\` can become \`${replacement}\``,
          reachedBy: status === 'NoCoverage' ? [] : [test],
          killedBy: status === 'Killed' ? test : undefined,
          loadTime: false,
        });
      }
    }
    result.sources.push({ file, text, language: 'javascript' });
  }
  return result;
}
