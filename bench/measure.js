import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readdirSync, readFileSync } from 'node:fs';

const SAMPLE_MS = 200;

function statusOf(pid) {
  try {
    const status = readFileSync(`/proc/${pid}/status`, 'latin1');
    const field = (name) => Number(status.match(new RegExp(`^${name}:\\s*(\\d+)`, 'm'))?.[1] ?? 0);
    return [{ pid: Number(pid), parent: field('PPid'), bytes: field('VmRSS') * 1024 }];
  } catch {
    return []; // It ended after it was listed.
  }
}

/** Reads /proc rather than starting `ps`, which would take processor time from the tool being measured. */
function processTree(root) {
  const all = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap(statusOf);
  const tree = all.filter(({ pid }) => pid === root);
  for (const { pid } of tree) tree.push(...all.filter(({ parent }) => parent === pid));
  return tree;
}

/** Its group holds what it has left behind, such as a compiler server. */
function killTree(root) {
  for (const pid of [...processTree(root).map((member) => member.pid), -root]) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  }
}

/**
 * Runs `command`, by default Node, with `args` until it exits or `signal` aborts, with its output in the file `log`.
 * `peakBytes` is the highest sampled sum of resident memory over the process and its descendants.
 */
export async function measure(args, { command = process.execPath, cwd, env, log, signal }) {
  const output = openSync(log, 'w');
  const start = performance.now();
  const child = spawn(command, args, { cwd, env, stdio: ['ignore', output, output], detached: true });
  let peakBytes = 0;
  const sampler = setInterval(() => {
    const bytes = processTree(child.pid).reduce((sum, member) => sum + member.bytes, 0);
    peakBytes = Math.max(peakBytes, bytes);
  }, SAMPLE_MS);
  const stop = () => killTree(child.pid);
  signal?.addEventListener('abort', stop);
  try {
    const [exitCode] = await once(child, 'exit');
    return { seconds: (performance.now() - start) / 1000, peakBytes, exitCode };
  } finally {
    signal?.removeEventListener('abort', stop);
    if (child.pid) stop();
    clearInterval(sampler);
    closeSync(output);
  }
}
