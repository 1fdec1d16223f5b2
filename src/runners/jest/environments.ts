import fs from 'node:fs';
import vm from 'node:vm';
import type { Environment, EnvironmentClass, EnvironmentConfig, EnvironmentContext, ProjectConfig } from './api.ts';
import type { Installation } from './installation.ts';

/** What a test file's docblock and its project ask for. */
export interface EnvironmentChoice {
  /** The path of the environment's module. */
  module: string;
  projectConfig: ProjectConfig;
  docblockPragmas: EnvironmentContext['docblockPragmas'];
}

export function chooseEnvironment(jest: Installation, config: ProjectConfig, testFile: string): EnvironmentChoice {
  const docblock = jest.load<{
    extract(source: string): string;
    parse(docblock: string): EnvironmentContext['docblockPragmas'];
  }>('jest-docblock');
  const docblockPragmas = docblock.parse(docblock.extract(fs.readFileSync(testFile, 'utf8')));
  const { 'jest-environment': name, 'jest-environment-options': options } = docblockPragmas;
  if (Array.isArray(name)) throw new Error(`A docblock can name only one test environment, not ${name.join(', ')}.`);
  const module = name
    ? jest.load<{ resolveTestEnvironment(options: object): string }>('jest-resolve').resolveTestEnvironment({
        ...config,
        requireResolveFunction: (request: string) => jest.resolveFromRunner(request),
        testEnvironment: name,
      })
    : config.testEnvironment;
  const testEnvironmentOptions = {
    ...config.testEnvironmentOptions,
    ...(typeof options === 'string' && JSON.parse(options)),
  };
  return { module, projectConfig: { ...config, testEnvironmentOptions }, docblockPragmas };
}

const STOCK = new Set(['NodeEnvironment', 'BaseJSDOMEnvironment', 'JSDOMEnvironment']);

/** The stock environments that stay alive, with the options that they were made with. */
const living = new Map<string, Environment>();
const reusable = new WeakMap<EnvironmentClass, EnvironmentClass>();

/** The contexts that outlive `teardown`. */
export const lastingContexts = new WeakSet<object>();

/**
 * Gives a class that acts like this one, except that the context which Jest's own Node or jsdom environment makes
 * is made once. A project's subclass is still constructed, set up and torn down for every trial.
 * An environment of any other descent is left as it is, and so gets a new context each time.
 */
export function withLastingContext(Class: EnvironmentClass): EnvironmentClass {
  if (!reusable.has(Class)) reusable.set(Class, rebase(Class));
  return reusable.get(Class)!;
}

function rebase(Class: EnvironmentClass): EnvironmentClass {
  const lineage: EnvironmentClass[] = [];
  for (let next = Class; next.prototype; next = Object.getPrototypeOf(next)) lineage.push(next);
  if (lineage.some((ancestor) => [...bases.values()].includes(ancestor))) return Class;
  const index = lineage.findLastIndex(({ name }) => STOCK.has(name));
  if (index === -1 || index < lineage.length - 1) return Class;
  const base = lastingBase(lineage[index]!);
  const heir = lineage[index - 1];
  if (!heir) return base;
  Object.setPrototypeOf(heir, base);
  Object.setPrototypeOf(heir.prototype, base.prototype);
  return Class;
}

const bases = new Map<EnvironmentClass, EnvironmentClass>();

function lastingBase(Stock: EnvironmentClass): EnvironmentClass {
  const number = bases.size;
  function Lasting(this: Environment, config: EnvironmentConfig, ...rest: [EnvironmentContext]) {
    const { testEnvironmentOptions, globals, rootDir } = config.projectConfig;
    const key = JSON.stringify([number, rootDir, config.projectConfig.id, testEnvironmentOptions, globals]);
    let stock = living.get(key);
    if (!stock) {
      const create = () => new Stock(config, ...rest);
      stock = Stock.name === 'NodeEnvironment' ? withPlainContext(create) : create();
      living.set(key, stock);
      lastingContexts.add(stock.getVmContext()!);
    }
    Object.assign(this, stock);
  }
  Lasting.prototype = Object.create(Stock.prototype, { teardown: { value: async () => {}, writable: true } });
  if (!bases.has(Stock)) bases.set(Stock, Lasting as unknown as EnvironmentClass);
  return bases.get(Stock)!;
}

/**
 * In a context made from an object, each look-up of a global, `Object` and `Array` included, leaves JavaScript for
 * Node's interceptors. The Node environment starts from an empty object, so it can do with an ordinary global.
 */
function withPlainContext(create: () => Environment): Environment {
  const { createContext } = vm;
  vm.createContext = () => createContext(vm.constants.DONT_CONTEXTIFY as unknown as vm.Context);
  try {
    return create();
  } finally {
    vm.createContext = createContext;
  }
}
