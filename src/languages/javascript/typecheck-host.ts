import { serveRequests } from '../../host/requests.ts';
import { complaintsAbout } from './typecheck-projects.ts';

serveRequests({ complaintsAbout });
