import { describe, expect, test } from 'vitest';
import { conclude } from '../../../src/checks/requirements/judgement.ts';
import { markOf, parseReceipt, receiptOf, staleness } from '../../../src/checks/requirements/receipt.ts';
import { blockersOf } from '../../../src/checks/requirements/release.ts';

describe("a rule's state", () => {
  const control = (outcome, more) => ({ outcome, file: 'a.js', find: 'x', edit: { from: 'x', to: '' }, ...more });
  const [caught, crashes] = [control('caught'), control('incomplete', { cause: 'crashes' })];
  const stateOf = (controls, more) =>
    Object.values(conclude({ controls, limits: [{ outcome: 'not-checked' }], proposed: false, ...more })).join(': ');

  test.each([
    [
      [crashes, control('unnoticed')],
      { limits: [{ outcome: 'agrees' }, { outcome: 'contradicted', reason: 'So.' }] },
      'contradicted: So.',
    ],
    [[crashes, control('unnoticed')], {}, 'vacuous: Its tests stay green with `x` removed.'],
    [
      [caught, crashes],
      {},
      'incomplete: The control in a.js only crashes the program, which no assertion is needed to notice.',
    ],
    [[], {}, 'uncontrolled: No control is declared, and no decision in the code plainly matches the rule.'],
    [[caught], {}, 'verified'],
  ])('is the first that applies (%#)', (controls, more, expected) => {
    expect(stateOf(controls, more)).toBe(expected);
  });

  test.each([
    ['does-not-apply', 'no longer applies'],
    ['does-not-build', 'does not build'],
    ['hangs', 'makes the tests hang'],
    ['unsteady', 'makes the tests fail only now and then'],
  ])('is incomplete if a control %s, whatever else is caught', (cause, words) => {
    expect(stateOf([caught, control('incomplete', { cause })], { proposed: true })).toBe(
      `incomplete: The control in a.js ${words}.`,
    );
  });

  test('forgives a proposed control that crashes only if the other way of the same decision is caught', () => {
    const states = [caught, crashes, { ...caught, file: 'b.js' }, { ...caught, find: 'y' }].map(
      (other) => stateOf([crashes, other], { proposed: true }).split(':')[0],
    );
    expect(states).toEqual(['verified', 'incomplete', 'incomplete', 'incomplete']);
  });
});

describe('a receipt', () => {
  const requirement = { id: 'A', rule: 'So.', critical: false, tests: [{ name: 't', line: 1 }], controls: [] };
  const judgement = {
    id: 'A',
    rule: 'So.',
    state: 'verified',
    tests: [],
    limits: [],
    controls: [{ find: 'x', message: 'varies' }],
    message: 'varies',
  };
  const [one, two, three] = [
    ['a.js', 'x'],
    ['a.js', 'y'],
    ['b.js', 'x'],
  ].map(([file, label]) => ({ file, label, kind: 'decision', symbol: 'f' }));
  const now = { version: '1.0', digestOf: ({ id }, inputs) => `${id} ${inputs}` };
  const receipt = receiptOf({ requirement, judgement, inputs: ['a.js'], reached: [one, two, three] }, 'noon', now);
  const parsed = (change) => parseReceipt(JSON.stringify({ ...receipt, ...change }));

  test('holds the result without what varies from run to run, and a short mark for each place reached', () => {
    expect(parsed()).toEqual({
      ...judgement,
      message: undefined,
      controls: [{ find: 'x' }],
      format: 1,
      inputs: ['a.js'],
      reached: { 'a.js': `${markOf(one)} ${markOf(two)}`, 'b.js': markOf(one) },
      time: 'noon',
      version: '1.0',
      digest: expect.stringMatching(/^[\da-f]{64}$/),
    });
    expect([markOf(one).length, markOf(one) === markOf(two), parsed({ inputs: 'all' }).inputs]).toEqual([
      6,
      false,
      'all',
    ]);
  });

  test('that lacks a field, or has one of another type, is damaged', () => {
    const changes = [
      ...Object.keys(receipt).map((key) => ({ [key]: undefined })),
      { inputs: ['a', 1] },
      { reached: { a: 1 } },
      { format: '1' },
    ];
    expect(new Set([...changes.map(parsed), ...['{', 'null'].map(parseReceipt)])).toEqual(
      new Set(['Its receipt is damaged.']),
    );
    expect(parsed({ format: 2 })).toBe('Its receipt has format 2, and this redcheck reads format 1.');
  });

  test('is held against the digest of its own rule and inputs', () => {
    const asked = [];
    staleness(parsed(), requirement, { ...now, digestOf: (...given) => (asked.push(given), '') });
    expect(asked).toEqual([[requirement, ['a.js']]]);
  });

  const CHANGED = 'Its code, tests, settings, entry in the ledger or receipt changed after it was verified.';
  test.each([
    [{}, { tests: [{ name: 't', line: 9 }], origin: {} }, {}, undefined],
    [{}, { rule: 'Else.' }, {}, 'The rule was reworded after it was verified.'],
    [{}, {}, { version: '2.0' }, 'Another version of redcheck wrote its receipt.'],
    [{}, {}, { digestOf: () => 'edited' }, CHANGED],
    [{ state: 'vacuous' }, {}, {}, CHANGED],
    ...[{ id: 'a' }, { critical: true }, { tests: [{ name: 'u' }] }, { controls: [{}] }].map((entry) => [
      {},
      entry,
      {},
      CHANGED,
    ]),
  ])(
    'edited with %j, for an entry with %j and a project with %j, is stale for the reason %s',
    (own, entry, project, reason) => {
      expect(staleness(parsed(own), { ...requirement, ...entry }, { ...now, ...project })).toBe(reason);
    },
  );
});

test('each blocker of a release has its rule and its reason', () => {
  const verified = { state: 'verified' };
  const fresh = [
    { state: 'vacuous', reason: 'Green.' },
    { ...verified, critical: true, proposed: true },
    verified,
    verified,
    verified,
  ];
  const recorded = [verified, verified, { state: 'stale', reason: 'Reworded.' }, { state: 'failing' }, verified];
  expect(
    blockersOf(
      fresh.map((one, at) => ({ ...one, id: `A${at}` })),
      recorded,
    ),
  ).toEqual([
    { id: 'A0', kind: 'vacuous', reason: 'Green.' },
    { id: 'A1', kind: 'undeclared-control', reason: 'It is critical, and its control is only proposed.' },
    { id: 'A2', kind: 'stale', reason: 'Reworded.' },
    { id: 'A3', kind: 'stale', reason: 'Its receipt says failing.' },
  ]);
});
