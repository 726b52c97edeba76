import { readFileSync, readlinkSync } from 'node:fs';
import { availableParallelism, hostname } from 'node:os';
import { threadId } from 'node:worker_threads';
import { cpuQuota, type Quota } from './control-groups.js';
import { textOf } from './system-files.js';

/** Where a rank runs, in terms that can be compared between ranks. */
export interface Machine {
  /** Shared by ranks that compete for cores. */
  readonly kernel: string;
  /** Shared by ranks that have one network stack. */
  readonly network?: string | undefined;
  /** Shared by ranks that count as one host. Containers and network namespaces are hosts of their own. */
  readonly host: string;
  readonly thread: string;
  /** The cores that it may run on, as a hexadecimal mask. */
  readonly cores: string;
  /** Set if a control group limits its processor time. */
  readonly quota?: Quota | undefined;
}

export function thisMachine(): Machine {
  const thread = `${process.pid}.${threadId}`;
  try {
    const kernel = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    const network = `${kernel} ${readlinkSync('/proc/self/ns/net')}`;
    const host = `${network} ${readlinkSync('/proc/self/ns/pid')}`;
    const [, mask] = readFileSync('/proc/self/status', 'utf8').split(/^Cpus_allowed:\s*(\S+)/m);
    return { kernel, network, host, thread, cores: mask.replaceAll(',', ''), quota: cpuQuota() };
  } catch {
    // There is no /proc off Linux.
    const cores = (2n ** BigInt(availableParallelism()) - 1n).toString(16);
    return { kernel: hostname(), host: hostname(), thread, cores };
  }
}

/** Whether the ranks that share a kernel with `own` outnumber the cores that they may use between them. */
export function isCrowded(own: Machine, all: readonly Machine[]): boolean {
  const rivals = all.filter(({ kernel }) => kernel === own.kernel);
  const mask = rivals.reduce((union, { cores }) => union | BigInt(`0x${cores}`), 0n);
  return rivals.length > mask.toString(2).replaceAll('0', '').length;
}

/** Whether the ranks that share a CPU quota with `own` would use it up by polling, and be stopped for that. */
export function isRationed({ host, quota }: Machine, all: readonly Machine[]): boolean {
  return (
    quota !== undefined &&
    all.filter((other) => other.host === host && other.quota?.group === quota.group).length > quota.cores
  );
}

/** A list of processors as Linux writes it, such as `0-3,8`. */
export function parseCpuList(text: string): number[] {
  return [...text.matchAll(/(\d+)(?:-(\d+))?/g)].flatMap(([, first, last = first]) =>
    Array.from({ length: Number(last) - Number(first) + 1 }, (_, index) => Number(first) + index),
  );
}

/** The processors that a file of the kernel's lists, or none if there is no such file. */
export const readCpuList = (path: string): number[] => parseCpuList(textOf(path));
