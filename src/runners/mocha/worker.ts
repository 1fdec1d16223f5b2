import { serveTrials } from '../../probe/serve.ts';
import { mochaAdapter } from './adapter.ts';

serveTrials(mochaAdapter);
