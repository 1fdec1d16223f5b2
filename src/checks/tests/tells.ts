import type { Assertion } from '../../model/test-code.ts';
import { ownName, type Catalogue } from './catalogue.ts';
import { writtenIn, type Dossier } from './dossier.ts';
import type { Tell } from './findings.ts';

const at = ({ file, line }: { file: string; line?: number }) => ({ file, line });

export function noAssertion(dossier: Dossier): Tell[] {
  if (!dossier.block || dossier.proof || dossier.murmur || dossier.ran.length > 0 || dossier.block.checksTypes)
    return [];
  if (dossier.partlyHidden) return [];
  if (writtenIn(dossier).some(({ form, operands }) => form !== 'objection' || operands.length > 0)) return [];
  const remedy = 'Assert the result or the effect that the title promises.';
  return [{ kind: 'no-assertion', ...at(dossier.place), message: 'It has no assertion.', remedy }];
}

/** `everRun` holds the assertions that any test runs, since tests made from a table share theirs. */
export function unrunAssertions(dossier: Dossier, everRun: ReadonlySet<Assertion>): Tell[] {
  const meant = writtenIn(dossier).filter(
    ({ form, operands, hidden }) => form !== 'objection' && operands.length > 0 && hidden !== 'runs',
  );
  const dropped = meant.find(({ later }) => later === 'dropped');
  // Where the assertions are counted, one that does not run is a tripwire: the test would fail if it did.
  const isCounted = dossier.proof && dossier.ran.some(({ counts }) => counts);
  // What a proven test leaves out on purpose guards nothing that it is about, nor does a check for an error on the way.
  const isMissed = (assertion: Assertion) =>
    !everRun.has(assertion) && !(dossier.proof && (assertion.optional || assertion.form === 'no-throw'));
  const unreached = isCounted ? undefined : meant.find(isMissed);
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
