import type { Mutant } from '../model/mutant.ts';
import { Controls } from './controls.ts';
import { type Adjourn, Docket } from './docket.ts';
import { type Detection, judge } from './judge.ts';
import { Lock } from './lock.ts';
import type { Guide } from './plan.ts';
import { Queue } from './queue.ts';
import type { Recall } from './reuse.ts';
import type { Station } from './station.ts';
import type { Suite } from './suite.ts';

/** Effects that can make a test flaky. */
const FICKLE = ['chance', 'loopback', 'process', 'shared'] as const;

export function isFickle({ suspect, effects }: Suite): boolean {
  return suspect || FICKLE.some((effect) => effects.has(effect));
}

function isDiscredited({ suite, position }: Detection): boolean {
  return suite.broken !== undefined || (position !== undefined && suite.unreliable.has(position));
}

/** Judges mutants by their switches, again and again until no kill is in doubt. Those not in the answer survive. */
export async function trySwitches(
  mutants: Mutant[],
  stations: Station[],
  guide: Guide,
  onJudged: (mutant: Mutant, detected: boolean) => void,
  recall?: Recall,
): Promise<Map<Mutant, Detection>> {
  const detections = new Map<Mutant, Detection>();
  const doubted = new Set<Mutant>();
  const vetted = new Set<Suite>();
  const doubt = (kills: Mutant[]) => kills.forEach((mutant) => doubted.add(mutant));
  const recess = new Lock();
  const courts = stations.map((station) => {
    const sure: Mutant[] = [];
    const controls = new Controls(station, doubt, (kills) => sure.push(...kills));
    return { station, guide, sure, controls, docket: new Docket(recess) };
  });
  /** Only between a court's mutants, since a kill may be vouched for before its detection is entered. */
  const keepSure = ({ sure }: (typeof courts)[number]) => {
    for (const mutant of sure.splice(0)) {
      const detection = detections.get(mutant);
      if (!detection || !isDiscredited(detection)) recall?.noteSwitched(mutant, guide.reaching(mutant), detection);
    }
  };
  const unknown = mutants.filter((mutant) => {
    const known = recall?.switched(mutant, guide.reaching(mutant));
    if (known && known !== 'survived') {
      detections.set(mutant, known);
      guide.killed(mutant, known);
    }
    if (known) onJudged(mutant, known !== 'survived');
    return !known;
  });

  async function hear(mutant: Mutant, court: (typeof courts)[number], round: number, adjourn?: Adjourn) {
    // A worker that keeps being lost before its control would keep its kills in doubt for ever.
    if (round > 1) await court.station.retire();
    const detection = await judge(mutant, { ...court, adjourn }, round > 0);
    if (detection) detections.set(mutant, detection);
    else {
      detections.delete(mutant);
      court.sure.push(mutant);
    }
    keepSure(court);
    onJudged(mutant, detection !== undefined);
  }

  for (let round = 0, open = unknown; round === 0 || open.length > 0; round++) {
    await Queue.share(open, courts, (mutant, court) =>
      // A lone worker waits for nobody, and a kill that is tried again needs its control at once.
      courts.length === 1 || round > 0
        ? hear(mutant, court, round)
        : court.docket.open((adjourn) => hear(mutant, court, round, adjourn)),
    );
    await Promise.all(courts.map(({ docket }) => docket.finish()));
    await Promise.all(courts.map(({ controls }) => controls.settleAll()));
    courts.forEach(keepSure);

    const killers = new Set([...detections.values()].map(({ suite }) => suite));
    const fickle = [...killers].filter((suite) => !vetted.has(suite) && isFickle(suite));
    for (const suite of fickle) vetted.add(suite);
    await Queue.share(fickle, courts, (suite, { controls }) => controls.vet(suite));

    for (const [mutant, detection] of detections) if (isDiscredited(detection)) doubted.add(mutant);
    open = mutants.filter((mutant) => doubted.has(mutant));
    doubted.clear();
  }
  return detections;
}
