import { serveTrials } from '../../probe/serve.ts';
import { jestAdapter } from './adapter.ts';

serveTrials(jestAdapter);
