const MINIFIED_LINE = 1000;
/** The parser recurses on the native stack, where an overflow ends the process. This is well within what it can take. */
const MAX_PARSER_DEPTH = 2000;

/** Most of the code is on very long lines, and they are not just long strings. */
export function isMinified(code: string): boolean {
  const long = code
    .split('\n')
    .filter((line) => line.length > MINIFIED_LINE)
    .join('');
  return long.length > code.length / 2 && long.replaceAll(/[^;{(]/g, '').length > long.length / 50;
}

const TOKEN =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?<=[=(,:[]\s?)`(?:[^`\\$]|\\[^]|\$(?!\{))*`|<\/|\/>|[\w$]+|[^ \t\r]/g;
const JOINING_WORDS = new Set(
  'else in instanceof as satisfies new typeof void delete await yield do keyof extends'.split(' '),
);

interface Level {
  /** Operators and brackets since the last comma or the start of the statement. Each can add a level to the tree. */
  operators: number;
  elses: number;
  openTags: number;
}

/**
 * A rough upper bound on the depth of the syntax tree, taken without parsing.
 * Returns the offset at which it passes what the parser is trusted with.
 */
export function tooDeepToParse(code: string): number | undefined {
  const outer: Level[] = [];
  let level: Level = { operators: 0, elses: 0, openTags: 0 };
  let around = 0;
  let previous = ';';
  let onNewLine = false;
  const size = () => level.operators + level.elses + level.openTags;
  for (const { 0: token, index } of code.matchAll(TOKEN)) {
    if (token === '\n') onNewLine = true;
    if (token === '\n' || token.startsWith('//') || token.startsWith('/*')) continue;
    if ('([{'.includes(token)) {
      level.operators++;
      around += size();
      outer.push(level);
      level = { operators: 0, elses: 0, openTags: 0 };
    } else if (')]}'.includes(token)) {
      level = outer.pop() ?? level;
      around = Math.max(0, around - size());
    } else if (token === ',' || token === ';') level.operators = level.openTags = 0;
    else if (token === '</' || token === '/>') {
      level.operators = 0;
      level.openTags = Math.max(0, level.openTags - 1);
    } else if (token === '<') level.openTags++;
    else if (token === 'else') level.elses++;
    else if (JOINING_WORDS.has(token) || !/^[\w$"']/.test(token)) level.operators++;
    else {
      if (token === 'if' && previous !== 'else') level.elses = 0;
      const startsStatement = onNewLine && /[\w$"'`\]}]$/.test(previous) && !JOINING_WORDS.has(previous);
      if (startsStatement || (onNewLine && previous === ')' && !/^(?:if|for|while|with)$/.test(token)))
        level.operators = 0;
    }
    if (around + size() > MAX_PARSER_DEPTH) return index;
    previous = token;
    onNewLine = false;
  }
  return undefined;
}
