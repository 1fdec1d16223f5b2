import type { Effect } from '../../model/trial.ts';

/** The code that is linked into a test binary, besides the standard library. */
export interface Linked {
  tests: string[];
  sources: string[];
  /** Packages from outside the project, each with all that it imports, directly or not. */
  libraries: { path: string; imports: string[] }[];
  usesC: boolean;
}

const COMMENT = /^\s*\/\/.*|^\/\*[^]*?\*\//gm;
const STARTS_PROGRAMS = /\bexec\.Command|\.StartProcess\(|\bsyscall\.\w*Exec\(/;
/** A server from `httptest` gets a port of its own, and so is not among these. */
const REACHES_OUT = /\b(net|tls)\.(Listen|Dial)|ListenAndServe|"\/(var\/)?tmp\b|"\w+:\/\/(localhost|127\.0\.0\.1):\d/;
const HOLDS_PORT = /(Listen\w*\(|Addr:).*:\d{4,5}"/;
const WRITES =
  /\b(os|ioutil|syscall|unix)\.(Create|Write|OpenFile|OpenRoot|Remove|Rename|Mkdir|Ch[mot]|Symlink|Link|Truncate|Temp|CopyFS|Unlink)/;
const READS =
  /\b(os|ioutil|syscall|filepath)\.(Open|Read|L?[sS]tat|Glob|Walk|DirFS|Eval)|\.(ParseFiles?|ParseGlob|ParseDir|ServeFile|Dir|OpenReader|LoadX509KeyPair|Fuzz)\(/;
/** Libraries for tests that leave the disk and the network alone. Any other may not. */
const INERT = /^(github\.com\/(stretchr|davecgh|pmezard|google\/go-cmp|matryer\/is)|gopkg\.in\/yaml|go\.yaml\.in)\b/;

const codeOf = (text: string) => text.replaceAll(COMMENT, '');
/** An example that states no output is compiled and never run. */
const withoutIdleExamples = (text: string) =>
  text.replaceAll(/^func Example[^]*?^\}/gm, (example) => (/\/\/ *(unordered )?output:/i.test(example) ? example : ''));

/** A test binary cannot be watched, so what it may touch is read off its code. */
export function conductOf({ tests, sources, libraries, usesC }: Linked) {
  const ofTests = tests.map(withoutIdleExamples).map(codeOf);
  const code = [...ofTests, ...sources.map(codeOf)];
  const does = (sign: RegExp) => code.some((text) => sign.test(text));
  const borrows = (name: string) => libraries.some(({ path, imports }) => !INERT.test(path) && imports.includes(name));
  const startsPrograms = does(STARTS_PROGRAMS);
  const isOpen = startsPrograms || usesC || does(REACHES_OUT) || borrows('net');
  // Maps and goroutines take their turns by chance.
  const effects: Effect[] = ['chance'];
  if (isOpen) effects.push('process');
  if (borrows('os') || does(WRITES)) effects.push('files');
  if (ofTests.some((text) => HOLDS_PORT.test(text))) effects.push('shared');
  return { effects, startsPrograms, mayRead: isOpen || borrows('os') || does(READS) };
}
