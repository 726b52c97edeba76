import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

/** A limit on processor time, such as a container's. */
export interface Quota {
  /** The folder of the control group that sets it. */
  readonly group: string;
  /** How many cores it is worth. */
  readonly cores: number;
}

const numbersIn = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8').trim().split(' ').map(Number) : []);

/** Version 2 has `cpu.max`, and version 1 has two files. No limit is `max` in the first and −1 in the second. */
function coresOf(group: string): number {
  const [quota, period] = ['cpu.max', 'cpu.cfs_quota_us', 'cpu.cfs_period_us'].flatMap((file) =>
    numbersIn(join(group, file)),
  );
  return quota > 0 ? quota / period : Infinity;
}

/** The tightest quota of this process's control group and those above it, if there is any. */
export function cpuQuota(memberships = '/proc/self/cgroup', mount = '/sys/fs/cgroup'): Quota | undefined {
  let tightest: Quota | undefined;
  const lines = existsSync(memberships) ? readFileSync(memberships, 'utf8') : '';
  for (const [, controllers, path] of lines.matchAll(/^\d+:(|(?:\w+,)*cpu(?:,\w+)*):(\/.*)$/gm)) {
    const root = join(mount, controllers && 'cpu');
    for (let group = resolve(root, `.${path}`); group.length >= root.length; group = dirname(group)) {
      const cores = coresOf(group);
      if (cores < (tightest?.cores ?? Infinity)) tightest = { group, cores };
    }
  }
  return tightest;
}
