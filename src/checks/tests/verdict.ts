import type { Assertion } from '../../model/test-code.ts';
import type { Catalogue } from './catalogue.ts';
import { shown } from './difference.ts';
import { asserts, MOST_HANGS, writtenIn, type Dossier, type Finding } from './dossier.ts';
import type { Evidence, TestVerdict } from './findings.ts';

export interface Ruling {
  verdict: TestVerdict;
  evidence: Evidence;
}

const IN_TEMPLATE = 'No change to a script alters what it asserts, and templates are not mutated.';

const quote = (code: string) => `\`${code.length > 70 ? `${code.slice(0, 69)}…` : code}\``;
const placeOf = (assertion: Assertion | undefined) =>
  assertion && { file: assertion.file, line: assertion.line, text: assertion.text };

/** Why a test cannot be examined at all, if that is so. */
export function obstacleTo({ known: { test, record }, suite, ran, code }: Dossier): string | undefined {
  if (test.state === 'skipped') return 'It is skipped.';
  if (test.state === 'failing') return `It fails with no mutant on: ${test.message}`;
  if (test.state === 'flaky') return `It is flaky: ${test.message}`;
  if (suite.broken !== undefined) return `Its file fails with no mutant on: ${suite.broken}`;
  if (suite.depth === 'none' || suite.sensitive.has(record.position)) return 'It does not run on instrumented code.';
  if (code?.typed && !record.trace) return 'Its assertions cannot be told from those of other tests.';
  if (ran.length > 0 && ran.every(({ operands }) => operands.some(({ timed }) => timed)))
    return 'It only measures time.';
  return undefined;
}

/** An assertion is unanswered, because there were more changes or because an earlier one went red first. */
function isUnfinished({ cutShort, murmur, accepted, ran }: Dossier): boolean {
  const answered = [...accepted.values()].filter(({ plausible }) => plausible).map(({ assertion }) => assertion);
  const isUnanswered = (assertion: Assertion) =>
    assertion !== murmur?.assertion &&
    !answered.includes(assertion) &&
    assertion.form !== 'no-throw' &&
    assertion.operands.some(({ local }) => !local);
  return ran.filter(isUnanswered).some(({ form }) => cutShort || (murmur !== undefined && form === 'exact'));
}

/** For a test whose assertions no change has touched: they may be about something that no mutant can alter. */
function outOfReach(dossier: Dossier, catalogue: Catalogue): string | undefined {
  const { ran, sites, block, fixtureNames } = dossier;
  const NOT_MUTATED = 'It runs none of the code that is mutated.';
  if (!asserts(dossier)) {
    const mayAssertElsewhere = sites.length === 0 && block?.usesImports !== false && writtenIn(dossier).length === 0;
    return mayAssertElsewhere ? NOT_MUTATED : undefined;
  }
  for (const { form, operands } of ran) {
    const [subject] = operands;
    const isAboutProject = subject?.names.some((name) => catalogue.declares(name));
    const isFixture = subject?.local || (!isAboutProject && subject?.names.some((name) => fixtureNames().has(name)));
    if (form === 'exact' && isFixture && subject?.handedOver && sites.length > 0)
      return `It checks that ${quote(subject.text)} is left as it was, and no change touches that.`;
    if (form === 'query' && sites.length === 0) return NOT_MUTATED;
    if (!subject || subject.local) continue;
    // A call that reaches no site went elsewhere, whatever names it shares with the sources.
    if (sites.length === 0 && !(isAboutProject && subject.spelledOut)) return NOT_MUTATED;
    if (form === 'exact' && !isFixture && (isAboutProject || !subject.spelledOut))
      return `No change alters ${quote(subject.text)}.`;
  }
  return undefined;
}

/** Why a test that nothing has proven may still be sound. */
function doubtAbout(dossier: Dossier, catalogue: Catalogue): string | undefined {
  const { sites, block, murmur, accepted, tried, suite } = dossier;
  if (murmur?.kind === 'borrowed') return 'Only an assertion in a hook objects to a wrong answer.';
  if (block?.checksTypes) return 'It checks types, which no run can show.';
  if (dossier.partlyHidden)
    return 'No change turned it red with a near miss, and one of its assertions cannot be traced.';
  if (suite.needsPatchesOf && suite.sensitive.size === 0 && sites.length === 0)
    return 'Its file reads the text of the sources, which a switched change leaves as it is.';
  if (dossier.hangs >= MOST_HANGS) return 'It hangs under one change after another. Give it a time limit.';
  if (isUnfinished(dossier)) return `The ${tried} changes that it met did not get as far as all of its assertions.`;
  if (murmur || accepted.size > 0) return undefined;
  return outOfReach(dossier, catalogue) ?? (readsTemplate(dossier, catalogue) ? IN_TEMPLATE : undefined);
}

/** Whether it runs a component whose template may hold all that its assertions are about. */
function readsTemplate(dossier: Dossier, catalogue: Catalogue): boolean {
  const mutants = catalogue.at(dossier.sites);
  const files = [...mutants.map(({ file }) => file), ...(dossier.code?.imports.flat() ?? [])];
  const reader = mutants[0] && catalogue.source(mutants[0].file).language.tests;
  return asserts(dossier) && files.some((file) => reader?.hasTemplate?.(file));
}

function rejected({ assertion, changed }: Finding): string | undefined {
  if (!assertion || !changed) return undefined;
  return `${quote(assertion.operands[changed.operand]!.text + changed.path)} is ${shown(changed.wrong)}`;
}

function proven(proof: Finding, { tried }: Dossier, catalogue: Catalogue): Ruling {
  const change = proof.mutant && catalogue.describe(proof.mutant);
  const red = proof.assertion ? `${quote(proof.assertion.text)} goes red` : 'An assertion goes red';
  const when = rejected(proof);
  const example = change ? ` Try ${change.file}:${change.line}, where ${change.description}.` : '';
  const summary = `${red}${when ? ` when ${when}` : ''}.${example}`;
  return { verdict: 'proven', evidence: { summary, change, assertion: placeOf(proof.assertion), tried } };
}

function stayedGreen({ tried, crashes, unnoticed, cutShort }: Dossier): string {
  if (tried === 0) return 'It runs none of the code under test.';
  const changes = tried === 1 ? 'the one change' : `${cutShort ? 'the likeliest' : 'all'} ${tried} changes`;
  if (crashes === 0) return `It stayed green through ${changes} to the code that it runs.`;
  return `No assertion objected to ${changes.replace('all', 'any of')}: ${crashes} crashed it${unnoticed ? ' and the rest left it green' : ''}.`;
}

/** Evidence reads best with wrong values that look right, for an expression that is short. */
function obscurity([expression, { plausible, values }]: [string, { plausible: boolean; values: Set<string> }]): number {
  return expression.length + (plausible ? 0 : 40) + (values.size > 1 ? 0 : 15);
}

/** `mocksItself` says that what the test asserts is the answer of its own stub. */
export function rule(dossier: Dossier, catalogue: Catalogue, mocksItself: boolean): Ruling {
  const { proof, murmur, tried, unnoticed } = dossier;
  const reason = obstacleTo(dossier) ?? (proof || mocksItself ? undefined : doubtAbout(dossier, catalogue));
  if (reason !== undefined) return { verdict: 'unjudged', evidence: { summary: reason, tried } };
  if (proof) return proven(proof, dossier, catalogue);

  const [best] = [...dossier.accepted].sort((a, b) => obscurity(a) - obscurity(b));
  const accepted = best && { expression: best[0], values: [...best[1].values] };
  const mutant = best?.[1].mutant ?? unnoticed;
  const change = mutant && catalogue.describe(mutant);
  const isWeak = murmur?.kind === 'blunt';
  const sentences = [
    accepted
      ? `${quote(accepted.expression)} may be ${accepted.values.join(' or ')} and this test stays green.`
      : change && `At ${change.file}:${change.line}, ${change.description} and this test stays green.`,
    isWeak ? `It takes something as wrong as this to turn it red: ${rejected(murmur)}.` : stayedGreen(dossier),
  ];
  const assertion = placeOf(best?.[1].assertion ?? murmur?.assertion ?? dossier.ran[0]);
  const summary = sentences.filter(Boolean).join(' ');
  return { verdict: isWeak ? 'weak' : 'hollow', evidence: { summary, change, assertion, accepted, tried } };
}
