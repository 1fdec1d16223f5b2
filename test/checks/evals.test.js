import { describe, expect, test } from 'vitest';
import { evalSchema, evalsSchema, kindOf } from '../../src/checks/evals/declaration.ts';
import { evaluation } from '../../src/checks/evals/evaluation.ts';
import { labelledSchema, scoresOn } from '../../src/checks/evals/scoring.ts';
import { outputSubject, testSubject, traceSubject } from '../../src/checks/evals/subjects.ts';
import { callsIn, faultIn, parseJson } from '../../src/checks/evals/traces.ts';
import { entails, scripted } from './advisor.js';
import { refusalOf } from './refusal.js';

const complaintOf = (schema, value) =>
  schema.safeParse(value).error?.issues.map(({ path, message }) => `${path} ${message}`.trim())[0];
const RUBRIC = { rubric: 'It is polite.' };

describe('a declaration', () => {
  test.each([
    [{ tests: 'a.test.js' }, 'test'],
    [{ tests: ['a'], knownBad: { test: 'it()' } }, 'test'],
    [{ ...RUBRIC, run: 'node a.js', inputs: [1], threshold: 1, maxEntropy: 0 }, 'output'],
    [{ requirement: 'A.1', outputs: 'out/*' }, 'output'],
    [{ ...RUBRIC, output: null, input: 1, promoted: null }, 'output'],
    [{ traces: 'a.json', never: 'delete' }, 'trace'],
    [{ trace: [], calls: [], exact: true }, 'trace'],
    [{ trace: [], calls: ['a', { tool: 'b' }] }, 'trace'],
  ])('%j judges a subject of the kind %s', (declared, kind) => {
    expect(kindOf(evalSchema.parse(declared))).toBe(kind);
  });

  test.each([
    [RUBRIC, 'An eval needs exactly one of tests, run, outputs, output, traces, trace'],
    [{ tests: 'a', output: 1 }, 'An eval needs exactly one of'],
    [{ tests: 'a', calls: ['a'] }, '"calls" and "never" are for traces'],
    [{ output: 'a', never: 'a' }, '"calls" and "never" are for traces'],
    [{ trace: [], exact: true }, '"exact" needs "calls"'],
    [{ output: 1, inputs: [1] }, '"inputs" needs "run"'],
    [{ run: 'a', input: 1 }, '"input" needs "output"'],
    [{ output: 1 }, 'This eval checks nothing'],
    [{ trace: [], calls: [] }, 'This eval checks nothing'],
    [{ ...RUBRIC, output: 1, knownBad: { test: 'a' } }, '"knownBad" needs "output" here'],
    [{ tests: 'a', threshold: 0 }, 'threshold'],
    [{ tests: 'a', threshold: 1.01 }, 'threshold'],
    [{ tests: 'a', maxEntropy: -0.1 }, 'maxEntropy'],
    [{ tests: 'a', rubric: ' ' }, 'rubric'],
    [{ tests: [] }, 'tests'],
    [{ ...RUBRIC, run: 'a', inputs: [] }, 'inputs'],
    [{ ...RUBRIC, run: 'a', inputs: Array(1001).fill(0) }, 'inputs'],
  ])('is refused for its fault (%#)', (declared, complaint) => {
    expect(complaintOf(evalSchema, declared)).toContain(complaint);
  });

  test('has its defaults, lists for single paths, and values as JSON would record them', () => {
    const promoted = ['pass', 'fail'].map((verdict) => ({ subject: 's', verdict, value: 1, basis: 'b' }));
    expect(evalSchema.parse({ id: 7, trace: [new Date(0)], never: ' x ', calls: ['a'], promoted })).toEqual({
      id: '7',
      threshold: 0.7,
      trace: ['1970-01-01T00:00:00.000Z'],
      never: ['x'],
      calls: [{ tool: 'a' }],
      promoted,
    });
  });

  test('in a file needs an id of its own, in any letter case', () => {
    const complaints = [['a'], ['a', 'b'], ['a', 'b', 'A'], [undefined], []].map((ids) =>
      complaintOf(
        evalsSchema,
        ids.map((id) => ({ id, tests: 't' })),
      ),
    );
    expect(complaints).toEqual([
      undefined,
      undefined,
      '2 Each eval needs an id of its own',
      '0 Each eval needs an id of its own',
      expect.any(String),
    ]);
  });
});

describe('a trace', () => {
  const CALL = { tool: 'refund', args: { amount: 60 } };
  const { args } = CALL;
  const text = JSON.stringify(args);

  test.each([
    ['a plain list', [CALL]],
    [
      "Anthropic's messages",
      {
        messages: [
          { role: 'user', name: 'Ann', content: 'Hi' },
          {
            role: 'assistant',
            content: [{ type: 'text' }, { type: 'thinking' }, { type: 'tool_use', name: 'refund', input: args }],
          },
          { role: 'user', content: [{ type: 'tool_result', name: 'refund' }, { type: 'image' }, { type: 'document' }] },
        ],
      },
    ],
    [
      "OpenAI's completions",
      {
        choices: [
          {
            message: {
              role: 'assistant',
              content: null,
              tool_calls: [{ type: 'function', function: { name: 'refund', arguments: text } }],
            },
          },
          { role: 'tool', tool: 'refund' },
        ],
      },
    ],
    ["OpenAI's older function call", [{ role: 'assistant', function_call: { name: 'refund', arguments: text } }]],
    [
      "OpenAI's responses",
      [
        { type: 'reasoning' },
        { type: 'function_call', name: 'refund', arguments: text },
        { type: 'function_call_output' },
      ],
    ],
    [
      "the AI SDK's steps",
      { steps: [{ name: 'step', toolCalls: [{ toolName: 'refund', input: args }] }, { calls: [{ type: 'file' }] }] },
    ],
    ['a call that has content of its own', [{ name: 'refund', args, content: [] }]],
  ])('is read from %s', (_, trace) => {
    expect(callsIn(trace)).toEqual([CALL]);
  });

  test.each([
    [{ tool: 'a', content: 'done' }, {}],
    [{ name: 'a' }, {}],
    [{ name: 'a', arguments: '' }, {}],
    [{ name: 'a', arguments: 'ls -l' }, 'ls -l'],
    ...['output_call', 'text_editor', 'thinking_tool', 'read_file'].map((type) => [{ type, name: 'a' }, {}]),
  ])('%j is a call with the arguments %j', (call, expected) => {
    expect(callsIn(call)).toEqual([{ tool: 'a', args: expected }]);
  });

  test("the name of a message's author is no tool", () => {
    expect(callsIn({ role: 'user', name: 'Ann', input: 'Hi', content: null })).toEqual([]);
  });

  test('is not understood if any part is not, or if it is nested over 20 deep', () => {
    const nested = (depth) => (depth === 0 ? CALL : [nested(depth - 1)]);
    const odd = [
      [CALL, { run: 'rm' }],
      [CALL, null],
      'text',
      { role: 'user' },
      { content: 'Hi' },
      { tool: 1 },
      nested(21),
    ];
    expect(odd.map((trace) => callsIn(trace))).toEqual(odd.map(() => undefined));
    expect(callsIn(nested(20))).toEqual([CALL]);
  });

  test('may be JSON or JSON Lines', () => {
    expect(['{"a":\n1}', '\n{"a": 1} \r\n\n {"b": 2}\n3\n', '{"a"'].map(parseJson)).toEqual([
      { a: 1 },
      [{ a: 1 }, { b: 2 }, 3],
      undefined,
    ]);
  });

  test.each([
    [{ calls: ['get', 'refund'] }, undefined],
    [{ calls: ['get', 'note', 'refund'], exact: true, never: 'delete' }, undefined],
    [{ calls: [{ tool: 'refund', args: { to: { id: 1 }, lines: [1] } }] }, undefined],
    [{ never: ['x', 'note'] }, 'note is called, which it never may be.'],
    [{ calls: ['refund', 'get'] }, 'get is called where refund was expected.'],
    [{ calls: ['get', 'mail'] }, 'The expected call of mail is missing.'],
    [{ calls: ['get', 'note'], exact: true }, 'refund is called after the last call that was expected.'],
    [
      { calls: [{ tool: 'get', args: { id: 1, all: { x: 1 } } }] },
      'get is called with {"id":1}, not {"id":1,"all":{"x":1}}.',
    ],
    [
      { calls: [{ tool: 'refund', args: { lines: [] } }] },
      'refund is called with {"to":{"id":1,"x":2},"lines":[1]}, not {"lines":[]}.',
    ],
  ])('is held against %j', (checks, fault) => {
    const made = [
      { tool: 'get', args: { id: 1 } },
      { tool: 'note' },
      { tool: 'refund', args: { to: { id: 1, x: 2 }, lines: [1] } },
    ];
    expect(faultIn(made, evalSchema.parse({ trace: [], ...checks }))).toBe(fault);
  });
});

describe('an eval', () => {
  const opinion = (score, reason = 'It is curt.') => ({ reason, score });
  const judge = (...opinions) => scripted({ eval: opinions, entailment: entails(false) }, { samples: opinions.length });
  const byOutput = (name) => scripted({ eval: ({ output }) => opinion(output.includes('Sorry') ? 1 : 0) }, { name });
  const OUTPUT = { ...RUBRIC, output: '' };
  function evaluate(declared, subjects, advisor, history = new Map()) {
    const made = subjects.map((one, at) => (typeof one === 'string' ? outputSubject(`s${at}`, one) : one));
    return evaluation(evalSchema.parse(declared), made, { advisor, history });
  }
  const checked = (verdict, code = 'expect(f())\n  .toBe(1)') =>
    testSubject(
      {
        file: 'a.test.js',
        titles: ['f', 'adds'],
        verdict,
        evidence: { summary: 'Seen.' },
        tells: [{ message: 'A mirror.' }],
      },
      { code, surroundings: 'const f' },
    );
  const decisions = ({ verdict, subjects }) => [
    verdict,
    ...subjects.map((one) => `${one.verdict} by ${one.decidedBy}`),
  ];

  test('passes from its threshold up, with the mean score of the samples that agree', async () => {
    const advisor = judge(opinion(0.7, 'Kind.'), opinion(0.8), opinion(0.8), opinion(0.1), opinion(0.8));
    expect(
      await evaluate({ ...OUTPUT, id: 'tone' }, [outputSubject('reply', { text: 'Hi' }, 'Help')], advisor),
    ).toEqual({
      id: 'tone',
      verdict: 'pass',
      threshold: 0.7,
      subjects: [
        {
          subject: 'reply',
          verdict: 'pass',
          score: 0.775,
          reason: 'Kind.',
          clusters: [4, 1],
          entropy: expect.closeTo(0.5),
          decidedBy: 'model',
          stableRuns: 1,
        },
      ],
    });
    const [{ instructions, material }] = advisor.prompts;
    expect(instructions).toMatch(/a program's output[^]*It is polite\.[^]*reason first[^]*score from 0/);
    expect(material).toEqual({ input: 'Help', output: '{\n  "text": "Hi"\n}' });
  });

  test.each([
    [[opinion(0.69), opinion(0), opinion(0.1)], {}, 'fail', 0.263],
    [[opinion(0), opinion(0), opinion(0, 'It is too long.')], {}, 'unsure', 0],
    [[opinion(1), opinion(1), opinion(0)], { maxEntropy: 0.7 }, 'pass', 1],
  ])('with the opinions %j and %j is %s', async (opinions, settings, verdict, score) => {
    expect(await evaluate({ ...OUTPUT, ...settings }, ['x'], judge(...opinions))).toMatchObject({
      id: 'eval',
      verdict,
      subjects: [{ score }],
    });
  });

  test('compares the faults that its judge names in the light of the rubric', async () => {
    const advisor = judge(opinion(0), opinion(0, 'It is long.'));
    await evaluate(OUTPUT, ['x'], advisor);
    expect(advisor.asked('entailment')[0].material).toEqual({
      question: expect.stringContaining('It is polite.'),
      first: 'It is curt.',
      second: 'It is long.',
    });
  });

  test('shows the judge an input only if there is one', () => {
    const inputs = [undefined, null, [1]].map((input) => outputSubject('s', 'Hi', input).material.input);
    expect(inputs).toEqual([undefined, 'null', '[\n  1\n]']);
  });

  test.each([-0.1, 1.1])('takes no score of %d', async (score) => {
    expect(await refusalOf(evaluate(OUTPUT, ['x'], judge(opinion(score))))).toContain('unusable answer');
  });

  test('has the worst verdict of its subjects, and none if it has none', async () => {
    expect(decisions(await evaluate(OUTPUT, ['Sorry', 'No'], byOutput()))).toEqual([
      'fail',
      'pass by model',
      'fail by model',
    ]);
    expect(decisions(await evaluate(OUTPUT, [], byOutput()))).toEqual(['unjudged']);
    expect((await evaluate({ ...OUTPUT, knownBad: { output: 'No' } }, ['x'], undefined)).subjects).toEqual([
      { subject: 's0', verdict: 'unjudged', reason: 'It needs a model, and none is configured.', decidedBy: 'nobody' },
    ]);
  });

  test.each([
    ['rejects', () => byOutput(), 'No', ['pass', 'pass by model']],
    ['passes', () => byOutput(), 'Sorry, no', ['vacuous', 'unjudged by nobody']],
    ['is unsure of', () => judge(opinion(0), opinion(1)), 'No', ['unsure', 'unjudged by nobody']],
  ])('whose judge %s the known-bad example', async (_, make, output, expected) => {
    const advisor = make();
    const result = await evaluate({ ...OUTPUT, knownBad: { input: 'Help', output } }, ['Sorry'], advisor);
    expect([decisions(result), result.knownBad.subject, advisor.prompts[0].material]).toEqual([
      expected,
      'known-bad example',
      { input: 'Help', output },
    ]);
    expect(result.subjects[0].reason).toMatch(expected[0] === 'pass' ? /curt/ : /did not reject the known-bad/);
  });

  test('settles a trace with no model where it can, its known-bad example too', async () => {
    const advisor = byOutput();
    const traced = (more, ...traces) => {
      const declared = { trace: [], never: 'rm', ...more };
      return evaluate(
        declared,
        traces.map((trace) => traceSubject('t', trace, evalSchema.parse(declared))),
        advisor,
      );
    };
    const [good, bad] = [[{ tool: 'ls' }], [{ tool: 'rm' }]];
    expect(await traced({ knownBad: { trace: bad } }, good, bad, 'odd', undefined)).toMatchObject({
      verdict: 'fail',
      knownBad: { verdict: 'fail', decidedBy: 'check' },
      subjects: [
        { subject: 't', verdict: 'pass', reason: 'The calls are as listed.', decidedBy: 'check' },
        { verdict: 'fail', reason: 'rm is called, which it never may be.' },
        { subject: 't', verdict: 'unjudged', reason: expect.stringContaining('not a JSON list of tool calls') },
        { verdict: 'unjudged' },
      ],
    });
    expect((await traced({ knownBad: { trace: good } }, good)).verdict).toBe('vacuous');
    expect((await traced({ ...RUBRIC, knownBad: { trace: good } }, bad)).knownBad).toBeUndefined();
    expect(decisions(await traced({ ...RUBRIC, knownBad: { trace: 'odd' } }, good))).toEqual([
      'unjudged',
      'unjudged by nobody',
    ]);
    expect(advisor.prompts).toEqual([]);
  });

  test('shows the judge a whole trace, but is promoted on its calls', async () => {
    const [advisor, declared] = [judge(opinion(1)), { ...RUBRIC, trace: [] }];
    const subject = traceSubject('t', { name: 'ls' }, evalSchema.parse(declared));
    await evaluate(declared, [subject], advisor);
    expect([subject.name, subject.value]).toEqual(['t', [{ tool: 'ls', args: {} }]]);
    expect(advisor.prompts).toMatchObject([
      { instructions: expect.stringContaining('trace'), material: { trace: '{\n  "name": "ls"\n}' } },
    ]);
  });

  test('fails a hollow test with no model, and gives the judge the others with their evidence', async () => {
    const advisor = judge(opinion(0), opinion(0));
    const result = await evaluate(
      { tests: 'a', knownBad: { test: 'it()' } },
      ['hollow', 'unjudged', 'weak'].map((verdict) => checked(verdict)),
      advisor,
    );
    expect(result.subjects).toMatchObject([
      { subject: 'a.test.js > f > adds', verdict: 'fail', reason: 'The test is hollow. Seen.', decidedBy: 'check' },
      { verdict: 'unjudged', reason: 'Seen.' },
      { decidedBy: 'model' },
    ]);
    expect(advisor.prompts[0].instructions).toMatch(/mutation evidence[^]*what its title says/);
    expect([advisor.prompts[0].material, advisor.prompts[2].material]).toEqual([
      { test: 'it()' },
      {
        title: 'f > adds',
        test: 'expect(f())\n  .toBe(1)',
        'the rest of its file': 'const f',
        'mutation evidence': 'The test is weak. Seen.\nA mirror.',
      },
    ]);
  });

  test('counts fresh runs in a row that give one verdict, for one subject and model', async () => {
    const [history, cache] = [new Map(), new Map()];
    const cached = () => scripted({ eval: opinion(1) }, { cache });
    const runs = [
      [cached(), 1],
      [cached(), 1],
      [byOutput(), 2],
      [byOutput('another'), 1],
      [judge(opinion(0)), 1],
      [cached(), 0],
      [judge(opinion(0)), 2],
      [judge(opinion(0), opinion(1)), 0],
      ...Array.from({ length: 11 }, (_, at) => [judge(opinion(1)), at + 1]),
      [scripted(), undefined],
    ];
    const seen = [];
    for (const [advisor] of runs) seen.push((await evaluate(OUTPUT, ['Sorry'], advisor, history)).subjects[0]);
    expect(seen.map(({ stableRuns, promotion }) => [stableRuns, promotion?.verdict])).toEqual(
      runs.map(([, count]) => [count, count >= 3 ? 'pass' : undefined]),
    );
    expect((await evaluate(OUTPUT, ['Sorry!'], byOutput(), history)).subjects[0].stableRuns).toBe(1);
  });

  describe('once promoted', () => {
    async function promoted(declared, subject, score) {
      const history = new Map();
      let result;
      for (let run = 0; run < 3; run++) result = await evaluate(declared, [subject], judge(opinion(score)), history);
      return { ...declared, promoted: [result.subjects[0].promotion] };
    }

    test('needs no model for the same subject, fails another value, and lapses with its rubric or threshold', async () => {
      const declared = await promoted(OUTPUT, 'Sorry', 1);
      expect((await evaluate(declared, ['Sorry', 'Sorry'])).subjects).toMatchObject([
        { subject: 's0', verdict: 'pass', reason: 'It is as it was when promoted.', decidedBy: 'promotion' },
        { decidedBy: 'nobody' },
      ]);
      expect((await evaluate(declared, ['No'])).subjects).toEqual([
        {
          subject: 's0',
          verdict: 'fail',
          reason: expect.stringContaining('It is now "No", not the promoted "Sorry".'),
          decidedBy: 'promotion',
        },
      ]);
      for (const change of [{ rubric: 'It is short.' }, { threshold: 0.8 }])
        expect((await evaluate({ ...declared, ...change }, ['Sorry'])).verdict).toBe('unjudged');
    });

    test('as a failure, holds until the subject changes', async () => {
      const declared = await promoted(OUTPUT, 'No', 0);
      expect([(await evaluate(declared, ['No'])).verdict, (await evaluate(declared, ['Sorry'])).verdict]).toEqual([
        'fail',
        'unjudged',
      ]);
    });

    test("holds for a test's code in any layout, and has an edited or weakened test judged again", async () => {
      const declared = await promoted({ tests: 'a' }, checked('proven'), 1);
      const subjects = [
        checked('proven', 'expect(f()) .toBe(1)'),
        checked('proven', 'expect(f()).toBe(1)'),
        checked('weak'),
      ];
      expect(decisions(await evaluate(declared, subjects)).slice(1)).toEqual([
        'pass by promotion',
        'unjudged by nobody',
        'unjudged by nobody',
      ]);
    });
  });
});

describe('scoring a model', () => {
  const item = (id, label, subject) => ({ id, label, ...RUBRIC, ...subject });

  test('counts right answers, false passes, false fails and unsure ones, and shows the model no label', async () => {
    const scores = [1, 1, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0];
    const advisor = scripted({ eval: scores.map((score) => ({ reason: 'So.', score })) });
    const outputs = ['pass', 'fail', 'fail', 'pass', 'pass'].map((label, at) =>
      item(`o${at}`, label, { input: 'Hi', output: at }),
    );
    const { total, byKind, items } = await scoresOn(
      labelledSchema.parse([...outputs, { id: 't', label: 'fail', test: ' it() ' }]),
      advisor,
    );
    expect(total).toEqual({ total: 6, right: 2, falsePasses: 2, falseFails: 1, unsure: 1 });
    expect(byKind).toEqual({
      test: { total: 1, right: 1, falsePasses: 0, falseFails: 0, unsure: 0 },
      output: { ...total, total: 5, right: 1 },
    });
    expect(items[1]).toMatchObject({ id: 'o1', kind: 'output', label: 'fail', verdict: 'pass' });
    expect([advisor.prompts[0].material, advisor.prompts[10].material]).toEqual([
      { input: 'Hi', output: '0' },
      { test: 'it()' },
    ]);
  });

  test('refuses an item that cannot be judged', async () => {
    const sets = [
      [item('a', 'pass', {})],
      [item('a', 'pass', { output: 1, trace: [] })],
      [{ id: 'a', label: 'pass', output: 1 }],
      [item('a', 'pass', { rubric: ' ', output: 1 })],
    ];
    expect(sets.map((set) => complaintOf(labelledSchema, set))).toEqual([
      '0 An item needs one of test, output, trace',
      '0 An item needs one of test, output, trace',
      '0 An item needs a "rubric"',
      expect.stringContaining('rubric'),
    ]);
    expect(
      await refusalOf(scoresOn(labelledSchema.parse([item('a', 'pass', { trace: 'odd' })]), scripted({}))),
    ).toMatch(/^usage: a: It is not a JSON list.*Correct the item/);
  });
});
