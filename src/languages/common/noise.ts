import type { Mutant } from '../../model/mutant.ts';

/** Why a mutant says little about the tests. */
export type Noise = Pick<Mutant, 'setAside' | 'arid'>;

/** The reasons that several languages give. */
export const REASONS = {
  logging: 'it only changes what is logged',
  console: 'it only changes console output',
  neutralOperand: 'multiplying and dividing by 1 are the same',
  tieInChoice: 'both branches give the same value when the two sides are equal',
  idleJump: 'control goes to the same place without it',
};
