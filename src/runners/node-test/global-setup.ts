import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { serveRequests } from '../../host/requests.ts';

let fixtures: { globalSetup?(): unknown; globalTeardown?(): unknown } = {};

// Stands in for the parent process of `node --test`, whose environment every test file inherits.
serveRequests({
  async setUp(file: string) {
    const before = { ...process.env };
    const module = await import(pathToFileURL(resolve(file)).href);
    fixtures = { ...module.default, ...module };
    await fixtures.globalSetup?.();
    return Object.fromEntries(Object.entries(process.env).filter(([name, value]) => value !== before[name]));
  },
  tearDown: async () => void (await fixtures.globalTeardown?.()),
});
