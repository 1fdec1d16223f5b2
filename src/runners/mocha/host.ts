import { format } from 'node:util';
import { serveRequests } from '../../host/requests.ts';
import { installedMocha } from './installation.ts';

/** What Mocha would do, given its arguments and its configuration. */
export interface MochaPlan {
  /** Absolute, in the order of loading. */
  files: string[];
  nodeArgs: string[];
  required: string[];
  parallel: boolean;
}

/** Mocha prints what is wrong and exits; here that has to be an error. */
function throwInsteadOfExiting(): void {
  let complaint = '';
  console.error = (...parts) => void (complaint += format(...parts));
  process.exit = () => {
    throw new Error(complaint.replace('Error: ', ''));
  };
}

serveRequests({
  plan(args: string[]): MochaPlan {
    throwInsteadOfExiting();
    const installed = installedMocha(process.cwd());
    const options = installed.readOptions(args);
    const found = installed.collectFiles(options);
    const {
      files,
      unmatchedFiles: [missing],
    } = Array.isArray(found) ? { files: found, unmatchedFiles: [] } : found;
    if (missing) throw new Error(`Cannot find ${missing.pattern}`);
    const { isNodeFlag, unparseNodeFlags } = installed.nodeFlags();
    const flags = Object.entries(options)
      .filter(([name]) => isNodeFlag(name) && !/^(inspect|v8[A-Z])/.test(name))
      .map(([name, value]) => [name.replace(/^v8-/, ''), value]);
    return {
      files: [...new Set(files)],
      nodeArgs: options.nodeOption?.map((flag) => `--${flag}`) ?? unparseNodeFlags(Object.fromEntries(flags)),
      required: options.require ?? [],
      parallel: Boolean(options.parallel) && (options.jobs ?? 2) > 1,
    };
  },
});
