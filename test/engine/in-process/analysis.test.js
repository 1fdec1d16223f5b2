import { expect, test } from 'vitest';
import { Memory } from '../../../src/engine/reuse-memory.ts';
import { littleProject, writeFiles } from '../../app/little-project.js';
import { run, simple } from './project.js';
import { aWhile } from './runner.js';

const FILES = { ...simple('return «1 → 2 → +1 → 3 → 4»'), 'src/b.js': 'exports.g = () => «5 → 6»;' };
const TRAITS = { 4: { switch: undefined } };

/** Analysers of src/a.js that reject `2` and `+1`, and that die after `most` answers. */
function analysers(most = Infinity) {
  const asked = [];
  async function answer(_lane, patches, _concurrency, tell) {
    await aWhile();
    asked.push(patches.map(({ file, replacement }) => `${file} ${replacement}`).join());
    for (const patch of patches.slice(0, most))
      tell(patch, ['2', '+1'].includes(patch.replacement) ? `no ${patch.replacement}` : undefined);
    if (most < patches.length) throw new Error('It died.');
  }
  return { asked, session: { analysis: { files: new Set(['src/a.js']), run: answer } }, traits: TRAITS };
}

test('a mutant that analysers reject gets no trial, and only switched ones in their files are put to them', async () => {
  const [options, steps] = [analysers(), []];
  const onProgress = ({ phase, done, total }) => phase === 'analysis' && steps.push(`${done}/${total}`);
  const { inOrder, mutants, trialsOf, notices } = await run(FILES, { ...options, job: { onProgress } });
  expect(inOrder).toEqual(['CompileError', 'CompileError', 'Killed', 'Killed', 'NoCoverage']);
  expect([mutants[0].reason, trialsOf(mutants[0].id), notices]).toEqual(['no 2', [], []]);
  expect([options.asked, steps]).toEqual([['src/a.js 2,src/a.js +1,src/a.js 3'], ['0/3', '1/3', '2/3', '3/3']]);
});

test('if the analysers die, their answers stand, the tests judge the rest, and a note says so', async () => {
  const { inOrder, notices } = await run(FILES, analysers(1));
  expect(inOrder.slice(0, 2)).toEqual(['CompileError', 'Survived']);
  expect(notices).toEqual([
    { message: expect.stringMatching(/analysers.*It died\.$/), remedy: expect.stringContaining('redcheck explain') },
  ]);
});

test("analysers' answers outlast a change to a test or to Markdown, but none to a source", async () => {
  const [root, records, options] = [littleProject(FILES), new Map(), analysers()];
  const store = { read: (name) => records.get(name), write: (name, bytes) => void records.set(name, bytes) };
  async function after(changes) {
    writeFiles(root, changes);
    const { mutants } = await run(FILES, { ...options, root, job: { memory: new Memory(store, root, 'tool') } });
    return [mutants[0].reason, options.asked.length];
  }
  const edited = (file) => ({ [file]: `${FILES[file]}\n` });
  expect(await after({})).toEqual(['no 2', 1]);
  expect(await after({ ...edited('a.test.js'), 'notes.md': 'x' })).toEqual(['no 2', 1]);
  expect(await after({ ...edited('src/b.js'), 'notes.md': 'yz' })).toEqual(['no 2', 2]);
});
