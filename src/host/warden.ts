// Outlives a run that is killed, and clears the folder that is named on its command line.
import { text } from 'node:stream/consumers';
import { clear } from './temporary.ts';

await text(process.stdin).catch(() => {});
await clear(process.argv[2]!);
