import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { javascript } from '../../../src/languages/javascript/language.ts';
import { mutate, run, switchboard } from './harness.js';

function boardAfter(text, pick = () => false) {
  const { instrumented, mutants } = mutate(text);
  const board = switchboard(mutants.find(pick)?.switch);
  run(instrumented, board);
  return board;
}

describe('budgets', () => {
  test('every kind of function counts its calls, even with no mutant wanted', () => {
    const text = 'function f() {} f(); (() => 1)(); ({ get a() { return 1 } }).a; new (class { constructor() {} })()';
    const board = switchboard();
    run(mutate(text, 'a.js', { wanted: () => false }).instrumented, board);
    expect(board.calls).toBe(4);
  });

  test('each run of a loop counts its own turns', () => {
    expect(boardAfter('for (let i = 0; i < 40; i++) for (let j = 0; j < 40; j++);').spins).toEqual([]);
  });

  test.each([
    ['for (let i = 0; i < 99; i++);', [50, 99]],
    ['for (let i = 99; i >= 0; i--);', [0, 49]],
    ['const xs = Array(99); let i = 0; while (xs && i < xs.length - 1) i++', [50, 98]],
    ['let n = 99; while (n--);', [0, 48]],
    ['const xs = Array(99); while (xs.length) xs.pop()', [0, 49]],
    ['for (let i = 99; i !== 7; i--);', [7, 49]],
    ['const f = () => 1; while (f() < 2);', []],
    ['for (const x of Array(99));', []],
  ])('`%s` tells how far it has to go', (text, bounds) => {
    expect(boardAfter(text).spins.map(([, ...rest]) => rest)).toEqual([[51, ...bounds]]);
  });

  test('a loop with an emptied body is still counted', () => {
    const board = boardAfter('let i = 0; while (i < 2) { i++ }', ({ family }) => family === 'BlockStatement');
    expect(board.spins.map(([, ...rest]) => rest)).toEqual([[51, 0, 2]]);
  });
});

describe('the header', () => {
  test('follows the byte-order mark, shebang, docblock and directives', () => {
    const preamble = '\uFEFF#!/usr/bin/env node\n/** @jsx h */\n"use client";';
    expect(mutate(`${preamble}\nf(1)`).instrumented.startsWith(`${preamble}var __rc=`)).toBe(true);
  });

  test('turns type checks off after any comment that turns them on', () => {
    const { instrumented } = mutate('// @ts-check\n"use strict";\nf(1)', 'a.ts', { typeChecked: true });
    expect(instrumented).toMatch(/^\/\/ @ts-check\n\/\/ @ts-nocheck\n"use strict";var __rc=/);
  });

  /** Runs the first of some instrumented files in a process that has no switchboard yet. */
  function runInNode(files) {
    const folder = mkdtempSync(join(tmpdir(), 'redcheck lang '));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const guest = join(folder, 'guest.js');
    writeFileSync(guest, 'module.exports = { m: -1, turns: 9, at: () => false, v: (_, value) => value, step() {} };');
    for (const [file, text] of Object.entries(files)) {
      writeFileSync(
        join(folder, file),
        javascript(guest).mutate({ file, text }, { wanted: () => true, firstNumber: 0 }).instrumented,
      );
    }
    return execFileSync(process.execPath, [Object.keys(files)[0]], { cwd: folder, encoding: 'utf8' });
  }

  test('is not needed by a function that a cycle of imports calls first', () => {
    const files = {
      'a.mjs': 'import "./b.mjs"; export function add(a, b = 1 + 1) { return a + b }',
      'b.mjs': 'import { add } from "./a.mjs"; process.stdout.write(`${add(1)}`)',
    };
    expect(runInNode(files)).toBe('3');
  });

  test('leaves Node able to find the named exports of CommonJS', () => {
    const files = {
      'a.mjs': 'import { one, two } from "./b.cjs"; process.stdout.write(`${one + two}`)',
      'b.cjs': 'const one = 1; module.exports = { one, ...require("./c.cjs") }',
      'c.cjs': 'exports.two = 2',
    };
    expect(runInNode(files)).toBe('3');
  });
});

test('a constant that a Jest mock factory uses stays plain', () => {
  const text = 'const size = 1;\njest.mock("a", () => size);\nf(2);';
  const { instrumented, mutants } = mutate(text);
  expect(instrumented).toContain('const size = 1;\njest.mock("a", () => size);');
  expect([mutants[0].replacement, mutants[0].switch]).toEqual(['2', undefined]);
});

test.each([
  ['sums', (n) => `x = a${' +\nb'.repeat(n)}`],
  ['conditions', (n) => `x = a${' &&\nb'.repeat(n)}`],
  ['method chains', (n) => `x = a${'\n.filter((b) => b)'.repeat(n / 2)}`],
  ['nested callbacks', (n) => `${'x = a?.some(() => {\n'.repeat(n / 10)}${'}, b)'.repeat(n / 10)}`],
  ['objects', (n) => `() => ({${'a: b,\n'.repeat(n)}})`],
])('the instrumented text of long %s grows in proportion, with every mutant switched', (_name, build) => {
  const [short, long] = [150, 300].map((n) => mutate(build(n)));
  expect(long.instrumented.length / short.instrumented.length).toBeLessThan(2.2);
  expect(long.mutants.filter((mutant) => !mutant.switch)).toEqual([]);
});
