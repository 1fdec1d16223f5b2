const MAX_CHARACTERS = 1_000_000;
export const MAX_DEPTH = 400;

export const TOO_DEEP = `its code is nested more than ${MAX_DEPTH} levels deep`;

const GENERATED =
  /^\W*?(?:\/\/|\/\*|\*|<!--)[\s*!]*(?:.*@generated\b|.*\bgenerated\b.*\bdo not (?:edit|modify)|(?:this (?:file|code) (?:is|was|has been) )(?:auto-?|automatically )?generated\b|<auto-?generated|auto-?generated (?:file|code|by|from)\b)/im;

/** Why a file is not worth mutating, if its size or its first lines tell. */
export function refusal(file: string, text: string): string | undefined {
  if (text.length > MAX_CHARACTERS) return `it is longer than ${MAX_CHARACTERS.toLocaleString('en')} characters`;
  if (/\.min\.\w+$/i.test(file)) return 'it is minified';
  return generatedMark(text) === undefined ? undefined : 'it is marked as generated';
}

/** The line near the top of a file that says that a tool wrote it. */
export function generatedMark(text: string): string | undefined {
  return text
    .slice(0, 2000)
    .split('\n', 10)
    .find((line) => GENERATED.test(line.slice(0, 300)));
}
