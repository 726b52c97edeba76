import type { EnvelopeLink, Fault, Polling } from '@ccl/core/backend';
import type { CompilingEndpoint } from '@ccl/core/internal';

/** An engine with its links: the half of an endpoint that executes plans and carries envelopes. */
export interface DataPlane {
  readonly plans: Pick<CompilingEndpoint, 'compile'>;
  readonly envelopes: EnvelopeLink;
  readonly polling?: Polling;
  /** `onBroken` is told once of each link that ends or is misused, after the last envelope that came by it. */
  watch(onBroken: (fault: Fault) => void): void;
  /** Zeroed memory that its links carry faster than any other, if it has some. */
  provide?(bytes: number): ArrayBuffer | undefined;
  /** Drops all work. Its buffers are released by the time this returns. */
  cancel(): void;
  /** Drops the tiles that any peer has left in a queue. */
  discard(queue: number): void;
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
