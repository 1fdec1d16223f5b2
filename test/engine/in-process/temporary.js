import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** Stands in for src/host/temporary.ts in the self-check, where a warden for each little run would cost more than the run. */
export class Temporary {
  folder = fs.mkdtempSync(path.join(fs.realpathSync.native(os.tmpdir()), 'scratch-'));

  requireRoom() {}

  async [Symbol.asyncDispose]() {
    fs.rmSync(this.folder, { recursive: true, force: true });
  }
}
