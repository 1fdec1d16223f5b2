import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { typeCheck } from '../../../src/languages/javascript/typecheck/typecheck.ts';

const COMPILERS = { 5: 'test/toolchains/jest-29/node_modules/typescript', 7: 'node_modules/typescript' };
const compilerOptions = { strict: true, noUnusedLocals: true, lib: ['es5'], types: [] };

function lay(release, files) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'type check-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const root = path.join(folder, 'lane');
  const compiler = path.join(root, 'node_modules/typescript');
  fs.mkdirSync(path.dirname(compiler), { recursive: true });
  fs.symlinkSync(path.resolve(import.meta.dirname, '../../..', COMPILERS[release]), compiler, 'junction');
  for (const [file, text] of Object.entries(files)) fs.writeFileSync(path.join(root, file), text);
  return { lane: { folder: root, root, cache: folder, env: { PATH: process.env.PATH } }, compiler };
}

/** The error code for each edit of a.ts, all checked in one request. */
async function codes(lane, edits, options = { rules: [], requested: true }) {
  const text = fs.readFileSync(path.join(lane.root, 'a.ts'), 'utf8');
  const patches = edits.map(([find, replacement]) => {
    const start = text.indexOf(find);
    return { file: 'a.ts', start, end: start + find.length, replacement };
  });
  const complaints = await typeCheck(lane, patches, options);
  expect(fs.readFileSync(path.join(lane.root, 'a.ts'), 'utf8')).toBe(text);
  return complaints.map((complaint) => complaint?.split(':')[0]);
}

const project = (source, rest) => ({ 'tsconfig.json': JSON.stringify({ compilerOptions }), 'a.ts': source, ...rest });

describe.each([5, 7])('with TypeScript %i', (release) => {
  test('only the patches that break the types are rejected', async () => {
    const source = `\uFEFF// 🥇\r
      export function size(list?: string[]): number { return list?.length ?? 0; }\r
      export function twice(n: number): number { return n * 2; }`;
    const edits = [
      ['list?.length', 'list.length'],
      ['?? 0', '?? 1'],
      ['n * 2', 'n / 2'],
      ['{ return n * 2; }', '{}'],
    ];
    expect(await codes(lay(release, project(source)).lane, edits)).toEqual(['TS18048', undefined, undefined, 'TS2355']);
  });

  test('an error that is there without the patch does not count, even inside it', async () => {
    const source = `export function f(n: number) { return n > 1 && missing; }\nexport const wrong: string = 1;`;
    const edits = [
      ['n > 1 && missing', 'n > 100 || missing'],
      ['n > 1', 'n > other'],
    ];
    expect(await codes(lay(release, project(source)).lane, edits)).toEqual([undefined, 'TS2304']);
  });

  test('a patch is rejected for what it breaks in another file, and its neighbours are not', async () => {
    const source = `export function name() { return 'a'; }\nexport function loud() { return name() + '!'; }`;
    const { lane } = lay(release, project(source, { 'b.ts': `import { name } from './a'; name().length;` }));
    expect(
      await codes(lane, [
        [`{ return 'a'; }`, '{}'],
        [`'!'`, '""'],
      ]),
    ).toEqual(['TS2339', undefined]);
  });

  test('a name left unused is blamed on the patch that removed its use', async () => {
    const source = `const digits = /\\d+/;\nexport function has(text: string): boolean { return digits.test(text); }`;
    const edits = [
      ['/\\d+/', '/\\d/'],
      ['digits.test(text)', '!text'],
    ];
    expect(await codes(lay(release, project(source)).lane, edits)).toEqual([undefined, 'TS6133']);
  });

  test('a file is checked by the referenced project that holds it', async () => {
    const { lane } = lay(release, {
      'tsconfig.json': JSON.stringify({ files: [], references: [{ path: './tsconfig.app.json' }] }),
      'tsconfig.app.json': JSON.stringify({ compilerOptions }),
      'a.ts': `export const n: number = 1;`,
    });
    expect(await codes(lane, [['1', '""']])).toEqual(['TS2322']);
  });
});

test("a test command's rules say which files and codes count", async () => {
  const source = `export const n: number = 1;\nexport function f(): number { return 2; }\nexport const o = { k: 3 };`;
  const { lane, compiler } = lay(5, { 'a.ts': source, 'b.ts': `import { o } from './a'; o.k;` });
  const files = ['a.ts', 'b.ts'].map((file) => path.join(lane.root, file));
  const rules = [{ compiler, options: { types: [] }, files, reported: [files[0]], ignoredCodes: [2355] }];
  const edits = [
    ['1', '""'],
    ['{ return 2; }', '{}'],
    ['{ k: 3 }', '{}'],
  ];
  expect(await codes(lane, edits, { rules, requested: false })).toEqual(['TS2322', undefined, undefined]);
});

test('a request to check types without a tsconfig.json is refused with its remedy', async () => {
  await expect(codes(lay(5, { 'a.ts': 'export const n = 1;' }).lane, [['1', '2']])).rejects.toMatchObject({
    kind: 'usage',
    message: expect.stringContaining('no tsconfig.json'),
    remedy: expect.stringContaining('--typecheck'),
  });
});
