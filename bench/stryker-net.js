import { join, relative } from 'node:path';
import { installDotnetTool, writeJson } from './install.js';

const VERSION = '5.1.0';

export const strykerNet = {
  runners: ['dotnet test'],
  peer: true,
  report: 'StrykerOutput/reports/mutation-report.json',
  prepare({ cache, folder, workers, disableBail }) {
    const settings = { concurrency: workers, reporters: ['json', 'dots'], 'disable-bail': disableBail };
    writeJson(join(folder, 'stryker.bench.json'), { 'stryker-config': settings });
    return {
      version: VERSION,
      command: join(installDotnetTool(cache, 'dotnet-stryker', VERSION), 'dotnet-stryker'),
      args: ['--config-file', 'stryker.bench.json', '--output', 'StrykerOutput', '--skip-version-check'],
    };
  },
  /** Its report names each file by its absolute path. */
  convert: (report, folder) => ({
    files: Object.fromEntries(Object.entries(report.files).map(([file, found]) => [relative(folder, file), found])),
  }),
};
