/** The class that the runner compiles into each project. */
export const SWITCH = 'global::Redcheck.Switch';

/** The order of the wrappings of one span, from the inside out. */
export const Layer = { change: 0, loop: 1, probe: 2, choice: 3, body: 4, turn: 5 } as const;
