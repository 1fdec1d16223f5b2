import type { Observation, Trial } from '../model/trial.ts';
import type { Adapter } from './adapter.ts';
import { Probe, type ProbeOptions } from './probe.ts';
import { serveRequests } from '../host/requests.ts';

export interface WorkerStart extends ProbeOptions {
  setup: unknown;
}

/** The main function of a worker. The probe is in place before `adapt` loads the runner. */
export function serveTrials<Setup>(adapt: (setup: Setup, probe: Probe) => Adapter | Promise<Adapter>): void {
  let probe: Probe;
  let adapter: Adapter;
  serveRequests({
    async start({ setup, ...options }: WorkerStart) {
      probe = new Probe(options);
      adapter = await adapt(setup as Setup, probe);
      probe.settle();
    },
    run: (trial: Trial, reply: (observation: Observation) => void) => probe.run(trial, adapter, reply),
  });
}
