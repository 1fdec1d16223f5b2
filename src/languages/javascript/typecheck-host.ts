import { serveRequests } from '../../probe/requests.ts';
import { complaintsAbout } from './typecheck-projects.ts';

serveRequests({ complaintsAbout });
