import type { Socket } from 'node:net';
import type { Bound, Listener, Work } from '@ccl/core/backend';
import type { Shortcut } from './connection.js';

/** An engine with its links: the half of an endpoint that executes plans. */
export interface DataPlane {
  listen?(listener: Listener): void;
  bind(work: Work): Bound;
  /** Zeroed memory that its links carry faster than any other, if it has some. */
  provide?(bytes: number): ArrayBuffer | undefined;
  shortcutTo?(peer: number, control: Socket): Shortcut | undefined;
  /** Lets other threads have the core if they need it. It says whether the event loop may go on polling. */
  giveWay?(): boolean;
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

/** What a tuning may choose from. */
export const TILE_SIZES = [4, 8, 16, 32, 64, 128, 256, 512, 1024].map((size) => size * KIB);

/**
 * Tiles are as large as stays in the cache: larger over a network, where each costs system calls. They shrink in large
 * jobs, where a rank holds some for every peer.
 */
export function tileBytesFor(size: number, links: 'shared memory' | 'native TCP' | 'other'): number {
  if (links === 'native TCP' && size === 2) return 1024 * KIB;
  return ((links === 'shared memory' ? 64 : 256) * KIB) / (size > 8 ? 4 : 1);
}

export const capacityOf = (tileBytes: number): Capacity => ({ tileBytes, slots: 4 });
