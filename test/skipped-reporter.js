import path from 'node:path';

/** The outermost groups and the single tests that did not run. */
function skippedIn({ children }) {
  return [...children].flatMap((child) => {
    if (child.type === 'test') return child.result().state === 'skipped' ? child : [];
    return child.state() === 'skipped' ? child : skippedIn(child);
  });
}

/** Vitest only counts what is skipped. The titles say which toolchain or system is missing. */
export const skippedReporter = {
  onInit(vitest) {
    this.vitest = vitest;
  },
  onTestRunEnd(modules) {
    const { config, logger } = this.vitest;
    if (config.testNamePattern) return;
    const lines = modules
      .filter((module) => module.ok())
      .flatMap(skippedIn)
      .map(({ module, fullName }) => `  ${path.relative(config.root, module.moduleId)}  ${fullName}`);
    if (lines.length > 0) logger.log(['Skipped on this machine:', ...lines.sort(), ''].join('\n'));
  },
};
