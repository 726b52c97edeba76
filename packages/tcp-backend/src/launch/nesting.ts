// Launchers nest, and a process inherits the variables of all that are above it. The innermost one has placed it.

import { createHash } from 'node:crypto';
import { ancestors } from './ancestors.js';
import type { Environment } from './environment.js';
import { CCL, type Launcher, launchersIn } from './launchers.js';

function signatureOf({ name, rank, size, marks = [] }: Launcher, env: Environment): string {
  const values = [rank, size, ...marks].map((variable) => env.text(variable));
  return createHash('sha256')
    .update(JSON.stringify([name, values]))
    .digest('hex')
    .slice(0, 8);
}

/** `CCL_LAUNCHER`, which ccl's own launcher sets: its process, its rendezvous, and the launches that it is inside. */
export function stampOf(address: string, env: Environment): string {
  return [process.pid, address, ...launchersIn(env).map((launcher) => signatureOf(launcher, env))].join(' ');
}

function readStamp(env: Environment) {
  const [pid, address, ...outer] = env.text('CCL_LAUNCHER')?.split(' ') ?? [];
  return pid === undefined ? undefined : { pid: Number(pid), address, outer };
}

/** The first whose variables are not those of some ancestor. A launch of one process only runs a command somewhere. */
function newestOf(launchers: readonly Launcher[], env: Environment): Launcher {
  const rivals = launchers.filter(({ size }, index) => index === 0 || env.text(size) !== '1');
  for (const ancestor of rivals.length > 1 ? ancestors() : []) {
    const above = ancestor.environment();
    if (!above) break;
    const newer = rivals.find((launcher) => signatureOf(launcher, above) !== signatureOf(launcher, env));
    if (newer) return newer;
  }
  return rivals[0] ?? CCL;
}

/** The launcher that started this process, or ccl's own variables if there is none. */
export function launcherOf(env: Environment): Launcher {
  const [all, stamp] = [launchersIn(env), readStamp(env)];
  if (!stamp || !all.includes(CCL) || stamp.address !== env.text('CCL_ADDRESS')) {
    return newestOf(all, env);
  }
  const inner = all.filter((launcher) => launcher !== CCL && !stamp.outer.includes(signatureOf(launcher, env)));
  return stamp.pid === process.ppid ? CCL : newestOf(inner, env);
}

/** Where the variables say that the ranks meet. The rendezvous of an outer `ccl run` is not for this job. */
export function addressIn(env: Environment, launcher: Launcher): { named: string | undefined; hosted: boolean } {
  const [named, hosted, stamp] = [env.text('CCL_ADDRESS'), env.flag('CCL_HOSTED'), readStamp(env)];
  if (!stamp || stamp.pid === process.ppid) return { named, hosted };
  if (named !== stamp.address) return { named, hosted: false };
  return launcher === CCL ? { named, hosted } : { named: undefined, hosted: false };
}
