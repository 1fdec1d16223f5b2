/** The variable that tells a process which lane it runs in. */
export const LANE_VARIABLE = 'REDCHECK_LANE';

/** Scratch folders are named `redcheck-pid123-RANDOM`, as no user would name one, and hold a folder for each lane. */
export const SCRATCH_NAME = /^redcheck-pid(\d+)-\w{6}$/;

/** Finds the lane in the path or file URL of anything inside it. */
export const LANE_IN_PATH = /(?:file:\/\/|[A-Za-z]:\\|\/)[^\n(]*?redcheck-pid\d+-\w{6}[/\\]\d{3}(?=[/\\])/;

/** In a lane's folder: the trial that the processes which a test starts are part of. */
export const TRIAL_FILE = 'trial.json';

/** In a lane's folder: a line for each site that such a process reached. */
export const REACH_FILE = 'reach.log';
