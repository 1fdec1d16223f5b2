/**
 * Little projects that are green under plain Jest. Each would turn red if one run of a test file left something
 * behind for the next, or if a step of Jest's own were missed.
 */

const manifest = (jest = {}, rest = {}) => JSON.stringify({ name: 'subject', private: true, jest, ...rest });

/** Only packages of some size stay loaded. */
export const BULK = `/*${' '.repeat(100_000)}*/`;

export const packages = {
  'package.json': manifest(),
  'node_modules/transport/index.js': `exports.send = () => 'real'; ${BULK}`,
  'node_modules/client/index.js': `const transport = require('transport'); exports.get = () => transport.send(); ${BULK}`,
  'node_modules/tidy/index.js': `const box = require('./box'); afterEach(() => box.splice(0)); module.exports = box; ${BULK}`,
  'node_modules/tidy/box.js': `module.exports = []; ${BULK}`,
  'node_modules/even/index.js': `expect.extend({ toBeEven: (n) => ({ pass: n % 2 === 0, message: () => 'odd' }) }); ${BULK}`,
  'node_modules/polyfill/index.js': `require('./last'); ${BULK}`,
  'node_modules/polyfill/last.js': `Array.prototype.last = function () { return this.at(-1); }; global.polyfilled = true; ${BULK}`,
  'node_modules/stub/index.js': `exports.answer = jest.fn(() => 42); ${BULK}`,
  'node_modules/cases/index.js': `const { test } = global; module.exports = (name, body) => test(name, body); ${BULK}`,
  'node_modules/later/index.js': `const { setTimeout } = global; module.exports = (work) => setTimeout(work, 1); ${BULK}`,
  'a-real.test.js': `
    const client = require('client');
    const later = require('later');
    test('nothing is mocked', () => expect(client.get()).toBe('real'));
    test('nothing is polyfilled', () => expect([[].last, global.polyfilled]).toEqual([undefined, undefined]));
    test('no matcher is added', () => expect(expect(2).toBeEven).toBeUndefined());
    test('timers are real', (done) => void later(done));`,
  'b-mocked-beneath.test.js': `
    jest.mock('transport', () => ({ send: () => 'mocked' }));
    test('a package sees the mock of its import', () => expect(require('client').get()).toBe('mocked'));`,
  'c-mocked-too-late.test.js': `
    require('client');
    jest.doMock('transport', () => ({ send: () => 'mocked' }));
    test('a loaded package keeps its import', () => expect(require('client').get()).toBe('real'));`,
  'd-load-effects.test.js': `
    const box = require('tidy');
    require('even');
    require('polyfill');
    require('cases')('a package declares a test', () => expect(require('stub').answer()).toBe(42));
    test.each([1, 2])('its hook cleans up', (n) => expect(box.push(n)).toBe(1));
    test('its matcher is there', () => { expect(2).toBeEven(); expect([2]).toEqual([expect.toBeEven()]); });
    test('its polyfill is there', () => expect([[7].last(), polyfilled]).toEqual([7, true]));`,
  'e-overwritten.test.js': `
    const transport = require('transport');
    test('an export is replaced for good', () => { expect(transport.send()).toBe('real'); transport.send = jest.fn(); });`,
  'f-second-instances.test.js': `
    const first = require('transport');
    test('isolated', () => void jest.isolateModules(() => expect(require('transport')).not.toBe(first)));
    test('automocked', () => expect(jest.createMockFromModule('client').get()).toBeUndefined());
    test('reset', () => { jest.resetModules(); expect(require('transport')).not.toBe(first); });`,
  'g-fake-timers.test.js': `
    jest.useFakeTimers();
    const later = require('later');
    test('a package captures them', () => { later(() => {}); expect(jest.getTimerCount()).toBe(1); });`,
};

export const jestState = {
  'package.json': manifest(),
  'counter.js': `let count = 0; exports.next = () => ++count;`,
  'a-dirty.test.js': `
    jest.setTimeout(20);
    jest.retryTimes(2);
    jest.useFakeTimers({ legacyFakeTimers: true });
    jest.mock('./counter');
    expect.addSnapshotSerializer({ test: (value) => typeof value === 'number', print: () => 'a number' });
    expect.addEqualityTesters([() => true]);
    jest.spyOn(require('node:os'), 'platform').mockReturnValue('plan9');
    process.env.LEFT = 'behind';
    process.on('message', () => {});
    process.argv.push('--left');
    console.warn = () => { throw new Error('warned'); };
    let tries = 0;
    test('passes when retried', () => expect(++tries).toBe(2));
    test('is automocked', () => expect(require('./counter').next()).toBeUndefined());
    afterAll(() => void jest.enableAutomock());`,
  'b-clean.test.js': `
    const { next } = require('./counter');
    test('modules are fresh', () => expect(next()).toBe(1));
    test('timers and the time limit are as usual', () => new Promise((resolve) => setTimeout(resolve, 40)));
    test('expect is as usual', () => { expect(1).toMatchInlineSnapshot('1'); expect(1).not.toEqual(2); });
    test('spies are gone', () => expect(require('node:os').platform()).not.toBe('plan9'));
    test('mock calls count from one', () => { const f = jest.fn(); f(); expect(f.mock.invocationCallOrder).toEqual([1]); });
    test('the process is as usual', () => {
      expect([process.env.LEFT, process.listenerCount('message')]).toEqual([undefined, 0]);
      expect(process.argv).not.toContain('--left');
      console.warn('quietly');
    });
    test('the file knows itself', () => { expect(module.main).toBe(module); expect(expect.getState().testPath).toBe(__filename); });
    test('promises are matched', async () => {
      expect.assertions(2);
      await expect(Promise.resolve(1)).resolves.not.toBe(2);
      await expect(Promise.reject(new Error('no'))).rejects.toThrow('no');
    });
    test.failing('a wrong value is rejected', () => expect(1).toBe(2));
    test.concurrent.each([2, 1])('tests overlap', async (n) => { await new Promise((resolve) => setTimeout(resolve, n)); });`,
};

export const environments = {
  'package.json': manifest({
    projects: [
      { displayName: 'page', testMatch: ['**/page*.js'], testEnvironment: 'jsdom', setupFiles: ['./before.js'] },
      {
        displayName: 'own',
        testMatch: ['**/own*.js'],
        testEnvironment: './environment.js',
        globalSetup: './global.js',
      },
    ],
  }),
  'before.js': `global.order = ['before'];`,
  'global.js': `module.exports = async () => { process.env.FROM_GLOBAL_SETUP = 'yes'; };`,
  'environment.js': `
    module.exports = class extends require('jest-environment-node').TestEnvironment {
      constructor(config, context) { super(config, context); this.path = context.testPath; }
      async setup() { await super.setup(); this.global.seen = []; this.global.path = this.path; }
      handleTestEvent(event) { if (event.name === 'test_start') this.global.seen.push(event.test.name); }
    };`,
  'own-one.js': `test('one', () => expect([seen, path, process.env.FROM_GLOBAL_SETUP]).toEqual([['one'], __filename, 'yes']));`,
  'own-two.js': `test('two', () => expect([seen, path]).toEqual([['two'], __filename]));`,
  'page.js': `
    test('the page is empty', () => {
      expect([document.body.innerHTML, order.push('test'), location.host]).toEqual(['', 2, 'localhost']);
      document.body.innerHTML = '<p>left</p>';
    });
    test('its globals are as they were', () => {
      expect([typeof AbortController, typeof Math.max, typeof dispatchEvent]).toEqual(Array(3).fill('function'));
      expect([window.left, window.onresize]).toEqual([undefined, null]);
      Object.assign(window, { AbortController: undefined, Math: Object.create(Math, { max: {} }), left: 1, onresize() {} });
    });
    test('its listeners and timers are gone', () => {
      dispatchEvent(new Event('left'));
      addEventListener('left', () => { throw new Error('heard'); });
      setTimeout(() => { throw new Error('fired'); }, 5000);
    });`,
  'page-elsewhere.js': `/** @jest-environment-options {"url": "https://example.com/"} */
    test('the docblock sets the address', () => expect(location.host).toBe('example.com'));`,
  'page-none.js': `/** @jest-environment node */
    test('the docblock sets the environment', () => expect(typeof document).toBe('undefined'));`,
};

export const nativeModules = {
  'package.json': manifest({ transform: {} }, { type: 'module' }),
  'node_modules/transport/index.js': `exports.send = () => 'real'; ${BULK}`,
  'node_modules/transport/package.json': '{}',
  'counter.js': `let count = await Promise.resolve(0); export const next = () => ++count;`,
  'a.test.js': `
    import { send } from 'transport';
    import { next } from './counter.js';
    test('modules are fresh', () => expect([next(), send()]).toEqual([1, 'real']));`,
  'b.test.js': `
    import { jest } from '@jest/globals';
    jest.unstable_mockModule('./counter.js', () => ({ next: () => 'mocked' }));
    test('a module is mocked', async () => expect((await import('./counter.js')).next()).toBe('mocked'));`,
};

const typescript = {
  'tsconfig.json': JSON.stringify({
    compilerOptions: { target: 'es2022', strict: true, types: ['jest'], skipLibCheck: true },
  }),
  'sum.ts': `export const sum = (a: number, b: number): number => a + b;`,
  'sum.test.ts': `import { sum } from './sum';\n\ninterface Gone {}\n\ntest('adds', () => expect(sum(1, 2)).toBe(3));`,
};

export const tsJest = {
  ...typescript,
  'package.json': '{}',
  'jest.config.ts': `const preset: string = 'ts-jest'; export default { preset };`,
};

export const swc = { ...typescript, 'package.json': manifest({ transform: { '\\.ts$': '@swc/jest' } }) };
