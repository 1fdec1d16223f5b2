import type { Catalogue } from './catalogue.ts';
import type { Dossier } from './dossier.ts';
import type { Tell } from './findings.ts';

const OPERATOR = /([\w$.]+)\)? ?(===?|!==?|<=|>=|&&|\|\||\?\?| [<>%] ) ?([\w$.]+)/g;
const CONSTRUCT =
  /\b(?:(?:if|else|catch|try|finally|default|true|false|ternary|switch)[- ](?:branch|block|clause|arm)|early[- ]return|returns early|covers? (?:the )?(?:lines?|branch(?:es)?)|guard clause|(?:for|while)[- ]loop)\b/i;
/** A word that no one would write unless it were a name. */
const CODE_WORD = /\b(?:[a-z]+[A-Z]\w*|[A-Z]+_[A-Z_\d]+|_\w+|\w+(?=\(\)))/g;

/** In a title that is itself a name: a part that could name a method, unless it reads as what the test says. */
const METHOD_WORD = /\b(?!Is|Has|Can|Returns|Throws|When|With)(?:[A-Z][a-z\d]+){2,}\b/g;
/** A name cannot hold an operator, so it spells one out. A rule would say "at least" or "at most". */
const SPELLED = {
  '>=': /Greater_?(?:Than_?)?Or_?Equals?(?:_?To)?|Gte(?![a-z])|GreaterThanEquals?/,
  '<=': /Less_?(?:Than_?)?Or_?Equals?(?:_?To)?|Lte(?![a-z])|LessThanEquals?/,
};

/** `privateNames` gives those of one source. */
type PrivateNames = (file: string) => string[];

function quotedIn(written: string, { sites, code, ran }: Dossier, catalogue: Catalogue, privateNames: PrivateNames) {
  const isName = !/\s/.test(written);
  const title = isName ? written.replaceAll(/(?<=[^_])_(?=[^_])/g, ' ') : written;
  const used = [...code!.names, ...ran.map(({ text }) => text)];
  const isUsed = (word: string) => used.some((name) => name.toLowerCase().includes(word.toLowerCase()));
  const spelled = Object.entries(isName ? SPELLED : {}).flatMap(([operator, spelling]) => {
    const [word] = spelling.exec(written) ?? [];
    const isReached = () => catalogue.at(sites).some((mutant) => catalogue.statementOf(mutant).includes(operator));
    return word && !isUsed(word) && isReached() ? word : [];
  });
  const operations = [...title.matchAll(OPERATOR)];
  const candidates = [title, written].flatMap((text) => text.match(CODE_WORD) ?? []);
  const words = [...candidates, ...((isName && title.match(METHOD_WORD)) || [])].filter((word) => !isUsed(word));
  const builtIn = /\bMath\.\w+/.exec(title)?.[0];
  const isSuspect = operations.length + words.length > 0 || builtIn !== undefined;
  const files = isSuspect ? [...new Set(catalogue.at(sites).map(({ file }) => file))] : [];
  const sources = files.map((file) => catalogue.source(file).text.replaceAll(/\s+/g, '')).join('\n');
  const isInSource = ([, left = '', spaced = '', right = '']: RegExpMatchArray) => {
    const operator = spaced.trim();
    return sources.includes(left + operator + (operator.length > 1 && left.length > 2 ? '' : right));
  };
  const prose = isName ? title.replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' ') : title;
  return (
    operations.find(isInSource)?.[0] ??
    spelled[0] ??
    words.find((word) => files.some((file) => privateNames(file).includes(word))) ??
    (builtIn && sources.includes(builtIn) ? builtIn : CONSTRUCT.exec(prose)?.[0])
  );
}

export function implementationName(dossier: Dossier, catalogue: Catalogue, privateNames: PrivateNames): Tell[] {
  const { place, code, block, known } = dossier;
  // A title that is made from a table quotes its data, which may well be code.
  const title = code?.blocks.some((some) => some.title === place.name) ? place.name : block?.name && block.title;
  const quoted = title && known.test.state !== 'skipped' && quotedIn(title, dossier, catalogue, privateNames);
  if (!quoted) return [];
  const message = `The title quotes the implementation: "${quoted}".`;
  const remedy = 'Name the rule that the test guards.';
  return [{ kind: 'implementation-name', file: place.file, line: place.line, message, remedy }];
}
