import { expect, test } from 'vitest';
import { ageProject, redcheck } from '../../cli/redcheck.js';

const SOURCE = `import { escape } from 'node:querystring';
export const link = (name) => escape(name).length > 0;
export function admit(age) { if (age < 18) throw new Error('too young'); }
export function parse(age) { if (age < 0) throw new Error('negative'); return { age }; }
export const later = async (age) => age + 1;
export function route(kind, handlers) { handlers[kind === 'a' ? 0 : 1](kind); }
export function Bare() {}
Bare.prototype = Object.create(null);
`;

const TESTS = `import assert from 'node:assert';
import test from 'node:test';
import { admit, Bare, later, link, parse, route } from '../src/age.js';
test('guards a refusal', () => {
  try { admit(40); } catch { assert.fail('refused'); }
});
test('guards two refusals', () => assert.doesNotThrow(() => { parse(1); admit(40); }));
test('guards a call and drops its answer', () => {
  try { parse(40); } catch (error) { assert.fail(error); }
});
test('asserts inside the guard', async () => {
  try { assert.equal(await later(1), 2); } catch ({ message }) { throw new Error(message); }
  try { assert.equal(await later(2), 3); } catch (error) { throw new Error('wrong'); }
});
test('asserts before a handler', () => later(1).then((age) => assert.equal(age, 2)).catch(() => assert.fail()));
test('counts its assertions', (t) => {
  t.plan(1);
  route('a', [(kind) => t.assert.equal(kind, 'a'),
    (kind) => t.assert.equal(kind, 'b')]);
});
test('has a fake with the name of a real import', () => assert.equal(link('a', { escape: () => '' }), true));
test('inherits nothing', () => {
  const bare = new Bare();
  assert.ok(!('toString' in bare));
});
`;

test('a handler that only fails the test is judged by what it caught, and raises no false alarm', async () => {
  const { stdout } = await redcheck(ageProject({ 'src/age.js': SOURCE, 'test/age.test.js': TESTS }), 'tests', '--json');
  const { tests } = JSON.parse(stdout);
  expect(Object.fromEntries(tests.map(({ name, verdict }) => [name, verdict]))).toEqual({
    'guards a refusal': 'proven',
    'guards two refusals': 'proven',
    'guards a call and drops its answer': 'hollow',
    'asserts inside the guard': 'proven',
    'asserts before a handler': 'proven',
    'counts its assertions': 'proven',
    'has a fake with the name of a real import': 'proven',
    'inherits nothing': 'proven',
  });
  expect(tests.flatMap(({ tells }) => tells)).toEqual([]);
});
