import type { Codebase } from '../../checks/requirements/codebase.ts';
import type { Requirement } from '../../checks/requirements/ledger.ts';
import type { Config } from '../config/schema.ts';
import type { Place } from '../detect/place.ts';
import { openCodebase } from './codebase.ts';
import { loadLedger } from './ledger.ts';

/** A project with its ledger. */
export interface Books {
  place: Place;
  config: Config;
  ledger: Requirement[];
  codebase: Codebase;
}

export async function openBooks({ place, config }: Pick<Books, 'place' | 'config'>): Promise<Books> {
  const [ledger, codebase] = await Promise.all([loadLedger(place.folder, config.requirements), openCodebase(place)]);
  return { place, config, ledger, codebase };
}
