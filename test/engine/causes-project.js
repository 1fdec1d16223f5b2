const SOURCES = {
  advice: `
function perDay(visits, days) {
  return visits / days;
}
export function advise({ visits, days }) {
  return perDay(visits, days) < 20 ? 'quiet' : 'busy';
}`,
  limits: `
const ADULT = 18;
export const isAdult = (age) => age >= ADULT;
export function isCrowded(guests, rooms) {
  return guests / rooms > 37;
}
export async function fitsOnBadge(name) {
  await null;
  return name.length <= 30;
}
export function distance(n) {
  return n < 0 ? Math.abs(n) : n;
}`,
  invoice: `
export function invoice(net) {
  return { net, tax: net * 7 };
}
export function remind(mailer, days) {
  if (days > 14) mailer.send('overdue');
  return true;
}
export class Till {
  total = 0;
  add(price, count) {
    this.total += price * count;
    return price;
  }
}
export function signIn(account) {
  return account.token.length > 3;
}`,
  hazards: `
let issued = 0;
export function purge(file, age) {
  return age >= 30 ? fs.writeFileSync(file, 'purged') : 'kept';
}
export function ticket(size) {
  issued += 1;
  return size >= 5 ? issued : -issued;
}
export function neverCalled(a) {
  return a + 1;
}`,
};

export const TOKEN = ['ghp', '0a1B2c3D4e5F6g7H8i9J0k'].join('_');

const tests = (outside) => `
it('advises', () => {
  assert.equal(advise({ visits: 8, days: 7 }), 'quiet');
  assert.equal(advise({ visits: 140, days: 7 }), 'busy');
});
it('knows limits', async () => {
  assert.deepEqual([isAdult(5), isAdult(40)], [false, true]);
  assert.deepEqual([isCrowded(10, 3), isCrowded(500, 3)], [false, true]);
  assert.deepEqual([await fitsOnBadge('Al'), await fitsOnBadge('A'.repeat(45))], [true, false]);
  assert.deepEqual([distance(-2), distance(4)], [2, 4]);
});
it('bills nothing', () => assert.equal(invoice(0).net, 0));
it('bills', () => assert.equal(invoice(1234).net, 1234));
it('reminds', () => assert.equal(remind({ send() {} }, 20), true));
it('rings up', () => assert.equal(new Till().add(5, 3), 5));
it('signs in', () => assert.ok(signIn({ token: '${TOKEN}', note: '\\u001b[2J' })));
it('keeps young files', () => assert.equal(purge(${JSON.stringify(outside)}, 2), 'kept'));
it('numbers tickets', () => assert.ok(ticket(9) > 0));
`;

const RUNNERS = {
  vitest: { script: 'vitest run', modules: true, head: "import { it } from 'vitest';" },
  jest: { script: 'jest', modules: false, head: '' },
  mocha: { script: 'mocha', modules: false, head: '' },
  'node:test': { script: 'node --test', modules: true, head: "import { it } from 'node:test';" },
};

export const RUNNER_NAMES = Object.keys(RUNNERS);

/** One project for each runner, half of them CommonJS. `purge` would write to `outside` if it were given an old age. */
export function causesProject(runner, outside) {
  const { script, modules, head } = RUNNERS[runner];
  const load = (names, from) => (modules ? `import ${names} from '${from}';` : `const ${names} = require('${from}');`);
  const files = { 'package.json': { type: modules ? 'module' : 'commonjs', scripts: { test: script } } };
  const imports = [head, load('assert', 'node:assert')];
  for (const [name, text] of Object.entries(SOURCES)) {
    const names = `{ ${Array.from(text.matchAll(/^export (?:async )?\w+ (\w+)/gm), ([, found]) => found).join(', ')} }`;
    const body = modules ? text : `${text.replaceAll('export ', '')}\nmodule.exports = ${names};`;
    files[`src/${name}.js`] = `${text.includes('fs.') ? load('fs', 'node:fs') : ''}${body}\n`;
    imports.push(load(names, `../src/${name}.js`));
  }
  return { ...files, 'test/all.test.js': imports.join('\n') + tests(outside) };
}
