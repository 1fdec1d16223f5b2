import { serveTrials } from '../../probe/serve.ts';
import { nodeTestAdapter } from './adapter.ts';

serveTrials(nodeTestAdapter);
