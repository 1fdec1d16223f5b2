import type { SilentBoundaries } from '../../checks/tests/pinned-boundary.ts';
import type { Config } from '../config/schema.ts';
import type { Place } from '../detect/place.ts';
import { hasLedger, loadLedger } from './ledger.ts';

/** Nothing for a project with no ledger, which then loads none of this. */
export async function silentBoundariesIn(
  { folder }: Place,
  { requirements }: Config,
): Promise<SilentBoundaries | undefined> {
  if (!hasLedger(folder, requirements)) return undefined;
  const [{ silentBoundaries }, { openCodebase }] = await Promise.all([
    import('../../checks/requirements/silence.ts'),
    import('./codebase.ts'),
  ]);
  return silentBoundaries(await loadLedger(folder, requirements), await openCodebase(folder));
}
