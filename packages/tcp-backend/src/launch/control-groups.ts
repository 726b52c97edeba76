// The limits that a container or a batch system sets, in either version of Linux's control groups.

import { totalmem } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { textOf } from './system-files.js';

/** A limit on processor time. */
export interface Quota {
  /** The folder of the control group that sets it. */
  readonly group: string;
  /** How many cores it is worth. */
  readonly cores: number;
}

export interface MemoryLimit {
  readonly bytes: number;
  /** What the group's processes hold now. Cached files do not count, since the kernel can drop them. */
  used(): number;
}

/** The numbers in whichever of these files the group has. No limit is `max` in version 2, which gives NaN. */
const numbersIn = (group: string, ...files: string[]) =>
  files.flatMap((file) => textOf(group, file).match(/\S+/g) ?? []).map(Number);

/** The folders of this process's group and of those above it. */
function groupsOf(controller: string, memberships = '/proc/self/cgroup', mount = '/sys/fs/cgroup'): string[] {
  const groups: string[] = [];
  for (const [, controllers, path] of textOf(memberships).matchAll(/^\d+:([\w,]*):(\/.*)$/gm)) {
    if (controllers && !controllers.split(',').includes(controller)) continue;
    const root = join(mount, controllers && controller);
    for (let group = resolve(root, `.${path}`); group.length >= root.length; group = dirname(group)) groups.push(group);
  }
  return groups;
}

/** The tightest quota, if there is any. */
export function cpuQuota(memberships?: string, mount?: string): Quota | undefined {
  const quotas = groupsOf('cpu', memberships, mount).flatMap((group) => {
    const [quota, period] = numbersIn(group, 'cpu.max', 'cpu.cfs_quota_us', 'cpu.cfs_period_us');
    return quota > 0 ? { group, cores: quota / period } : [];
  });
  return quotas.sort((a, b) => a.cores - b.cores)[0];
}

function usedBy(group: string): number {
  const [usage = 0] = numbersIn(group, 'memory.current', 'memory.usage_in_bytes');
  const statistics = textOf(group, 'memory.stat');
  // Version 1 counts the groups below only in its totals.
  const files = statistics.includes('\ntotal_') ? /^total_(?:in)?active_file (\d+)/gm : /^(?:in)?active_file (\d+)/gm;
  return [...statistics.matchAll(files)].reduce((used, [, bytes]) => used - Number(bytes), usage);
}

/** The limits that are below the machine's memory, tightest first. */
export function memoryLimits(memberships?: string, mount?: string): MemoryLimit[] {
  const limits = groupsOf('memory', memberships, mount).flatMap((group) => {
    const [bytes] = numbersIn(group, 'memory.max', 'memory.limit_in_bytes');
    return bytes < totalmem() ? { bytes, used: () => usedBy(group) } : [];
  });
  return limits.sort((a, b) => a.bytes - b.bytes);
}
