// Without a file here, Vitest would look upwards and take redcheck's own configuration.
export default { test: { include: ['test/*.test.ts'] } };
