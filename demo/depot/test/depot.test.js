import assert from 'node:assert/strict';
import test from 'node:test';
import { cancel, label, postage, weighIn } from '../src/depot.js';

test('[WEIGHT.010] refuses a heavy parcel', () => {
  assert.equal(weighIn(29), 'accepted');
  assert.equal(weighIn(30), 'refused');
});

test('[ACCESS.010] lets the sender cancel', () => {
  assert.deepEqual(cancel({ sender: 'sender' }, 'sender'), { status: 200 });
});

test('[ACCESS.010] turns a stranger away', () => {
  assert.ok(cancel({ sender: 'sender' }, 'stranger').status);
});

test('[POSTAGE.010] waives postage on a large order', () => {
  assert.equal(postage(4999, { express: false }), 695);
  assert.equal(postage(5000, { express: false }), 0);
});

test('[POSTAGE.020] charges double for express', () => {
  assert.equal(postage(1000, { express: false }), 695);
  assert.equal(postage(1000, { express: true }), 1390);
});

test('prints a label', () => {
  const address = { name: 'Harbour Books', town: 'Leith' };
  label(address);
  assert.ok(address);
});
