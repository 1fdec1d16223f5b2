// Instrumented code requires this where no worker has set up a switchboard: in a process or thread that a test
// started, in a build, or in the runner's configuration.
import { guestSwitchboard } from './guests.ts';

const board = guestSwitchboard();

export { board as 'module.exports' };
