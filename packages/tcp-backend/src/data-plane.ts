import type { Bound, Listener, Work } from '@ccl/core/backend';

/** An engine with its links: the half of an endpoint that executes plans. */
export interface DataPlane {
  listen?(listener: Listener): void;
  bind(work: Work): Bound;
  /** Zeroed memory that its links carry faster than any other, if it has some. */
  provide?(bytes: number): ArrayBuffer | undefined;
  /** Drops all work. Its buffers are released by the time this returns. */
  cancel(): void;
  close(): void;
}

/** What both ends of every link of a job agree on. */
export interface Capacity {
  readonly tileBytes: number;
  /** The tiles that a queue holds. */
  readonly slots: number;
}

const KIB = 1024;

/**
 * Tiles are as large as stays in the cache: larger over TCP, where each costs system calls. They shrink in large jobs,
 * where a rank holds some for every peer.
 */
export function capacityFor(size: number, onlySharedMemory: boolean): Capacity {
  const tileBytes = (onlySharedMemory ? 64 : 256) * KIB;
  return { tileBytes: size > 8 ? tileBytes / 4 : tileBytes, slots: 4 };
}
