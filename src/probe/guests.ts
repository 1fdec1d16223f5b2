import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { LANE_IN_PATH, LANE_VARIABLE, REACH_FILE, TRIAL_FILE } from '../host/lane-files.ts';
import { SWITCHBOARD_GLOBAL } from './switchboard-api.ts';
import { Switchboard, type SwitchSettings } from './switchboard.ts';
import { type Bounds, watchWrites } from './writes.ts';

const { appendFileSync, existsSync, readFileSync, writeFileSync } = fs;

/** The environment may have been emptied, but the instrumented file that is asking lies in the lane. */
function findLane(): string | undefined {
  const found =
    process.env[LANE_VARIABLE] ?? LANE_IN_PATH.exec(`${new Error().stack}\n${process.cwd()}${path.sep}`)?.[0];
  return found?.startsWith('file:') ? fileURLToPath(found) : found;
}

/** The switchboard of a process or thread other than the worker's own. They talk through two files in the lane. */
export function guestSwitchboard(): Switchboard {
  const board = new Switchboard();
  const lane = findLane();
  if (lane) {
    const trialFile = path.join(lane, TRIAL_FILE);
    const { original, ...trial } = existsSync(trialFile)
      ? JSON.parse(readFileSync(trialFile, 'utf8'))
      : { record: true };
    board.begin(trial);
    // A build has no trial and no mutant on, and may generate a package.
    if (original) {
      watchWrites({ folder: lane, original }, () => {});
      syncBuiltinESMExports();
    }
    board.onNews = (site, kinds) => appendFileSync(path.join(lane, REACH_FILE), `${site} ${kinds}\n`);
  }
  Object.defineProperty(globalThis, SWITCHBOARD_GLOBAL, { value: board, configurable: true });
  return board;
}

/** Tells the guests that are about to start which trial they are part of. */
export function inviteGuests({ folder: lane, original }: Bounds, { switch: on, record, usual }: SwitchSettings): void {
  // The usual effort was counted in the worker alone, so a guest's loops get room of their own.
  const budget = usual && { ...usual, calls: usual.calls + 1_000_000, turns: usual.turns + 1_000_000 };
  writeFileSync(path.join(lane, TRIAL_FILE), JSON.stringify({ switch: on, record, usual: budget, original }));
  writeFileSync(path.join(lane, REACH_FILE), '');
}

/** Adds what the guests have reported since the last call to the worker's own switchboard. */
export function guestListener(lane: string, board: Switchboard): () => void {
  let heard = 0;
  return () => {
    const lines = readFileSync(path.join(lane, REACH_FILE), 'utf8').split('\n').slice(heard, -1);
    heard += lines.length;
    for (const line of lines) {
      const [site, kinds] = line.split(' ');
      if (site === 'runaway') board.runaway = true;
      else if (kinds === '0') board.at(Number(site));
      else board.noteKinds(Number(site), Number(kinds));
    }
  };
}
