/** Vitest 2 and 3 take their worker as the path of a module. `startVitestWorker` fills this one in. */
export default {};
