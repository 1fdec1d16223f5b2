import type { Assertion } from '../../model/test-code.ts';
import { ownName, type Catalogue } from './catalogue.ts';
import { writtenIn, type Dossier } from './dossier.ts';
import type { Tell } from './findings.ts';

const OPERATOR = /([\w$.]+)\)? ?(===?|!==?|<=|>=|&&|\|\||\?\?| [<>%] ) ?([\w$.]+)/g;
const CONSTRUCT =
  /\b(?:(?:if|else|catch|try|finally|default|true|false|ternary|switch)[- ](?:branch|block|clause|arm)|early[- ]return|returns early|covers? (?:the )?(?:lines?|branch(?:es)?)|guard clause|(?:for|while)[- ]loop)\b/i;
/** A word that no one would write unless it were a name. */
const CODE_WORD = /\b(?:[a-z]+[A-Z]\w*|[A-Z]+_[A-Z_\d]+|_\w+|\w+(?=\(\)))/g;

const at = ({ file, line }: { file: string; line?: number }) => ({ file, line });

export function noAssertion(dossier: Dossier): Tell[] {
  if (!dossier.block || dossier.proof || dossier.murmur || dossier.ran.length > 0 || dossier.block.checksTypes)
    return [];
  if (writtenIn(dossier).some(({ form, operands }) => form !== 'objection' || operands.length > 0)) return [];
  const remedy = 'Assert the result or the effect that the title promises.';
  return [{ kind: 'no-assertion', ...at(dossier.place), message: 'It has no assertion.', remedy }];
}

/** `everRun` holds the assertions that any test runs, since tests made from a table share theirs. */
export function unrunAssertions(dossier: Dossier, everRun: ReadonlySet<Assertion>): Tell[] {
  const meant = writtenIn(dossier).filter(({ form, operands }) => form !== 'objection' && operands.length > 0);
  const dropped = meant.find(({ later }) => later === 'dropped');
  // Where the assertions are counted, one that does not run is a tripwire: the test would fail if it did.
  const isCounted = dossier.proof && dossier.ran.some(({ counts }) => counts);
  const unreached = isCounted ? undefined : meant.find((assertion) => !everRun.has(assertion));
  const kind = 'unrun-assertion';
  if (unreached) {
    const message = `The assertion on line ${unreached.line} is not reached before the test ends.`;
    const remedy = 'Give the test an input that gets there, and wait for whatever leads to it.';
    return [{ kind, ...at(unreached), message, remedy }];
  }
  if (!dropped) return [];
  return [
    { kind, ...at(dropped), message: `The assertion on line ${dropped.line} is not awaited.`, remedy: 'Await it.' },
  ];
}

/** Nothing that the project does gets to the assertion, and the test itself calls the fake that it is about. */
export function selfMock(dossier: Dossier, fakes: ReadonlySet<string>, catalogue: Catalogue): Tell[] {
  const { proof, murmur, accepted, block, ran, sites } = dossier;
  if (proof || murmur || accepted.size > 0) return [];
  const real = new Set(catalogue.at(sites).map(ownName));
  for (const { name, receiver } of block?.calls.filter((call) => fakes.has(call.name) && !real.has(call.name)) ?? []) {
    const assertion = ran.find(({ operands }) =>
      operands.some(({ names, local }) => names.includes(name) || (local && names.includes(receiver!))),
    );
    if (!assertion) continue;
    const message = `It calls its own stub \`${name}\` and asserts on that.`;
    const remedy = 'Call the real code, and stub only what that depends on.';
    return [{ kind: 'self-mock', ...at(assertion), message, remedy }];
  }
  return [];
}

/** `privateNames` gives those of one source. */
export function implementationName(
  { place, sites, code, known, ran }: Dossier,
  catalogue: Catalogue,
  privateNames: (file: string) => string[],
): Tell[] {
  const title = place.name;
  // A title that is made from a table quotes its data, which may well be code.
  if (known.test.state === 'skipped' || !code?.blocks.some((block) => block.title === title)) return [];
  const operations = [...title.matchAll(OPERATOR)];
  const used = [...code.names, ...ran.map(({ text }) => text)];
  const isUsed = (word: string) => used.some((name) => name.toLowerCase().includes(word.toLowerCase()));
  const words = (title.match(CODE_WORD) ?? []).filter((word) => !isUsed(word));
  const builtIn = /\bMath\.\w+/.exec(title)?.[0];
  const isSuspect = operations.length + words.length > 0 || builtIn !== undefined;
  const files = isSuspect ? [...new Set(catalogue.at(sites).map(({ file }) => file))] : [];
  const sources = files.map((file) => catalogue.source(file).text.replaceAll(/\s+/g, '')).join('\n');
  const isInSource = ([, left = '', operator = '', right = '']: RegExpMatchArray) =>
    sources.includes(left + operator.trim() + right) ||
    (operator.trim().length > 1 && left.length > 2 && sources.includes(left + operator));
  const quoted =
    operations.find(isInSource)?.[0] ??
    words.find((word) => files.some((file) => privateNames(file).includes(word))) ??
    (builtIn && sources.includes(builtIn) ? builtIn : CONSTRUCT.exec(title)?.[0]);
  if (quoted === undefined) return [];
  const message = `The title quotes the implementation: "${quoted}".`;
  return [{ kind: 'implementation-name', ...at(place), message, remedy: 'Name the rule that the test guards.' }];
}
