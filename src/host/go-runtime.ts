/** The import path that instrumented Go gives for the runtime. The runner puts the real one in its place. */
export const RUNTIME_IMPORT = '"redcheck.invalid/runtime"';
