import { serveRequests } from '../../../host/requests.ts';
import { complaintsAbout } from './projects.ts';

serveRequests({ complaintsAbout });
