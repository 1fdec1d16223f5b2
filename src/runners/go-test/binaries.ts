import fs from 'node:fs';
import path from 'node:path';
import type { Lane } from '../../model/runner.ts';

/** A lane as a binary's table of source files spells it. The spellings of all lanes are of one length. */
const spelling = ({ folder }: Lane) => folder.split(path.sep).slice(-2).join('/');

/**
 * Gives a lane its own copy of a binary that was built in another, as if built there: `runtime.Caller` leads to the
 * lane's files, and a program with an emptied environment finds its trial by its own path.
 */
export function binaryIn(lane: Lane, binary: string, builtIn: Lane): string {
  const own = path.join(lane.folder, path.relative(builtIn.folder, binary));
  if (fs.existsSync(own)) return own;
  const bytes = fs.readFileSync(binary);
  const [from, to] = [spelling(builtIn), spelling(lane)];
  // macOS refuses a binary that has changed since the linker signed it.
  if (process.platform !== 'darwin') {
    for (let at = bytes.indexOf(from); at >= 0; at = bytes.indexOf(from, at + 1)) bytes.write(to, at);
  }
  fs.mkdirSync(path.dirname(own), { recursive: true });
  fs.writeFileSync(own, bytes, { mode: 0o755 });
  return own;
}
