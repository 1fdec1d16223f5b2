/** Vitest 3 takes its worker as the path of a module. `startVitestWorker` fills this one in. */
export default {};
