import type { SilentBoundaries } from '../../checks/tests/pinned-boundary.ts';
import type { Config } from '../config/schema.ts';
import type { Place } from '../detect/place.ts';
import { hasLedger, loadLedger } from './ledger.ts';

/** Nothing for a project with no ledger, which then loads none of this. */
export async function silentBoundariesIn(
  place: Place,
  { requirements }: Config,
): Promise<SilentBoundaries | undefined> {
  if (!hasLedger(place.folder, requirements)) return undefined;
  const [{ silentBoundaries }, { openCodebase }] = await Promise.all([
    import('../../checks/requirements/silence.ts'),
    import('./codebase.ts'),
  ]);
  return silentBoundaries(await loadLedger(place.folder, requirements), await openCodebase(place));
}
